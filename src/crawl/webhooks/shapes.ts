import Type, { type Static } from 'typebox'
import { Instant, Nullable } from '../../store/shapes.ts'
import { StrictObject } from '../../template/format/common.ts'

export const WebhookEvent = Type.Enum(['crawl.ended', 'template.broken', 'records.changed'])
export type WebhookEvent = Static<typeof WebhookEvent>

export const WebhookRequest = StrictObject({
  url: Type.String(),
  events: Type.Array(WebhookEvent, { minItems: 1 }),
  template: Type.Optional(Type.String({ description: 'Only events of this template' })),
  collection: Type.Optional(
    Type.String({ description: 'Only changes of this collection; `where` needs it' }),
  ),
  where: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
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
