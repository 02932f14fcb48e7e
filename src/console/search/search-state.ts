import { MAX_FACETS } from '../../query/limits.ts'
import type { SearchAnswer } from '../../service/queries/shapes.ts'
import type { Collection, CollectionField } from '../../store/shapes.ts'
import { fieldTypes } from '../../types/registry.ts'
import { api, path } from '../lib/api.ts'
import { isNumeric } from '../lib/format.ts'

export const PAGE_SIZE = 20

export type Where = Record<string, { in?: string[]; gte?: string; lte?: string }>

/** The search that the URL describes: `q`, `sort`, `page`, and for a field `is.city`, `min.price` and `max.price`. */
export interface SearchState {
  q: string
  sort: string
  page: number
  /** A page of very large records comes in parts: `page=2-7` is the second page without its first 7. */
  skip: number
  where: Where
}

const SITE: CollectionField = {
  name: '_meta.template',
  label: 'Template',
  type: 'string',
  list: false,
  facet: true,
  track: false,
}

export function listFacetFields({ fields, templates }: Collection): CollectionField[] {
  const facets = fields.filter(({ facet, type }) => facet || fieldTypes[type].isBoolean)
  return templates.length > 1 ? [...facets, SITE] : facets
}

export function listRangeFields({ fields }: Collection): CollectionField[] {
  return fields.filter(
    (field) =>
      !field.facet &&
      (isNumeric(field) || (fieldTypes[field.type].hasDate && !fieldTypes[field.type].hasTime)),
  )
}

export function readSearchState(query: URLSearchParams): SearchState {
  const where: Where = Object.create(null)
  for (const [parameter, value] of query) {
    const [, test, name] = /^(is|min|max)\.(.+)/.exec(parameter) ?? []
    if (!name) continue
    const condition =
      test === 'is' ? { in: query.getAll(parameter) } : { [test === 'min' ? 'gte' : 'lte']: value }
    where[name] = { ...where[name], ...condition }
  }
  const [number, skipped] = (query.get('page') ?? '').split('-').map((part) => Math.trunc(Number(part)))
  const page = Math.max(1, number || 1)
  const skip = Math.min(PAGE_SIZE - 1, skipped || 0)
  return { q: query.get('q') ?? '', sort: query.get('sort') ?? '', page, skip, where }
}

/** The request for the API, without the values that are its defaults. */
export function buildSearchRequest({ q, sort, page, skip, where }: SearchState): Record<string, unknown> {
  const offset = (page - 1) * PAGE_SIZE + skip
  return {
    ...(q && { q }),
    ...(Object.keys(where).length > 0 && { where }),
    ...(sort && { sort }),
    limit: PAGE_SIZE - skip,
    ...(offset > 0 && { offset }),
  }
}

export async function runSearch(
  collection: Collection,
  state: SearchState,
  signal: AbortSignal,
): Promise<SearchAnswer> {
  const search = (body: object): Promise<SearchAnswer> =>
    api(path`v1/collections/${collection.name}/search`, { body, signal })
  const facets = [...listFacetFields(collection), ...listRangeFields(collection).filter(isNumeric)]
    .map(({ name }) => name)
    .slice(0, MAX_FACETS)
  // A facet with ticks is counted without them, so that its other values stay on offer.
  const recounts = facets
    .filter((name) => state.where[name]?.in)
    .map((name) =>
      search({ q: state.q, where: { ...state.where, [name]: undefined }, facets: [name], limit: 0 }),
    )
  const [answer, ...others] = await Promise.all([
    search({ ...buildSearchRequest(state), facets, highlight: true }),
    ...recounts,
  ])
  return { ...answer, facets: Object.assign(answer.facets, ...others.map((other) => other.facets)) }
}
