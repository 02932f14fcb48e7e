import { isEmptyObject, uniqBy } from 'es-toolkit'
import { isObject } from '../template/path.ts'
import { fieldTypes } from '../types/registry.ts'
import { findFieldPath, type QueryCollection, type QueryField } from './fields.ts'
import type { Filter } from './filter.ts'
import { asList, describeValue, readNames, readText, rejectQuery } from './input.ts'
import { MAX_FACETS } from './limits.ts'
import { mayMixCurrencies, toCurrencyField } from './money.ts'
import { parseTerms, type Term } from './text/terms.ts'
import { parseWhere, readWhere } from './where.ts'

export interface Facet extends QueryField {
  /** Only the values that have these words are counted. */
  valueTerms?: Term[]
}

function applyFacetQuery(facets: QueryField[], facetQuery: unknown): Facet[] {
  if (!isObject(facetQuery))
    rejectQuery('facetQuery', `must be an object such as {"city": "par"}, not ${describeValue(facetQuery)}`)
  const texts = new Map(Object.entries(facetQuery))
  for (const name of texts.keys()) {
    const field = facets.find((facet) => facet.name === name)
    if (!field) rejectQuery('facetQuery', `${describeValue(name)} is not among \`facets\``)
    const { isText, label } = fieldTypes[field.type]
    if (!isText) rejectQuery('facetQuery', `"${name}" is a ${label.toLowerCase()}, and only text has words`)
  }
  return facets.map((field) => {
    const { terms } = parseTerms(texts.get(field.name), `facetQuery.${field.name}`)
    return terms.length > 0 ? { ...field, valueTerms: terms } : field
  })
}

export function parseFacets(
  { facets, facetQuery }: Partial<Record<'facets' | 'facetQuery', unknown>>,
  collection: QueryCollection,
  collections: readonly QueryCollection[],
): Facet[] {
  const named = readNames(facets, 'facets', MAX_FACETS).flatMap((name): QueryField | QueryField[] => {
    if (name === '*') return collection.fields.filter(({ facet, type }) => facet && fieldTypes[type].compare)
    const field = findFieldPath(collection, collections, name, 'facets')
    const { compare, label } = fieldTypes[field.type]
    return compare
      ? field
      : rejectQuery('facets', `"${name}" is a ${label.toLowerCase()}, which cannot be counted`)
  })
  const fields = uniqBy(named, ({ name }) => name)
  return facetQuery == null ? fields : applyFacetQuery(fields, facetQuery)
}

/** They are counted beside the facets of money, since a range over several currencies would mean nothing. */
export function listCurrencyFacets(facets: QueryField[]): QueryField[] {
  return facets.filter(mayMixCurrencies).map(toCurrencyField)
}

/** A valid `where` without the conditions that must hold and test only this field, such as `city` or `parent.city`. */
function omitField(where: unknown, name: string): Record<string, unknown> {
  const entries = Object.entries(where ?? {}).flatMap(([key, value]): [string, unknown][] => {
    if (key === name || value === undefined) return []
    if (key === 'and' || key === 'or') {
      const parts = asList(value) ?? []
      const left = parts.map((part) => omitField(part, name)).filter((part) => !isEmptyObject(part))
      if (left.length === 0 && parts.length > 0) return []
      return [[key, key === 'and' ? left : value]]
    }
    if (!name.startsWith(`${key}.`)) return [[key, value]]
    const left = omitField(value, name.slice(key.length + 1))
    return isEmptyObject(left) ? [] : [[key, left]]
  })
  return Object.fromEntries(entries)
}

/**
 * With `facetMode=any`, by name the filter of each facet that `where` tests: `where` without those tests. It is made
 * from the request, so a scoped key's own filter always stays.
 */
export function parseFacetFilters(
  { where, facetMode }: Partial<Record<'where' | 'facetMode', unknown>>,
  facets: QueryField[],
  collection: QueryCollection,
  collections: readonly QueryCollection[],
): Map<string, Filter> {
  const mode = readText(facetMode ?? 'all', 'facetMode')
  if (mode !== 'all' && mode !== 'any')
    rejectQuery('facetMode', `must be all or any, not ${describeValue(mode)}`)
  if (mode === 'all') return new Map()
  const whole = readWhere(where) ?? {}
  return new Map(
    facets.flatMap((field) => {
      const rest = omitField(whole, field.name)
      if (JSON.stringify(rest) === JSON.stringify(whole)) return []
      const filter = parseWhere(rest, collection, collections)
      return [field, ...listCurrencyFacets([field])].map(({ name }) => [name, filter] as const)
    }),
  )
}
