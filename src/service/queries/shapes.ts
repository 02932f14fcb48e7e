import Type, { type Static } from 'typebox'
import { DEFAULT_HITS, MAX_OFFSET, MAX_QUERY_LENGTH } from '../../query/limits.ts'
import {
  Currency,
  conversionReport,
  Distinct,
  Include,
  PageSize,
  Sort,
  Where,
} from '../../store/query/shapes.ts'
import { PublicRecord } from '../../store/shapes.ts'
import { StrictObject } from '../../template/format/common.ts'

export const SearchEngine = Type.Enum(['meilisearch', 'store'], { description: 'What answered' })
export type SearchEngine = Static<typeof SearchEngine>

export const Words = Type.String({ maxLength: MAX_QUERY_LENGTH, description: 'Words that must all occur' })
const Highlight = Type.Optional(Type.Boolean({ description: 'Add `_highlights` to each record' }))

export const Near = StrictObject({
  lat: Type.Number({ minimum: -90, maximum: 90 }),
  lng: Type.Number({ minimum: -180, maximum: 180 }),
  radiusM: Type.Optional(Type.Number({ minimum: 0, description: 'Only records within so many metres' })),
  field: Type.Optional(
    Type.String({ description: 'Such as `parent.location`. Default: the first geo field' }),
  ),
})
export type Near = Static<typeof Near>

export const SearchRequest = StrictObject({
  q: Type.Optional(Words),
  where: Type.Optional(Where),
  sort: Type.Optional(Sort),
  distinct: Type.Optional(Distinct),
  include: Type.Optional(Include),
  currency: Type.Optional(Currency),
  facets: Type.Optional(
    Type.Union([Type.String(), Type.Array(Type.String())], {
      description:
        'Fields whose values to count, as a list or with commas between; `*` is each `facet` field',
    }),
  ),
  facetMode: Type.Optional(
    Type.Enum(['all', 'any'], {
      description:
        '`any` counts each facet without the conditions of `where` on its own field. Default `all`',
    }),
  ),
  facetQuery: Type.Optional(
    Type.Record(Type.String(), Words, { description: 'By facet, words that its values must have' }),
  ),
  near: Type.Optional(
    Type.Union([Type.String(), Near], {
      description: 'Nearest first. As text: `lat,lng` or `lat,lng,radiusM`',
    }),
  ),
  highlight: Highlight,
  limit: PageSize(0, DEFAULT_HITS),
  offset: Type.Optional(Type.Integer({ minimum: 0, maximum: MAX_OFFSET })),
})
export type SearchRequest = Static<typeof SearchRequest>

export type Hit = PublicRecord & {
  _collection?: string
  _highlights?: Record<string, string | string[]>
  _distanceM?: number | null
}

export const Hit = Type.Unsafe<Hit>(
  Type.Object(
    {
      ...(PublicRecord as unknown as Type.TObject).properties,
      _highlights: Type.Optional(
        Type.Record(Type.String(), Type.Union([Type.String(), Type.Array(Type.String())]), {
          description: 'The fields that match, as escaped HTML with `<mark>` round the matches',
        }),
      ),
      _collection: Type.Optional(Type.String({ description: 'In a search of all collections' })),
      _distanceM: Type.Optional(Type.Union([Type.Number(), Type.Null()], { description: 'From `near`' })),
    },
    { additionalProperties: true, description: 'A record that a search found' },
  ),
)

export const SearchAnswer = Type.Object({
  records: Type.Array(Hit),
  total: Type.Integer(),
  ...conversionReport,
  nextOffset: Type.Optional(
    Type.Integer({
      description: 'Only where large records ended the page early: the `offset` to go on from',
    }),
  ),
  facets: Type.Record(Type.String(), Type.Record(Type.String(), Type.Integer()), {
    description: 'By field, how many matching records have each of its commonest values',
  }),
  ranges: Type.Record(Type.String(), Type.Object({ min: Type.Number(), max: Type.Number() }), {
    description: 'The least and greatest value of each numeric field among `facets`',
  }),
  engine: SearchEngine,
})
export type SearchAnswer = Static<typeof SearchAnswer>

export const SearchAllRequest = StrictObject({
  q: Words,
  collections: Type.Optional(
    Type.Union([Type.String(), Type.Array(Type.String())], {
      description: 'The collections to search, as a list or with commas between. Default: all',
    }),
  ),
  highlight: Highlight,
  limit: PageSize(0, DEFAULT_HITS),
})
export type SearchAllRequest = Static<typeof SearchAllRequest>

export const SearchAllAnswer = Type.Object({
  records: Type.Array(Hit),
  total: Type.Integer(),
  collections: Type.Record(Type.String(), Type.Integer(), { description: 'The total of each that matches' }),
  engine: SearchEngine,
})
export type SearchAllAnswer = Static<typeof SearchAllAnswer>
