import { fieldOf, type QueryField } from '../store/query/fields.ts'
import { isObject, readBetween, readCount, readNames, readText, refuse, shown } from '../store/query/input.ts'
import {
  DEFAULT_HITS,
  MOST_FACETS,
  MOST_OFFSET,
  MOST_PAGE_SIZE,
  MOST_QUERY_CHARACTERS,
} from '../store/query/limits.ts'
import type { Search, Vicinity } from '../store/query/matching.ts'
import { parseSelection } from '../store/query/selection.ts'
import { parseWordQuery, type WordQuery } from '../store/query/text/terms.ts'
import type { Collection } from '../store/shapes.ts'
import type { SearchRequest } from './shapes.ts'

export function parseTerms(q: unknown): WordQuery {
  const text = readText(q ?? '', 'q')
  if (text.length > MOST_QUERY_CHARACTERS) refuse('q', `is longer than ${MOST_QUERY_CHARACTERS} characters`)
  return parseWordQuery(text)
}

export function parseHitLimit(limit: unknown): number {
  return readCount(limit ?? DEFAULT_HITS, 'limit', 0, MOST_PAGE_SIZE)
}

function parseFacets(facets: unknown, collection: Collection): QueryField[] {
  const fields = readNames(facets, 'facets', MOST_FACETS).flatMap((name): QueryField | QueryField[] => {
    if (name === '*') return collection.fields.filter(({ facet, type }) => facet && type !== 'geo')
    const field = fieldOf(collection, name, 'facets')
    return field.type === 'geo'
      ? refuse('facets', `"${name}" is a place, and places cannot be counted`)
      : field
  })
  return [...new Set(fields)]
}

function parseNear(near: unknown, collection: Collection): Vicinity {
  const parts = typeof near === 'string' ? near.split(',') : []
  if (!isObject(near) && parts.length !== 2 && parts.length !== 3)
    refuse('near', `must be \`lat,lng\` or \`lat,lng,radiusM\`, not ${shown(near)}`)
  const {
    lat,
    lng,
    radiusM,
    field: name,
  } = isObject(near) ? near : { lat: parts[0], lng: parts[1], radiusM: parts[2], field: undefined }
  const isPlace = ({ type, list }: QueryField): boolean => type === 'geo' && !list
  const field = name
    ? fieldOf(collection, readText(name, 'near.field'), 'near.field')
    : collection.fields.find(isPlace)
  if (!field) refuse('near', `${collection.name} has no geo field`)
  if (!isPlace(field)) refuse('near.field', `"${field.name}" is not a single place`)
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
): Search {
  return {
    ...parseSelection(request, collection, collections),
    ...parseTerms(request.q),
    near: request.near ? parseNear(request.near, collection) : undefined,
    facets: parseFacets(request.facets, collection),
    limit: parseHitLimit(request.limit),
    offset: readCount(request.offset ?? 0, 'offset', 0, MOST_OFFSET),
  }
}
