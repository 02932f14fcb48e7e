// Which engine runs a search: Meilisearch, the store, or the one after the other.
import { partition } from 'es-toolkit'
import type { Filter } from '../../query/filter.ts'
import { needsStore, type SearchQuery } from '../../query/search.ts'
import { rankMatches } from '../../search/index/rank.ts'
import type { IndexSearcher, RankedResult } from '../../search/index/searcher.ts'
import type { QueryCache } from '../../store/query/cache.ts'
import { searchInStore } from '../../store/query/search.ts'
import type { Store } from '../../store/store.ts'
import type { Job } from '../../threads/job.ts'
import type { SearchEngine } from './shapes.ts'

export interface SearchContext {
  store: Store
  searcher: IndexSearcher | undefined
  cache: QueryCache
  job: Job
}

export type EngineResult = RankedResult & { engine: SearchEngine }

export async function runSearch(
  { store, searcher, cache, job }: SearchContext,
  search: SearchQuery,
  withScores = false,
): Promise<EngineResult> {
  const isForStore = needsStore(search)
  const indexed = isForStore ? undefined : await searcher?.match(cache, job, search, withScores)
  if (indexed) return { ...indexed, engine: 'meilisearch' }
  const mayRank = searcher && (isForStore || (await searcher.listMissingKeys(cache, search)).length > 0)
  const scores = mayRank ? await rankMatches(searcher, cache, job, search, withScores) : undefined
  const found = await searchInStore(store.readerFor(job), search, scores && [...scores.keys()])
  return { ...found, scores, engine: scores ? 'meilisearch' : 'store' }
}

/** As `runSearch`, but a facet that is named in `filters` is counted by a search of its own, with that filter. */
export async function runFacetedSearch(
  context: SearchContext,
  search: SearchQuery,
  filters: Map<string, Filter>,
): Promise<EngineResult> {
  const [apart, shared] = partition(search.facets, ({ name }) => filters.has(name))
  if (apart.length === 0) return runSearch(context, search)
  // With `distinct`, the order decides which records are counted.
  const counting = { ...search, sort: search.distinct ? search.sort : [], limit: 0, offset: 0 }
  const [main, ...others] = await Promise.all([
    runSearch(context, { ...search, facets: shared }),
    ...apart.map((field) =>
      runSearch(context, { ...counting, filter: filters.get(field.name) as Filter, facets: [field] }),
    ),
  ])
  // Only Meilisearch takes typos, so the counts of one engine would not fit the hits of the other.
  if (search.terms.length > 0 && others.some(({ engine }) => engine !== main.engine))
    return runFacetedSearch({ ...context, searcher: undefined }, search, filters)
  const counted = [main, ...others].flatMap(({ facets }) => facets)
  return { ...main, facets: search.facets.flatMap((asked) => counted.filter(({ field }) => field === asked)) }
}
