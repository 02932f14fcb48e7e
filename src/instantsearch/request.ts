// InstantSearch's parameters, which are Algolia's, as a search of Gleanery.

/** All of the outer list must hold, and one of each inner list. */
type Filters = string | readonly Filters[]

export interface SearchParams {
  query?: string
  page?: number
  hitsPerPage?: number
  /** With `length`, in place of `page` and `hitsPerPage`. */
  offset?: number
  length?: number
  facets?: string | readonly string[]
  facetQuery?: string
  maxFacetHits?: number
  facetFilters?: Filters
  numericFilters?: Filters
  aroundLatLng?: string
  aroundRadius?: number | 'all'
  highlightPreTag?: string
  highlightPostTag?: string
  // These are Gleanery's own, for the `configure` widget.
  where?: object
  currency?: string
  distinct?: unknown
  include?: string | readonly string[]
}

export interface SearchRequest {
  /** A collection, and optionally a sort after a colon: `hotels:-stars,name`. */
  indexName: string
  params?: SearchParams
  /** It asks only for the values of this facet that have the words of `facetQuery`. */
  facet?: string
}

export const DEFAULT_HITS_PER_PAGE = 20

/** To leave one of these out would show records that the page meant to hide. */
const UNSUPPORTED_FILTERS = [
  'filters',
  'tagFilters',
  'insideBoundingBox',
  'insidePolygon',
  'restrictSearchableAttributes',
]

const OPERATORS: Record<string, string> = {
  '<': 'lt',
  '<=': 'lte',
  '=': 'eq',
  '!=': 'ne',
  '>=': 'gte',
  '>': 'gt',
}

function testField(name: string, test: object): object {
  return name.startsWith('parent.')
    ? { parent: testField(name.slice('parent.'.length), test) }
    : { [name]: test }
}

/** `city:Paris`, or `city:-Paris` for all others. A value's own minus has a backslash before it. */
function parseFacetFilter(filter: string): object {
  const [, name, negation, escaped] = /^([^:]+):(-?)(.*)$/s.exec(filter) ?? []
  if (name === undefined || escaped === undefined)
    throw new Error(`Gleanery: the facet filter "${filter}" is not like "city:Paris"`)
  const value = escaped.replace(/^\\-/, '-')
  return negation
    ? { or: [testField(name, { ne: value }), testField(name, { exists: false })] }
    : testField(name, { eq: value })
}

function parseNumericFilter(filter: string): object {
  const [, name, sign = '', bound] = /^\s*([\w.]+)\s*([<>]=?|!?=)\s*(\S+)\s*$/.exec(filter) ?? []
  if (name === undefined) throw new Error(`Gleanery: the numeric filter "${filter}" is not like "price<=150"`)
  return testField(name, { [OPERATORS[sign] as string]: bound })
}

function parseFilters(filters: Filters = [], parse: (filter: string) => object): object[] {
  const parseAny = (group: Filters): object =>
    typeof group === 'string' ? parse(group) : { or: group.map(parseAny) }
  return (typeof filters === 'string' ? [filters] : filters).filter(({ length }) => length > 0).map(parseAny)
}

export function toSearch({ indexName, params = {} }: SearchRequest): { collection: string; body: object } {
  for (const [name, value] of Object.entries(params))
    if (UNSUPPORTED_FILTERS.includes(name) && value?.length > 0)
      throw new Error(
        `Gleanery: \`${name}\` is not supported. Use \`where\`, \`facetFilters\` or \`aroundLatLng\``,
      )
  const {
    query,
    page = 0,
    hitsPerPage = DEFAULT_HITS_PER_PAGE,
    aroundLatLng,
    aroundRadius,
    distinct,
  } = params
  const [collection = '', sort] = indexName.split(/:(.*)/)
  const conditions = [
    ...(params.where ? [params.where] : []),
    ...parseFilters(params.facetFilters, parseFacetFilter),
    ...parseFilters(params.numericFilters, parseNumericFilter),
  ]
  const body = {
    q: query,
    where: conditions.length > 0 ? { and: conditions } : undefined,
    sort,
    facets: params.facets,
    near:
      aroundLatLng && (typeof aroundRadius === 'number' ? `${aroundLatLng},${aroundRadius}` : aroundLatLng),
    currency: params.currency,
    // Widgets send Algolia's `distinct: false`, which names no field.
    distinct: typeof distinct === 'string' ? distinct : undefined,
    include: params.include,
    highlight: true,
    limit: params.length ?? hitsPerPage,
    offset: params.offset ?? page * hitsPerPage,
  }
  return { collection, body }
}
