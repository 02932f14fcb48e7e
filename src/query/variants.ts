import type { SearchQuery, SearchResult } from '../store/query/search.ts'
import type { Term } from './text/terms.ts'
import { MATCH_ALL } from './where.ts'

/**
 * Answers a search by one of the ways to read its `q`, and gives the terms of that way. The choice looks at the
 * whole collection, so that adding a filter or turning a page never changes what the words mean.
 */
export async function searchBestVariant<Result extends SearchResult>(
  search: SearchQuery,
  match: (search: SearchQuery) => Promise<Result>,
): Promise<Result & { terms: Term[] }> {
  const { collection, terms: typed, joinedTerms, looseTerms } = search
  const searchWith = async (terms: Term[]) => ({ ...(await match({ ...search, terms })), terms })
  const count = async (terms: Term[]): Promise<number> =>
    (await match({ collection, terms, filter: MATCH_ALL, sort: [], facets: [], limit: 0, offset: 0 })).total
  const isFiltered = search.filter !== MATCH_ALL || search.near?.radiusM !== undefined

  const asTyped = await searchWith(typed)
  const countTyped = async (): Promise<number> => (isFiltered ? count(typed) : asTyped.total)
  if (joinedTerms) {
    const joined = await count(joinedTerms)
    if (joined > 0 && joined > (await countTyped())) return searchWith(joinedTerms)
  }
  return looseTerms && asTyped.total === 0 && (await countTyped()) === 0 ? searchWith(looseTerms) : asTyped
}
