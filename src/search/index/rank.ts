import { allOf, listChildFilters, listConjuncts } from '../../query/filter.ts'
import type { SearchQuery } from '../../query/search.ts'
import { testsConverted } from '../../query/unconverted.ts'
import type { QueryCache } from '../../store/query/cache.ts'
import type { Job } from '../../threads/job.ts'
import type { IndexSearcher } from './searcher.ts'

/** Meilisearch's time grows with the hits that it ranks, so it is asked for many only if they are all. */
const FIRST_HITS = 500
const MAX_RANKED_HITS = 10_000

/**
 * The `num` of each record that has a search's words, best first, for the store to filter, sort and group. It applies
 * the conditions that need no children and no rates. Undefined if the index cannot answer, or if too many match.
 */
export async function rankMatches(
  searcher: IndexSearcher,
  cache: QueryCache,
  job: Job,
  { collection, terms, filter }: SearchQuery,
): Promise<number[] | undefined> {
  if (terms.length === 0) return undefined
  const own = allOf(
    listConjuncts(filter).filter((part) => listChildFilters(part).length === 0 && !testsConverted(part)),
  )
  for (const limit of [FIRST_HITS, MAX_RANKED_HITS]) {
    const words = { collection, terms, filter: own, sort: [], facets: [], limit, offset: 0 }
    const found = await searcher.match(cache, job, words)
    if (!found || found.nextOffset || found.total > MAX_RANKED_HITS) break
    if (found.total === found.rows.length) return found.rows.map(({ num }) => num)
  }
  return undefined
}
