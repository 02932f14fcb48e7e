import { withinScope } from './scope.ts'
import type { SearchQuery } from './search.ts'
import type { Term } from './text/terms.ts'

/**
 * Runs the best variant of a search's `q` (as typed, joined or loose), and gives that variant's terms.
 * The choice looks at all that the caller may see of the collection, so that
 * adding a filter or turning a page never changes what the words mean.
 */
export async function searchBestVariant<Result extends { total: number }>(
  search: SearchQuery,
  match: (search: SearchQuery) => Promise<Result>,
): Promise<Result & { terms: Term[] }> {
  const { collection, terms: typed, joinedTerms, looseTerms } = search
  const whole = withinScope(collection)
  const searchWith = async (terms: Term[]) => ({ ...(await match({ ...search, terms })), terms })
  const count = async (terms: Term[]): Promise<number> =>
    (await match({ collection, terms, filter: whole, sort: [], facets: [], limit: 0, offset: 0 })).total
  const isFiltered =
    search.filter !== whole || search.near?.radiusM !== undefined || search.distinct !== undefined

  const asTyped = await searchWith(typed)
  const countTyped = async (): Promise<number> => (isFiltered ? count(typed) : asTyped.total)
  if (joinedTerms) {
    const joined = await count(joinedTerms)
    if (joined > 0 && joined > (await countTyped())) return searchWith(joinedTerms)
  }
  return looseTerms && asTyped.total === 0 && (await countTyped()) === 0 ? searchWith(looseTerms) : asTyped
}
