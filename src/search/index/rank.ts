import { allOf, type Filter, listChildFilters, listConjuncts } from '../../query/filter.ts'
import { listClauses, type SearchQuery } from '../../query/search.ts'
import { countWordings, listWordings } from '../../query/text/synonyms.ts'
import type { Term } from '../../query/text/terms.ts'
import { testsConverted } from '../../query/unconverted.ts'
import type { QueryCache } from '../../store/query/cache.ts'
import type { Job } from '../../threads/job.ts'
import { listTestedFields } from './request.ts'
import type { IndexSearcher, RankedResult } from './searcher.ts'

/** Meilisearch's time grows with the hits that it ranks, so it is asked for many only if they are all. */
const FIRST_HITS = 500
const MAX_RANKED_HITS = 10_000
/** Each wording of a query with synonyms is a search of its own. */
const MAX_WORDINGS = 32

/**
 * The records that have a search's words, for the store to filter, sort and group: best first, and those with the words
 * as typed before those with synonyms. By `num`, each has its relevance if that was asked for. It applies the conditions
 * that need no children and no rates. Undefined if the index cannot answer, or if too many match.
 */
export async function rankMatches(
  searcher: IndexSearcher,
  cache: QueryCache,
  job: Job,
  search: SearchQuery,
  withScores = false,
): Promise<Map<number, number | undefined> | undefined> {
  const clauses = listClauses(search)
  if (search.terms.length === 0 || countWordings(clauses) > MAX_WORDINGS) return undefined
  const parts = listConjuncts(search.filter).filter(
    (part) => listChildFilters(part).length === 0 && !testsConverted(part),
  )
  const missing = await searcher.listMissingKeys(cache, search)
  const indexed = parts.filter((part) => !listTestedFields(part).some(({ name }) => missing.includes(name)))

  async function findAll(terms: Term[], conditions: Filter[]): Promise<RankedResult | undefined> {
    const filter = allOf(conditions)
    for (const limit of [FIRST_HITS, MAX_RANKED_HITS]) {
      const words = { collection: search.collection, terms, filter, sort: [], facets: [], limit, offset: 0 }
      const found = await searcher.match(cache, job, words, withScores)
      if (!found || found.nextOffset || found.total > MAX_RANKED_HITS) break
      if (found.total === found.rows.length) return found
    }
    return undefined
  }

  const ranked = new Map<number, number | undefined>()
  for (const terms of listWordings(clauses)) {
    // For a missing key the index is given a list of the records that pass, and that may be too long.
    const found =
      (await findAll(terms, parts)) ??
      (indexed.length < parts.length ? await findAll(terms, indexed) : undefined)
    for (const { num } of found?.rows ?? []) if (!ranked.has(num)) ranked.set(num, found?.scores?.get(num))
    if (!found || ranked.size > MAX_RANKED_HITS) return undefined
  }
  return ranked
}
