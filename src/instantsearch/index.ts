// `gleanery/instantsearch`: a search client for InstantSearch. It runs in browsers, and so imports nothing from outside.
import { type Highlights, highlightFacetValue, highlightFields } from './highlight.ts'
import { DEFAULT_HITS_PER_PAGE, type SearchParams, type SearchRequest, toSearch } from './request.ts'

export type { SearchParams, SearchRequest }

export interface ClientOptions {
  /** The server, such as `https://gleanery.example`. */
  url: string
  /** A scoped key with the action `search`. A server with public reading needs none. */
  key?: string
}

export interface SearchResult<Fields> {
  index: string
  query: string
  params: string
  hits: (Fields & { objectID: string })[]
  nbHits: number
  page: number
  nbPages: number
  hitsPerPage: number
  facets: Record<string, Record<string, number>>
  exhaustiveNbHits: boolean
  processingTimeMS: number
}

export interface FacetResult {
  facetHits: { value: string; highlighted: string; count: number }[]
  exhaustiveFacetsCount: boolean
}

export interface SearchClient {
  search<Fields>(
    requests: readonly SearchRequest[],
  ): Promise<{ results: (SearchResult<Fields> | FacetResult)[] }>
}

interface FoundRecord {
  _id: string
  _highlights?: Record<string, string | string[]>
}

interface Answer {
  records: FoundRecord[]
  total: number
  facets: Record<string, Record<string, number>>
  ranges: Record<string, { min: number; max: number }>
}

const DEFAULT_FACET_HITS = 10

function toHit(
  { _highlights, ...record }: FoundRecord,
  params: SearchParams,
): { objectID: string; _highlightResult: Highlights } {
  return { ...record, objectID: record._id, _highlightResult: highlightFields(record, _highlights, params) }
}

export function searchClient({ url, key }: ClientOptions): SearchClient {
  async function send(request: SearchRequest, overrides?: object): Promise<Answer> {
    const { collection, body } = toSearch(request)
    const response = await fetch(
      `${url.replace(/\/+$/, '')}/v1/collections/${encodeURIComponent(collection)}/search`,
      {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ ...body, ...overrides }),
      },
    )
    if (response.ok) return (await response.json()) as Answer
    // A proxy's error page is not JSON.
    const problem = (await response.json().catch(() => ({}))) as { detail?: string }
    throw new Error(`Gleanery: ${problem.detail ?? `status ${response.status}`}`, { cause: problem })
  }

  async function searchOne<Fields>(request: SearchRequest): Promise<SearchResult<Fields>> {
    const { indexName, params = {} } = request
    const { query = '', page = 0, hitsPerPage = DEFAULT_HITS_PER_PAGE } = params
    const start = performance.now()
    const { records, total, ranges, ...rest } = await send(request)
    const result = {
      // The facets, and with `currency` also `unconverted` and `ratesDate`.
      ...rest,
      index: indexName,
      query,
      params: '',
      hits: records.map((record) => toHit(record, params)),
      nbHits: total,
      page,
      nbPages: hitsPerPage > 0 ? Math.ceil(total / hitsPerPage) : 0,
      hitsPerPage,
      facets_stats: ranges,
      exhaustiveNbHits: true,
      processingTimeMS: Math.round(performance.now() - start),
    }
    return result as SearchResult<unknown> as SearchResult<Fields>
  }

  async function searchFacet(request: SearchRequest, facetName: string): Promise<FacetResult> {
    const { params = {} } = request
    const { facetQuery = '', maxFacetHits = DEFAULT_FACET_HITS } = params
    const { facets } = await send(request, {
      facets: [facetName],
      facetQuery: { [facetName]: facetQuery },
      limit: 0,
      offset: 0,
    })
    const facetHits = Object.entries(facets[facetName] ?? {})
      .sort(([, a], [, b]) => b - a)
      .slice(0, maxFacetHits)
      .map(([value, count]) => ({
        value,
        highlighted: highlightFacetValue(value, facetQuery, params),
        count,
      }))
    return { facetHits, exhaustiveFacetsCount: true }
  }

  return {
    async search<Fields>(requests: readonly SearchRequest[]) {
      const results = requests.map((request) =>
        request.facet ? searchFacet(request, request.facet) : searchOne<Fields>(request),
      )
      return { results: await Promise.all(results) }
    },
  }
}
