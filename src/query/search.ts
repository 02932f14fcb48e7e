import { isObject } from '../template/path.ts'
import type { GeoPoint } from '../types/value.ts'
import { type Facet, parseFacets } from './facets.ts'
import {
  asParentField,
  findFieldPath,
  isGeoPointField,
  type QueryCollection,
  type QueryField,
} from './fields.ts'
import { listChildFilters } from './filter.ts'
import { describeValue, readBetween, readInteger, readText, rejectQuery } from './input.ts'
import { DEFAULT_HITS, MAX_OFFSET, MAX_PAGE_SIZE } from './limits.ts'
import { hasComputedOrder, parseSelection, type Selection } from './selection.ts'
import { type Clause, countWordings, toClauses } from './text/synonyms.ts'
import { parseTerms, type TextQuery } from './text/terms.ts'
import { testsConverted } from './unconverted.ts'

/** The mean radius, which Meilisearch uses too. */
export const EARTH_RADIUS_M = 6_371_000

export interface GeoFilter extends GeoPoint {
  field: QueryField
  radiusM?: number
}

/** A checked search. */
export interface SearchQuery extends Selection, TextQuery {
  near?: GeoFilter
  facets: Facet[]
  /** With `distinct`: a facet counts the groups in which any match has the value, as ticking it would find. */
  countsGroups?: true
  limit: number
  offset: number
}

export function usesChildren({ filter, sort }: Selection): boolean {
  return sort.some(({ children }) => children) || listChildFilters(filter).length > 0
}

/** What a record must hold to match the search's words or their synonyms. */
export function listClauses({ terms, collection }: Pick<SearchQuery, 'terms' | 'collection'>): Clause[] {
  return toClauses(terms, collection.synonyms)
}

/** Whether it needs what one search of an index cannot give: other records, rates, synonyms or a facet's own words. */
export function needsStore(search: SearchQuery): boolean {
  const { near, facets } = search
  return (
    hasComputedOrder(search) ||
    usesChildren(search) ||
    testsConverted(search.filter) ||
    near?.field.ofParent !== undefined ||
    facets.some(
      ({ ofParent, conversion, currencyOf, valueTerms }) =>
        ofParent ?? conversion ?? currencyOf ?? valueTerms,
    ) ||
    countWordings(listClauses(search)) > 1
  )
}

export function parseHitLimit(limit: unknown): number {
  return readInteger(limit ?? DEFAULT_HITS, 'limit', 0, MAX_PAGE_SIZE)
}

/** The first geo field of the collection, or else of its nearest ancestor that has one. */
function findDefaultPoint(
  collection: QueryCollection,
  collections: readonly QueryCollection[],
): QueryField | undefined {
  const own = collection.fields.find(isGeoPointField)
  const others = collections.filter((other) => other !== collection)
  const parent = others.find(({ name }) => name === collection.parent)
  if (own || !parent) return own
  const inherited = findDefaultPoint(parent, others)
  return inherited && asParentField(inherited)
}

function parseNear(
  near: unknown,
  collection: QueryCollection,
  collections: readonly QueryCollection[],
): GeoFilter {
  const parts = typeof near === 'string' ? near.split(',') : []
  if (!isObject(near) && parts.length !== 2 && parts.length !== 3)
    rejectQuery('near', `must be \`lat,lng\` or \`lat,lng,radiusM\`, not ${describeValue(near)}`)
  const {
    lat,
    lng,
    radiusM,
    field: name,
  } = isObject(near) ? near : { lat: parts[0], lng: parts[1], radiusM: parts[2], field: undefined }

  const field = name
    ? findFieldPath(collection, collections, readText(name, 'near.field'), 'near.field')
    : findDefaultPoint(collection, collections)
  if (!field) rejectQuery('near', `${collection.name} has no geo field`)
  if (!isGeoPointField(field)) rejectQuery('near.field', `"${field.name}" is not a single geo point`)
  return {
    field,
    lat: readBetween(lat, 'near.lat', -90, 90),
    lng: readBetween(lng, 'near.lng', -180, 180),
    radiusM: radiusM == null ? undefined : readBetween(radiusM, 'near.radiusM', 0, 1e9),
  }
}

export function parseSearch(
  request: Partial<
    Record<
      'q' | 'where' | 'sort' | 'distinct' | 'near' | 'facets' | 'facetQuery' | 'limit' | 'offset',
      unknown
    >
  >,
  collection: QueryCollection,
  collections: readonly QueryCollection[],
): SearchQuery {
  return {
    ...parseSelection(request, collection, collections),
    ...parseTerms(request.q),
    near: request.near ? parseNear(request.near, collection, collections) : undefined,
    facets: parseFacets(request, collection, collections),
    limit: parseHitLimit(request.limit),
    offset: readInteger(request.offset ?? 0, 'offset', 0, MAX_OFFSET),
  }
}
