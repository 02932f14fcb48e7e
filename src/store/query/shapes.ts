import Type, { type Static, type TInteger, type TOptional } from 'typebox'
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../query/limits.ts'
import { operators } from '../../query/operators/registry.ts'
import { Scalar, StrictObject } from '../../template/format/common.ts'
import { Entity, Instant, Nullable, PublicRecord } from '../shapes.ts'

const Fields = Type.Record(Type.String(), Type.Unknown())

export const Where = Type.Unsafe<unknown>(
  Type.Record(Type.String(), Type.Unknown(), {
    description: `Conditions by field, such as \`{"stars": {"gte": 4}}\`, with \`${[...operators.keys()].join(' ')}\`, \`and\`, \`or\` and \`parent\`. A child collection takes \`some\` or \`none\``,
  }),
)

export const Sort = Type.String({
  description:
    'Fields with commas between; `-` descends: `-stars,name`. Also `parent.city`, and `rooms.price` for children',
})

export const Distinct = Type.String({
  description: 'Keep only the first record for each value of this field',
})

export const Include = Type.Union([Type.String(), Type.Array(Type.String())], {
  description:
    'Related records to embed, as a list or with commas between: `parent`, a child collection, `_matches`',
})

export const Currency = Type.String({
  description: 'An ISO code such as `EUR`, into which money is converted',
})

/** What an answer gains with `currency`. */
export const conversionReport = {
  unconverted: Type.Optional(
    Type.Integer({ description: 'With `currency`: how many records, or values of a series, have no rate' }),
  ),
  ratesDate: Type.Optional(
    Type.Union([Type.String(), Type.Null()], { description: 'With `currency`: the day of the newest rate' }),
  ),
}

export function PageSize(minimum: number, fallback: number): TOptional<TInteger> {
  return Type.Optional(
    Type.Integer({ minimum: minimum, maximum: MAX_PAGE_SIZE, description: `Default ${fallback}` }),
  )
}

const Cursor = Type.Optional(Type.String({ description: 'The `next` of the answer before' }))

export const RecordsRequest = StrictObject({
  where: Type.Optional(Where),
  sort: Type.Optional(Sort),
  distinct: Type.Optional(Distinct),
  include: Type.Optional(Include),
  currency: Type.Optional(Currency),
  limit: PageSize(1, DEFAULT_PAGE_SIZE),
  cursor: Cursor,
})
export type RecordsRequest = Static<typeof RecordsRequest>

export const RecordsAnswer = Type.Object({
  records: Type.Array(PublicRecord),
  total: Type.Integer({ description: 'How many records match, over all pages' }),
  ...conversionReport,
  next: Nullable(Type.String()),
})
export type RecordsAnswer = Static<typeof RecordsAnswer>

export const Version = Type.Object({
  kind: Type.Enum(['added', 'changed', 'removed']),
  at: Instant,
  crawl: Nullable(Type.String()),
  fields: Type.Record(Type.String(), Type.Unknown(), {
    description: 'The whole record after the change; for a removal, as it last was',
  }),
  previous: Type.Union([Fields, Type.Null()], { description: 'The old values of the fields that changed' }),
})
export type Version = Static<typeof Version>

export const HistoryRequest = StrictObject({ limit: PageSize(1, DEFAULT_PAGE_SIZE), cursor: Cursor })
export type HistoryRequest = Static<typeof HistoryRequest>

export const HistoryAnswer = Type.Object({
  versions: Type.Array(Version, { description: 'Oldest first' }),
  next: Nullable(Type.String()),
})
export type HistoryAnswer = Static<typeof HistoryAnswer>

export const Change = Type.Object({
  seq: Type.Integer({ description: 'Rises in the order of commits' }),
  collection: Type.String(),
  template: Type.String(),
  _id: Type.String(),
  _parent: Nullable(Type.String()),
  _entity: Entity,
  url: Type.String(),
  ...Version.properties,
  reason: Type.Union([Type.Enum(['unmatched', 'rekeyed', 'entity']), Type.Null()], {
    description:
      '`unmatched`: the record is still stored, but no longer meets `where`. `rekeyed`: it goes under its old `_id` and comes under its new one. `entity`: only its `_entity` has changed',
  }),
})
export type Change = Static<typeof Change>

export const ChangesRequest = StrictObject({
  collection: Type.Optional(Type.String({ description: '`where` needs it' })),
  template: Type.Optional(Type.String()),
  crawl: Type.Optional(Type.String({ description: 'Only what the crawl with this id changed' })),
  where: Type.Optional(Where),
  limit: PageSize(1, DEFAULT_PAGE_SIZE),
  cursor: Type.Optional(
    Type.String({ description: 'The `next` of the answer before, or `now` to skip the past' }),
  ),
})
export type ChangesRequest = Static<typeof ChangesRequest>

export const ChangesAnswer = Type.Object({
  changes: Type.Array(Change, { description: 'Oldest first' }),
  next: Type.String({ description: 'Always given: poll with it for later changes' }),
  more: Type.Boolean({ description: 'Whether more changes are waiting already' }),
})
export type ChangesAnswer = Static<typeof ChangesAnswer>

export const MatchStatus = Type.Enum(['unsure', 'linked', 'rejected'])

export const Match = Type.Object({
  a: Type.String({ description: "One record's `_id`" }),
  b: Type.String({ description: "The other's" }),
  status: MatchStatus,
  score: Type.Number({ description: 'The estimated probability that they are one thing' }),
  doubt: Type.Union([Type.Enum(['weak', 'rival', 'conflict']), Type.Null()], {
    description:
      'Why it is unsure. `weak`: too little agrees. `rival`: another record fits about as well. `conflict`: the records that they are linked to do not fit',
  }),
  same: Type.Union([Type.Boolean(), Type.Null()], { description: "A person's decision" }),
  reasons: Type.Array(
    Type.Object({
      field: Type.String(),
      a: Nullable(Type.Unknown()),
      b: Nullable(Type.Unknown()),
      similarity: Type.Number({ description: 'From 0 to 1' }),
      weight: Type.Number({
        description: 'Log odds: above 0 it speaks for the pair, and below 0 against it',
      }),
    }),
    { description: 'Strongest first' },
  ),
})
export type Match = Static<typeof Match>

export const MatchesRequest = StrictObject({
  status: Type.Optional(MatchStatus),
  decided: Type.Optional(
    Type.Boolean({
      description: 'Only the pairs that a person has decided, of any `status` unless one is given',
    }),
  ),
  limit: PageSize(1, DEFAULT_PAGE_SIZE),
  cursor: Cursor,
})
export type MatchesRequest = Static<typeof MatchesRequest>

export const MatchesAnswer = Type.Object({ matches: Type.Array(Match), next: Nullable(Type.String()) })
export type MatchesAnswer = Static<typeof MatchesAnswer>

export const MatchDecision = StrictObject({
  a: Type.String({ description: "One record's `_id`" }),
  b: Type.String({ description: "The other's" }),
  same: Type.Union([Type.Boolean(), Type.Null()], {
    description: 'Whether they are one thing. Null withdraws an earlier decision',
  }),
})
export type MatchDecision = Static<typeof MatchDecision>

export const Interval = Type.Enum(['day', 'week', 'month'])
export type Interval = Static<typeof Interval>

export const SeriesRequest = StrictObject({
  field: Type.String({ description: 'An integer or number field' }),
  interval: Type.Optional(Interval),
  from: Type.Optional(Type.String({ description: 'The first day, such as `2027-03-01`' })),
  to: Type.Optional(Type.String({ description: 'The last day' })),
  timezone: Type.Optional(Type.String({ description: 'In which days begin. Default UTC' })),
  q: Type.Optional(Type.String({ description: 'Only the records that a search for these words finds' })),
  where: Type.Optional(Where),
  currency: Type.Optional(Currency),
  groupBy: Type.Optional(Type.String({ description: 'One series for each value of this field' })),
  dateField: Type.Optional(
    Type.String({ description: 'The field that dates each record. Without one, history is read' }),
  ),
  record: Type.Optional(Type.String({ description: "An `_id`: read this record's history alone" })),
})
export type SeriesRequest = Static<typeof SeriesRequest>

export const Point = Type.Object({
  date: Type.String({ format: 'date', description: "The period's first day; a week starts on Monday" }),
  first: Type.Number(),
  last: Type.Number(),
  min: Type.Number(),
  max: Type.Number(),
  mean: Type.Number(),
  count: Type.Integer(),
})
export type Point = Static<typeof Point>

export const SeriesAnswer = Type.Object({
  field: Type.String(),
  interval: Interval,
  ...conversionReport,
  prunedUntil: Type.Optional(
    Type.String({ description: 'History has been pruned up to this time, and only later samples count' }),
  ),
  series: Type.Array(Type.Object({ group: Nullable(Scalar), points: Type.Array(Point) })),
})
export type SeriesAnswer = Static<typeof SeriesAnswer>
