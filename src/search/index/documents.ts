import { LRUCache } from 'lru-cache'
import { valueIn } from '../../extract/record-values.ts'
import type { GeoPoint, Single, Value, Values } from '../../extract/types.ts'
import { isSearched, isText, type QueryField } from '../../store/query/fields.ts'
import { textKey } from '../../store/query/fold.ts'
import type { Row } from '../../store/query/rows.ts'
import type { Scalar } from '../../template/format/common.ts'
import { keyOf, remainderOf } from './keys.ts'
import { keyedFieldsOf, placeFieldOf } from './layout.ts'
import type { Index } from './state.ts'
import { MAX_CODES, writeTexts } from './texts.ts'
import { type Tokens, tokenize } from './tokens.ts'
import { isSampled } from './vocabulary.ts'

/** Most values come again and again: a city, a type of room, the id of a parent. */
function remembering<Result extends Tokens | string>(
  compute: (text: string) => Result,
): (text: string) => Result {
  const results = new LRUCache<string, Result>({ max: 2000, memoMethod: compute })
  return (text) => (text.length > 200 ? compute(text) : results.memo(text))
}

function itemsOf(value: Value): Single[] {
  if (value === null) return []
  return Array.isArray(value) ? value.filter((item) => item !== null) : [value]
}

/** A malformed place would fail its whole batch. */
function isPlace(value: Value): value is GeoPoint {
  return Number.isFinite((value as GeoPoint | null)?.lat) && Number.isFinite((value as GeoPoint).lng)
}

/** Gives the function that turns a record into its document, and adds to `sample` of the vocabulary. A null is left out. */
export function documentWriter(
  index: Index,
  sample: Set<string>,
): (row: Row) => { document: Record<string, unknown>; isPartial: boolean } {
  const keyed = keyedFieldsOf(index)
  const place = placeFieldOf(index)
  const strings = index.fields.filter(({ type }) => type === 'string')
  const title = strings.find(({ name }) => /name$|title$/i.test(name)) ?? strings[0]
  const others = index.fields.filter((field) => isSearched(field) && field !== title)
  const knownTokens = remembering((text) => {
    const tokens = tokenize(text, MAX_CODES)
    for (const some of [tokens.words, tokens.codes])
      for (const token of some) if (isSampled(token)) sample.add(token)
    return tokens
  })
  const knownKey = remembering(textKey)
  const keyFor = (field: QueryField, item: Single): string | number =>
    isText(field) ? knownKey(String(item)) : keyOf(field, item as Scalar)

  return (row) => {
    const values: Values = JSON.parse(row.fields)
    const document: Record<string, unknown> = { num: row.num, seq: row.seq }
    for (const { field, attribute, remainder } of keyed) {
      const value = field.column ? row[field.column as keyof Row] : valueIn(values, field.name)
      const keys = itemsOf(value).map((item) => keyFor(field, item))
      if (keys.length > 0) document[attribute] = field.list ? keys : keys[0]
      if (remainder && value !== null) document[remainder] = remainderOf(Number(value))
    }

    const tokensIn = ({ name }: QueryField): Tokens[] =>
      itemsOf(valueIn(values, name)).map((item) => knownTokens(String(item)))
    const { attributes, isPartial } = writeTexts(title ? tokensIn(title) : [], others.flatMap(tokensIn))
    Object.assign(document, attributes)

    const point = place ? valueIn(values, place.name) : null
    if (isPlace(point)) document._geo = point
    return { document, isPartial }
  }
}
