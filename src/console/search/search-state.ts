import { groupBy, mapKeys } from 'es-toolkit'
import { MAX_FACETS } from '../../query/limits.ts'
import type { SearchAnswer } from '../../service/queries/shapes.ts'
import type { Collection } from '../../store/shapes.ts'
import { api, path } from '../lib/api.ts'
import { findParent } from '../lib/collections.ts'
import { isNumeric } from '../lib/format.ts'
import { type FilterField, isFacet, listFilterFields } from './filter-fields.ts'
import { buildChildWhere, buildWhere, type Condition, type Conditions } from './where.ts'

export const PAGE_SIZE = 20
export const FILTER_PARAMETER = /^(is|all|min|max)\.(.+)/

/**
 * The search that the URL describes: `q`, `sort`, `page`, `currency`, and for a field `is.city`, `all.tags`,
 * `min.price` and `max.price`.
 */
export interface SearchState {
  collection: Collection
  /** Absent too where the key cannot see it. */
  parent?: Collection
  fields: FilterField[]
  q: string
  sort: string
  currency: string
  page: number
  /** A page of very large records comes in parts: `page=2-7` is the second page without its first 7. */
  skip: number
  conditions: Conditions
}

function readCondition(test: string, values: string[]): Condition {
  if (test === 'is') return { in: values }
  return test === 'all' ? { needsAll: true } : { [test === 'min' ? 'gte' : 'lte']: values[0] }
}

export function readSearchState(
  query: URLSearchParams,
  collection: Collection,
  collections: Collection[],
): SearchState {
  const conditions: Conditions = Object.create(null)
  for (const parameter of query.keys()) {
    const [, test = '', name] = FILTER_PARAMETER.exec(parameter) ?? []
    if (name) conditions[name] = { ...conditions[name], ...readCondition(test, query.getAll(parameter)) }
  }
  const [number, skipped] = (query.get('page') ?? '').split('-').map((part) => Math.trunc(Number(part)))
  return {
    collection,
    parent: findParent(collection, collections),
    fields: listFilterFields(collection, collections),
    q: query.get('q') ?? '',
    sort: query.get('sort') ?? '',
    currency: query.get('currency') ?? '',
    page: Math.max(1, number || 1),
    skip: Math.min(PAGE_SIZE - 1, skipped || 0),
    conditions,
  }
}

/** Which records are meant, as searches, exports and series all take it. */
export function buildSelection({ q, conditions, fields, currency }: SearchState): {
  q?: string
  where?: object
  currency?: string
} {
  const where = buildWhere(conditions, fields)
  return { ...(q && { q }), ...(where && { where }), ...(currency && { currency }) }
}

/** The request for the API, without the values that are its defaults. */
export function buildSearchRequest(state: SearchState): Record<string, unknown> {
  const { sort, page, skip } = state
  const offset = (page - 1) * PAGE_SIZE + skip
  return {
    ...buildSelection(state),
    ...(sort && { sort }),
    limit: PAGE_SIZE - skip,
    ...(offset > 0 && { offset }),
  }
}

function search(collection: string, body: object, signal: AbortSignal): Promise<SearchAnswer> {
  return api(path`v1/collections/${collection}/search`, { body: { facetMode: 'any', ...body }, signal })
}

/** Counts fields that belong to one collection. Those of children count children, whatever the words of the search. */
export async function countFacets(
  state: SearchState,
  fields: FilterField[],
  signal: AbortSignal,
  words?: string,
): Promise<Pick<SearchAnswer, 'facets' | 'ranges'>> {
  const child = fields[0]?.child?.collection
  const facets = fields.map((field) => field.child?.field ?? field.name).slice(0, MAX_FACETS)
  const selection = child
    ? { where: buildChildWhere(state.conditions, state.fields, child), currency: state.currency || undefined }
    : buildSelection(state)
  const facetQuery = words ? Object.fromEntries(facets.map((name) => [name, words])) : undefined
  const answer = await search(
    child ?? state.collection.name,
    { ...selection, facets, facetQuery, limit: 0 },
    signal,
  )
  const toPath = (_: unknown, name: string): string => (child ? `${child}.${name}` : name)
  return { facets: mapKeys(answer.facets, toPath), ranges: mapKeys(answer.ranges, toPath) }
}

/** `extra` adds to the request, or overrides it. */
export async function runSearch(
  state: SearchState,
  signal: AbortSignal,
  extra?: object,
): Promise<SearchAnswer> {
  const { collection } = state
  const counted = state.fields.filter((field) => isFacet(field) || isNumeric(field))
  const { '': own = [], ...ofChildren } = groupBy(counted, ({ child }) => child?.collection ?? '')
  const request = {
    ...buildSearchRequest(state),
    facets: own.map(({ name }) => name).slice(0, MAX_FACETS),
    include: state.parent && 'parent',
    highlight: true,
  }
  const [answer, ...others] = await Promise.all([
    search(collection.name, { ...request, ...extra }, signal),
    ...Object.values(ofChildren).map((fields) => countFacets(state, fields, signal)),
  ])
  for (const { facets, ranges } of others) {
    Object.assign(answer.facets, facets)
    Object.assign(answer.ranges, ranges)
  }
  return answer
}
