import { findField, type QueryCollection } from '../../query/fields.ts'
import type { Comparison, Condition, Filter, RelationFilter } from '../../query/filter.ts'
import type { QueryCache } from '../../store/query/cache.ts'
import { selectKeys } from '../../store/query/selection.ts'
import type { Store } from '../../store/store.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Job } from '../../threads/job.ts'
import { fieldTypes } from '../../types/registry.ts'
import { encodeKey, encodeRemainder } from './keys.ts'
import { findIndexedField, type IndexedField } from './layout.ts'
import type { SearchIndex } from './state.ts'

/** Meilisearch takes about 3 ms for each thousand. */
const MAX_LISTED_KEYS = 20_000
const ALL = 'num EXISTS'
const NONE = 'num < 0'

export interface FilterContext {
  store: Store
  cache: QueryCache
  job: Job
  index: SearchIndex
  collection: QueryCollection
  collectionNamed(name: string): QueryCollection
}

/** Numbers are quoted too, since a bare one cannot hold the plus of an exponent. */
export function quote(key: string | number): string {
  return JSON.stringify(String(key))
}

export function oneOf(attribute: string, keys: (string | number)[]): string {
  return keys.length === 0 ? NONE : `${attribute} IN [${keys.map(quote).join(',')}]`
}

function writeEquality({ field, attribute, remainder }: IndexedField, values: Scalar[]): string {
  const keysFor = (some: Scalar[]): string =>
    oneOf(
      attribute,
      some.map((value) => encodeKey(field, value)),
    )
  if (!remainder || values.length === 0) return keysFor(values)
  const remainders = values.map((value) => encodeRemainder(Number(value)))
  const groups = [...new Set(remainders)].map(
    (rest) =>
      `(${keysFor(values.filter((_, position) => remainders[position] === rest))} AND ${remainder} = ${rest})`,
  )
  return `(${groups.join(' OR ')})`
}

function writeComparison(
  { field, attribute, remainder }: IndexedField,
  sign: Comparison,
  bound: Scalar,
): string {
  const key = quote(encodeKey(field, bound))
  if (!remainder) return `${attribute} ${sign} ${key}`
  const onTie = `${attribute} = ${key} AND ${remainder} ${sign} ${encodeRemainder(Number(bound))}`
  return `(${attribute} ${sign[0]} ${key} OR (${onTie}))`
}

function writeCondition(index: SearchIndex, condition: Condition): string | undefined {
  const indexed = findIndexedField(index, condition.field)
  if (!indexed || condition.field.conversion) return undefined
  switch (condition.kind) {
    case 'unconverted':
      return undefined
    case 'exists':
      return `${indexed.attribute} ${condition.value ? '' : 'NOT '}EXISTS`
    case 'in':
      return writeEquality(indexed, condition.values)
    // Alone, a negation also takes documents with no value.
    case 'ne':
      return `(${indexed.attribute} EXISTS AND NOT ${writeEquality(indexed, [condition.value])})`
    case 'compare':
      return fieldTypes[condition.field.type].isText
        ? undefined
        : writeComparison(indexed, condition.sign, condition.value)
  }
}

/**
 * What the index cannot test, the store does, and the index is given the list of those that pass. So a child's
 * document holds nothing of its parent but the id, and stays right when the parent changes.
 */
function writeAsList(
  context: FilterContext,
  filter: Condition | RelationFilter,
): Promise<string | undefined> {
  const { store, cache, job, index, collection } = context
  async function list(shared: Job): Promise<string | undefined> {
    if (filter.kind !== 'parent') {
      const nums = await selectKeys(store.readerFor(shared), { collection, filter }, 'num', MAX_LISTED_KEYS)
      return nums && oneOf('num', nums)
    }
    const parents = { collection: context.collectionNamed(filter.collection), filter: filter.filter }
    const ids = await selectKeys(store.readerFor(shared), parents, 'id', MAX_LISTED_KEYS)
    const field = findField(collection, '_parent', 'where')
    return ids && writeCondition(index, { kind: 'in', field, values: ids })
  }
  return cache.share(job, `list ${index.uid} ${JSON.stringify(filter)}`, list, (text) => ({
    size: text?.length ?? 0,
  }))
}

/** A filter in Meilisearch's syntax, or undefined where only the store can apply it. */
export async function writeFilter(context: FilterContext, filter: Filter): Promise<string | undefined> {
  if (!('parts' in filter))
    return ('field' in filter && writeCondition(context.index, filter)) || writeAsList(context, filter)
  if (filter.parts.length === 0) return filter.kind === 'and' ? ALL : NONE
  const parts = await Promise.all(filter.parts.map((part) => writeFilter(context, part)))
  return parts.includes(undefined) ? undefined : `(${parts.join(filter.kind === 'and' ? ' AND ' : ' OR ')})`
}
