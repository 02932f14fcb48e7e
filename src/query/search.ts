import type { SearchRequest } from '../search/shapes.ts'
import type { GeoFilter, SearchQuery } from '../store/query/search.ts'
import { parseSelection } from '../store/query/selection.ts'
import type { Collection } from '../store/shapes.ts'
import { findField, type QueryField } from './fields.ts'
import {
  describeValue,
  isObject,
  readBetween,
  readInteger,
  readNames,
  readText,
  rejectQuery,
} from './input.ts'
import { DEFAULT_HITS, MAX_FACETS, MAX_OFFSET, MAX_PAGE_SIZE, MAX_QUERY_LENGTH } from './limits.ts'
import { parseTextQuery, type TextQuery } from './text/terms.ts'

export function parseTerms(q: unknown): TextQuery {
  const text = readText(q ?? '', 'q')
  if (text.length > MAX_QUERY_LENGTH) rejectQuery('q', `is longer than ${MAX_QUERY_LENGTH} characters`)
  return parseTextQuery(text)
}

export function parseHitLimit(limit: unknown): number {
  return readInteger(limit ?? DEFAULT_HITS, 'limit', 0, MAX_PAGE_SIZE)
}

function parseFacets(facets: unknown, collection: Collection): QueryField[] {
  const fields = readNames(facets, 'facets', MAX_FACETS).flatMap((name): QueryField | QueryField[] => {
    if (name === '*') return collection.fields.filter(({ facet, type }) => facet && type !== 'geo')
    const field = findField(collection, name, 'facets')
    return field.type === 'geo'
      ? rejectQuery('facets', `"${name}" is a place, and places cannot be counted`)
      : field
  })
  return [...new Set(fields)]
}

function parseNear(near: unknown, collection: Collection): GeoFilter {
  const parts = typeof near === 'string' ? near.split(',') : []
  if (!isObject(near) && parts.length !== 2 && parts.length !== 3)
    rejectQuery('near', `must be \`lat,lng\` or \`lat,lng,radiusM\`, not ${describeValue(near)}`)
  const {
    lat,
    lng,
    radiusM,
    field: name,
  } = isObject(near) ? near : { lat: parts[0], lng: parts[1], radiusM: parts[2], field: undefined }
  const isGeoPoint = ({ type, list }: QueryField): boolean => type === 'geo' && !list
  const field = name
    ? findField(collection, readText(name, 'near.field'), 'near.field')
    : collection.fields.find(isGeoPoint)
  if (!field) rejectQuery('near', `${collection.name} has no geo field`)
  if (!isGeoPoint(field)) rejectQuery('near.field', `"${field.name}" is not a single place`)
  return {
    field,
    lat: readBetween(lat, 'near.lat', -90, 90),
    lng: readBetween(lng, 'near.lng', -180, 180),
    radiusM: radiusM == null ? undefined : readBetween(radiusM, 'near.radiusM', 0, 1e9),
  }
}

export function parseSearch(
  request: SearchRequest,
  collection: Collection,
  collections: readonly Collection[],
): SearchQuery {
  return {
    ...parseSelection(request, collection, collections),
    ...parseTerms(request.q),
    near: request.near ? parseNear(request.near, collection) : undefined,
    facets: parseFacets(request.facets, collection),
    limit: parseHitLimit(request.limit),
    offset: readInteger(request.offset ?? 0, 'offset', 0, MAX_OFFSET),
  }
}
