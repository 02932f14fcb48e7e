import { LRUCache } from 'lru-cache'
import { getValue } from '../../extract/record-values.ts'
import type { GeoPoint, SingleValue, Value, Values } from '../../extract/types.ts'
import { listSearchedFields, type QueryField } from '../../query/fields.ts'
import { textKey } from '../../query/text/fold.ts'
import type { ResultRow } from '../../store/query/rows.ts'
import { getRowValue } from '../../store/query/rows.ts'
import type { Scalar } from '../../template/format/common.ts'
import { fieldTypes } from '../../types/registry.ts'
import { encodeKey, encodeRemainder } from './keys.ts'
import { findGeoField, listIndexedFields } from './layout.ts'
import type { SearchIndex } from './state.ts'
import { buildSearchableText, MAX_CODES } from './texts.ts'
import { type Tokens, tokenize } from './tokens.ts'
import { isSampled } from './vocabulary.ts'

const MAX_MEMOIZED = 2000
const MAX_MEMOIZED_LENGTH = 200

/**
 * For the values of one field, which often repeat: a city, a type of room, the id of a parent. Where they do not, as
 * with names, the cache costs more than it saves, so it is dropped once misses outnumber hits by four to one.
 */
function memoizeValues<Result extends Tokens | string>(
  compute: (text: string) => Result,
): (text: string) => Result {
  const cache = new LRUCache<string, Result>({ max: MAX_MEMOIZED })
  let credit = MAX_MEMOIZED
  return (text) => {
    if (credit === 0 || text.length > MAX_MEMOIZED_LENGTH) return compute(text)
    const cached = cache.get(text)
    credit = cached ? Math.min(credit + 4, MAX_MEMOIZED) : credit - 1
    if (cached) return cached
    const result = compute(text)
    cache.set(text, result)
    return result
  }
}

function listItems(value: Value): SingleValue[] {
  if (value === null) return []
  return Array.isArray(value) ? value.filter((item) => item !== null) : [value]
}

/** A malformed geo point would fail its whole batch. */
function isGeoPoint(value: Value): value is GeoPoint {
  return Number.isFinite((value as GeoPoint | null)?.lat) && Number.isFinite((value as GeoPoint).lng)
}

/** Gives the function that turns a record into its document, and adds to `sample` of the vocabulary. A null is left out. */
export function createDocumentBuilder(
  index: SearchIndex,
  sample: Set<string>,
): (row: ResultRow) => { document: Record<string, unknown>; isPartial: boolean } {
  const indexed = listIndexedFields(index).map((each) => ({ ...each, knownKey: memoizeValues(textKey) }))
  const geoField = findGeoField(index)
  const strings = index.fields.filter(({ type }) => fieldTypes[type].isFreeText)
  const title = strings.find(({ name }) => /name$|title$/i.test(name)) ?? strings[0]
  function sampleTokens(text: string): Tokens {
    const tokens = tokenize(text, MAX_CODES)
    for (const some of [tokens.words, tokens.codes])
      for (const token of some) if (isSampled(token)) sample.add(token)
    return tokens
  }
  function compileTokenReader(fields: QueryField[]): (values: Values) => Tokens[] {
    const readers = fields.map(({ name }) => ({ name, knownTokens: memoizeValues(sampleTokens) }))
    return (values) => {
      const tokens: Tokens[] = []
      for (const { name, knownTokens } of readers)
        for (const item of listItems(getValue(values, name))) tokens.push(knownTokens(String(item)))
      return tokens
    }
  }
  const readTitle = compileTokenReader(title ? [title] : [])
  const readOthers = compileTokenReader(listSearchedFields(index).filter((field) => field !== title))

  return (row) => {
    const values: Values = JSON.parse(row.fields)
    const { attributes, isPartial } = buildSearchableText(readTitle(values), readOthers(values))
    const { title, codes, text } = attributes
    const document: Record<string, unknown> = { num: row.num, seq: row.seq, title, codes, text }
    for (const { field, attribute, remainder, knownKey } of indexed) {
      const value = getRowValue(row, values, field)
      const keys = listItems(value).map((item) =>
        fieldTypes[field.type].isText ? knownKey(String(item)) : encodeKey(field, item as Scalar),
      )
      if (keys.length > 0) document[attribute] = field.list ? keys : keys[0]
      if (remainder && value !== null) document[remainder] = encodeRemainder(Number(value))
    }

    const point = geoField ? getValue(values, geoField.name) : null
    if (isGeoPoint(point)) document._geo = point
    return { document, isPartial }
  }
}
