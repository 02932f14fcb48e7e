import Type, { type Static } from 'typebox'
import { Instant, Nullable } from '../../store/shapes.ts'
import { StrictObject } from '../../template/format/common.ts'

export const WebhookEvent = Type.Enum(['crawl.ended', 'template.broken', 'records.changed'])
export type WebhookEvent = Static<typeof WebhookEvent>

const limit = Type.Optional(Type.Number())
export const Bounds = Type.Object(
  { lt: limit, lte: limit, gt: limit, gte: limit },
  { additionalProperties: false, minProperties: 1 },
)
export type Bounds = Static<typeof Bounds>

const Move = StrictObject(
  { percent: Type.Optional(Bounds), amount: Type.Optional(Bounds) },
  'Bounds on the new value minus the old. With none, any move counts',
)

export const WebhookRequest = StrictObject({
  url: Type.String(),
  events: Type.Array(WebhookEvent, { minItems: 1 }),
  template: Type.Optional(Type.String({ description: 'Only events of this template' })),
  collection: Type.Optional(
    Type.String({ description: 'Only changes of this collection; `where` needs it' }),
  ),
  where: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
  kinds: Type.Optional(
    Type.Array(Type.Enum(['added', 'changed', 'removed']), {
      minItems: 1,
      description: 'Only changes of these kinds',
    }),
  ),
  change: Type.Optional(
    Type.Record(Type.String(), Move, {
      minProperties: 1,
      description: 'By field, how its number must have moved',
    }),
  ),
  currency: Type.Optional(
    Type.String({ pattern: '^[A-Z]{3}$', description: 'The currency of the money in `where` and `change`' }),
  ),
})
export type WebhookRequest = Static<typeof WebhookRequest>

export const Webhook = Type.Object({
  id: Type.String(),
  ...WebhookRequest.properties,
  secret: Type.Optional(Type.String({ description: 'The signing secret, shown only on creation' })),
  createdAt: Instant,
  deliveries: Type.Object({
    waiting: Type.Integer(),
    abandoned: Type.Integer(),
    lastError: Nullable(Type.String()),
  }),
})
export type Webhook = Static<typeof Webhook>
