import type { Meilisearch, SearchParams } from 'meilisearch'
import type { QueryField } from '../../query/fields.ts'
import { type Filter, listLeaves, MATCH_ALL } from '../../query/filter.ts'
import type { SearchQuery } from '../../query/search.ts'
import { type FilterContext, writeFilter } from './filter.ts'
import { findGeoField, findIndexedField, type IndexedField, listAttributes } from './layout.ts'
import { fitTerms } from './long-query.ts'
import { isSameField } from './state.ts'

/** The fields that a search sorts or counts by. */
function listOrderedFields({ sort, facets }: SearchQuery): QueryField[] {
  return [...sort.map(({ field }) => field), ...facets]
}

export function listTestedFields(filter: Filter): QueryField[] {
  return listLeaves(filter).flatMap((leaf) => ('field' in leaf ? leaf.field : []))
}

/** The fields that a search filters, sorts or counts by. */
export function listKeyFields(search: SearchQuery): QueryField[] {
  return [...listTestedFields(search.filter), ...listOrderedFields(search)]
}

/** A search in Meilisearch's terms, or undefined where the index could not answer it rightly. */
export async function buildSearchRequest(
  client: Meilisearch,
  context: FilterContext,
  search: SearchQuery,
): Promise<SearchParams | undefined> {
  const { index } = context
  const { terms, near, limit, offset } = search
  if (!listOrderedFields(search).every((field) => findIndexedField(index, field))) return undefined
  // After another sort, Meilisearch 1.5 orders only the first group of ties by distance.
  if (near && (search.sort.length > 0 || !isSameField(near.field, findGeoField(index)))) return undefined

  const filter: string[] = []
  if (search.filter !== MATCH_ALL) {
    const written = await writeFilter(context, search.filter)
    if (written === undefined) return undefined
    filter.push(written)
  }
  const attributes = (field: QueryField): string[] =>
    listAttributes(findIndexedField(index, field) as IndexedField)
  const facets = search.facets.flatMap(attributes)
  const sort = search.sort.flatMap(({ field, descending }) =>
    attributes(field).map((attribute) => `${attribute}:${descending ? 'desc' : 'asc'}`),
  )
  if (near) {
    const point = `${near.lat.toFixed(9)}, ${near.lng.toFixed(9)}`
    sort.push(`_geoPoint(${point}):asc`)
    if (near.radiusM !== undefined) filter.push(`_geoRadius(${point}, ${near.radiusM.toFixed(3)})`)
  }
  // Ties fall as they do in the store, unless relevance decides.
  if (sort.length > 0 || terms.length === 0) sort.push('num:asc')

  const fitted = await fitTerms(client, context, terms, filter)
  if (!fitted) return undefined

  return {
    q: fitted.q,
    // By default, words are dropped from the end until something matches.
    matchingStrategy: 'all',
    attributesToRetrieve: ['num', 'seq'],
    limit,
    offset,
    ...(fitted.filter.length > 0 && { filter: fitted.filter }),
    ...(sort.length > 0 && { sort }),
    ...(facets.length > 0 && { facets }),
  }
}
