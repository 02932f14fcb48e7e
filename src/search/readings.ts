import type { Matches, Search } from '../store/query/matching.ts'
import type { Term } from '../store/query/text/terms.ts'
import { EVERYTHING } from '../store/query/where.ts'

/**
 * Answers a search by one of the ways to read its `q`, and gives the terms of that way. The choice looks at the
 * whole collection, so that adding a filter or turning a page never changes what the words mean.
 */
export async function matchBestReading<Result extends Matches>(
  search: Search,
  match: (search: Search) => Promise<Result>,
): Promise<Result & { terms: Term[] }> {
  const { collection, terms: typed, joinedTerms, looseTerms } = search
  const answer = async (terms: Term[]) => ({ ...(await match({ ...search, terms })), terms })
  const count = async (terms: Term[]): Promise<number> =>
    (await match({ collection, terms, filter: EVERYTHING, sort: [], facets: [], limit: 0, offset: 0 })).total
  const isFiltered = search.filter !== EVERYTHING || search.near?.radiusM !== undefined

  const asTyped = await answer(typed)
  const countTyped = async (): Promise<number> => (isFiltered ? count(typed) : asTyped.total)
  if (joinedTerms) {
    const joined = await count(joinedTerms)
    if (joined > 0 && joined > (await countTyped())) return answer(joinedTerms)
  }
  return looseTerms && asTyped.total === 0 && (await countTyped()) === 0 ? answer(looseTerms) : asTyped
}
