import { partition } from 'es-toolkit'
import type { Scope } from '../../extract/records/scope.ts'
import type { Field, Fields } from '../../template/format/field.ts'
import type { FieldTypeDescriptor } from '../../types/descriptor.ts'
import type { FieldType, ParseOptions } from '../../types/index.ts'
import { compileValueParser, fieldTypes } from '../../types/index.ts'
import { fractionWhere, largestGroup, median } from '../arrays.ts'
import { hasCurrency } from '../dom/split-prices.ts'
import { createUniqueNamer, splitWords, toFieldName } from '../labels/names.ts'
import { stripColon } from '../labels/syntax.ts'
import { joinSplitPrices, readTexts, trimToAmount } from '../schema/amounts.ts'
import { writeField } from '../schema/field.ts'
import { addCurrencies } from '../schema/money.ts'
import type { FieldSample } from '../schema/typing.ts'
import { inferFieldType, typeFields } from '../schema/typing.ts'
import { MOST } from '../weights.ts'
import type { DraftColumn } from './columns/column.ts'
import { findDateRegex } from './columns/trim.ts'

interface SampledColumn extends DraftColumn, FieldSample {}

const PRICE = /^(?:\p{Sc} ?[\d.,]+|[\d., ]+ ?[\p{Sc}元đ])$/u
const NAMES_BY_FORM: [RegExp, string][] = [
  [PRICE, 'price'],
  [/^[-+−]?\d+(?:[.,]\d+)? ?%$/, 'percent'],
  [/^(?:\d+ ?(?:h|hrs?) ?\d+ ?(?:m|mins?)|\d+小时\d+分钟?)$/, 'duration'],
]
const NAMES_BY_TYPE: Partial<Record<FieldType, string>> = {
  integer: 'number',
  datetime: 'date',
  url: 'link',
  boolean: 'flag',
}
const MAX_DATED_TEXT_LENGTH = 400
const MAX_WORDED_AMOUNT_LENGTH = 30
const MAX_DERIVED_DATES = 2
const MAX_SHORT_TEXT_LENGTH = 70
const FACET = { maxValues: 12, maxLength: 40, minRecords: 8, minRecordsPerValue: 3 }

const medianLength = (texts: string[]): number => median(texts.map(({ length }) => length))
const mostMatch = (texts: string[], form: RegExp): boolean =>
  fractionWhere(texts, (text) => form.test(text)) >= MOST

function sampleColumn(column: DraftColumn, scopes: Scope[], locale: string): SampledColumn {
  const rules = [column.rule, ...(column.alternatives ?? [])]
  const sample = {
    ...column,
    given: column.label ?? column.name ?? '',
    rules,
    texts: readTexts(rules, scopes),
  }
  return joinSplitPrices(sample, scopes, locale)
}

/** A text with a date in it, such as `Filed 3/4/2027 (revised)`, gives the date as a field too. */
function deriveDateColumn({ rule, texts }: SampledColumn): DraftColumn[] {
  const regex = medianLength(texts) <= MAX_DATED_TEXT_LENGTH && findDateRegex(texts)
  return regex ? [{ rule: { ...rule, regex }, name: 'date' }] : []
}

/** Prices among which some say `Sold out` stay texts, and give their amounts as a field too. */
function deriveAmountColumn({ rule, texts }: SampledColumn): DraftColumn[] {
  const figures = texts.filter((text) => /\d/.test(text))
  const isMixed = figures.length < texts.length && figures.length * 2 > texts.length
  const hasAmounts = !rule.regex && isMixed && figures.every((text) => PRICE.test(text))
  return hasAmounts ? [{ rule: { ...rule, regex: '^.*\\d.*' }, name: 'amount' }] : []
}

/** So do prices with a word or two around them, such as `from $5` or `£900 pcm`. */
function deriveWordedAmount(column: SampledColumn, locale: string): SampledColumn[] {
  const parse = compileValueParser({ type: 'number', locale })
  const texts = column.texts.map(trimToAmount)
  // A word may scale the amount, as in `$5 million`, and then the two differ.
  const isAmount = (text: string, at: number): boolean =>
    text.length <= MAX_WORDED_AMOUNT_LENGTH &&
    hasCurrency(text) &&
    typeof parse(text, '') === 'number' &&
    parse(text, '') === parse(texts[at] as string, '')
  const { rule, rules } = column
  return column.texts.every(isAmount) ? [{ rule, rules, texts, name: 'amount', given: 'amount' }] : []
}

function nameByValues(texts: string[], type: FieldType): string {
  const byForm = NAMES_BY_FORM.find(([form]) => mostMatch(texts, form))
  if (byForm) return byForm[1]
  const first = Number.parseInt(texts[0] ?? '', 10)
  if (
    texts.length > 2 &&
    texts.slice(0, 4).every((text, at) => /^\d+\.?$/.test(text) && Number(text) === first + at)
  )
    return 'position'
  if (!fieldTypes[type].isFreeText) return NAMES_BY_TYPE[type] ?? type
  if (mostMatch(texts, /^(?:https?:\/\/|www\.)\S/)) return 'shownUrl'
  if (mostMatch(texts, /^[\d.,]+ ?[kmg](?:b|bytes)?$/i)) return 'size'
  const units = largestGroup(
    texts.map((text) => /^[\d.,]+ (\p{L}{3,12})$/u.exec(text)?.[1] ?? ''),
    String,
  )
  if (units[0] && units.length * 2 > texts.length) return toFieldName(units[0]) ?? 'text'
  return medianLength(texts) > MAX_SHORT_TEXT_LENGTH ? 'description' : 'text'
}

function isFacet(texts: string[]): boolean {
  const { size } = new Set(texts)
  const repeats = texts.length >= Math.max(FACET.minRecords, size * FACET.minRecordsPerValue)
  return (
    size > 1 && size <= FACET.maxValues && repeats && texts.every(({ length }) => length <= FACET.maxLength)
  )
}

/** The columns that are not empty, and those that can be derived from them. */
function sampleColumns(columns: DraftColumn[], scopes: Scope[], locale: string): SampledColumn[] {
  const sample = (some: DraftColumn[]): SampledColumn[] =>
    some.map((column) => sampleColumn(column, scopes, locale))
  const getType = (column: SampledColumn): FieldTypeDescriptor =>
    fieldTypes[inferFieldType(column)(locale).type]
  const [fallbacks, usual] = partition(columns, ({ isFallback }) => isFallback === true)
  const own = sample(usual).filter(({ texts }) => texts.length > 0)
  const plain = own.filter((column) => getType(column).isFreeText && !column.rule.list && !column.rule.json)
  const lacksDate = own.length > 0 && !own.some((column) => getType(column).hasDate && !column.rule.regex)
  const dates = [
    ...plain.flatMap(deriveDateColumn).slice(0, MAX_DERIVED_DATES),
    ...(lacksDate ? fallbacks : []),
  ]
  return [
    ...own,
    ...[
      ...sample(plain.flatMap(deriveAmountColumn)),
      ...plain.flatMap((column) => deriveWordedAmount(column, locale)),
    ].filter((column) => getType(column).isNumeric),
    ...sample(dates).filter((column) => getType(column).hasDate),
  ]
}

/** Names and types columns by what they read from the records. */
export function buildFields(
  drafts: DraftColumn[],
  scopes: Scope[],
  pageLocale: string,
): { fields: Fields; locale: string } {
  const columns = sampleColumns(drafts, scopes, pageLocale)
  const { locale, types } = typeFields(columns, pageLocale)
  const giveName = createUniqueNamer()
  let hasTitle = columns.some(({ given }) => /^(?:title|name)$/i.test(given))
  const entries = columns.map(({ rules, texts, given, ...column }, at): [string, Field] => {
    const options = types[at] as ParseOptions
    const label = column.label && stripColon(column.label)
    let wanted = toFieldName(label ?? '') ?? column.name ?? nameByValues(texts, options.type)
    // Where nothing is called a title, it is the first unnamed text that is short and differs between records.
    if (
      !hasTitle &&
      !given &&
      wanted === 'text' &&
      mostMatch(texts, /^\p{L}.*\p{L}{2}/u) &&
      new Set(texts).size > scopes.length * MOST
    )
      [wanted, hasTitle] = ['title', true]
    const name = giveName(wanted)
    const settings = {
      ...(label && label.toLowerCase() !== splitWords(name.replace(/\d+/g, ' $& ')).join(' ') && { label }),
      ...(fieldTypes[options.type].isFreeText && isFacet(texts) && { facet: true }),
      ...(/^(?:position|rank)$/.test(name) && { track: false }),
    }
    return [name, writeField(rules, options, settings)]
  })
  return { fields: addCurrencies(entries, columns, types, locale), locale }
}
