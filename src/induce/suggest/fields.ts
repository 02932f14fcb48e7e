import { compileTexts } from '../../extract/fields/rule.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { Field, Fields, Rule } from '../../template/format/field.ts'
import { type InferredType, inferType } from '../../types/index.ts'
import { largestGroup, median, shareOf } from '../arrays.ts'
import { createUniqueNamer, splitWords, toFieldName } from '../labels/names.ts'
import type { DraftColumn } from './columns/column.ts'
import { findDateRegex } from './columns/trim.ts'

interface TypedColumn extends DraftColumn {
  texts: string[]
  inferred: InferredType
}

const FRACTIONAL = /^(?:price|rate|rating|amount|cost|value|score|lat|latitude|lng|lon|longitude|buy|sell)$/
const PRICE = /^(?:\p{Sc} ?[\d.,]+|[\d., ]+ ?[\p{Sc}元đ])$/u
const MAX_DATED_TEXT_LENGTH = 400
const MAX_FACET_VALUES = 12

function readTexts({ rule, alternatives = [] }: DraftColumn, scopes: Scope[]): string[] {
  const readers = [rule, ...alternatives].map(compileTexts)
  return scopes.flatMap((scope) => {
    for (const read of readers) {
      const texts = read(scope)
      if (texts.length > 0) return texts
    }
    return []
  })
}

function typed(column: DraftColumn, texts: string[], locale: string): TypedColumn {
  const name = column.label ?? column.name ?? ''
  const inferred = column.rule.type ? { type: column.rule.type } : inferType(texts, { locale, name })
  // Today's whole prices say nothing of tomorrow's.
  if (inferred.type === 'integer' && splitWords(name).some((word) => FRACTIONAL.test(word)))
    inferred.type = 'number'
  return { ...column, texts, inferred }
}

/** A text with a date in it, such as `Filed 3/4/2027 (revised)`, gives the date as a field too. */
function deriveDateColumn({ rule, texts, inferred }: TypedColumn): DraftColumn | undefined {
  const isShort = median(texts.map(({ length }) => length)) <= MAX_DATED_TEXT_LENGTH
  const regex = inferred.type === 'string' && isShort && !rule.list && !rule.json && findDateRegex(texts)
  return regex ? { rule: { ...rule, regex }, name: 'date' } : undefined
}

/** Prices among which some say `Sold out` stay texts, and give their amounts as a field too. */
function deriveAmountColumn({ rule, texts, inferred }: TypedColumn): DraftColumn | undefined {
  if (inferred.type !== 'string' || rule.list || rule.regex || rule.json) return undefined
  const figures = texts.filter((text) => /\d/.test(text))
  const isMixed = figures.length < texts.length && figures.length * 2 > texts.length
  return isMixed && figures.every((text) => PRICE.test(text))
    ? { rule: { ...rule, regex: '^.*\\d.*' }, name: 'amount' }
    : undefined
}

function nameByValues({ texts, inferred: { type } }: TypedColumn): string {
  const most = (pattern: RegExp): boolean => shareOf(texts, (text) => pattern.test(text)) >= 0.7
  if (most(PRICE)) return 'price'
  if (most(/^[-+−]?\d+(?:[.,]\d+)? ?%$/)) return 'percent'
  if (most(/^(?:\d+ ?(?:h|hrs?) ?\d+ ?(?:m|mins?)|\d+小时\d+分钟?)$/)) return 'duration'
  if (
    texts.length > 2 &&
    texts
      .slice(1, 4)
      .every(
        (text, at) =>
          Number.parseInt(text, 10) === Number.parseInt(texts[at] as string, 10) + 1 && /^\d+\.?$/.test(text),
      )
  )
    return 'position'
  if (type !== 'string')
    return { integer: 'number', datetime: 'date', url: 'link', boolean: 'flag' }[type as string] ?? type
  if (most(/^(?:https?:\/\/|www\.)\S/)) return 'shownUrl'
  if (most(/^[\d.,]+ ?[kmg](?:b|bytes)?$/i)) return 'size'
  const units = largestGroup(
    texts.map((text) => /^[\d.,]+ (\p{L}{3,12})$/u.exec(text)?.[1] ?? ''),
    String,
  )
  if (units[0] && units.length >= texts.length * 0.6) return toFieldName(units[0]) ?? 'text'
  return median(texts.map(({ length }) => length)) > 70 ? 'description' : 'text'
}

/** Where nothing is called a title, it is the first unnamed text that is short and differs between records. */
function nameTitle(columns: TypedColumn[], records: number): void {
  if (columns.some(({ name, label }) => /^(?:title|name)$/i.test(label ?? name ?? ''))) return
  const isTitle = (column: TypedColumn): boolean => {
    const { name, label, texts } = column
    const isWordy = shareOf(texts, (text) => /^\p{L}.*\p{L}{2}/u.test(text)) > 0.7
    return (
      !name && !label && nameByValues(column) === 'text' && isWordy && new Set(texts).size > records * 0.7
    )
  }
  const title = columns.find(isTitle)
  if (title) title.name = 'title'
}

function isCategory({ texts, inferred: { type } }: TypedColumn): boolean {
  const kinds = new Set(texts).size
  const isFew = kinds > 1 && kinds <= MAX_FACET_VALUES && texts.length >= Math.max(8, kinds * 3)
  return type === 'string' && isFew && texts.every(({ length }) => length <= 40)
}

function writeField(column: TypedColumn, name: string): Field {
  const { type, format } = column.inferred
  const label = column.label?.replace(/ ?[:：]$/, '')
  const isTold = label?.toLowerCase() === splitWords(name.replace(/\d+/g, ' $& ')).join(' ')
  const { type: _, ...source } = column.rule
  const rule: Rule = {
    ...source,
    ...(type !== 'string' && { type }),
    ...(format && { format }),
    ...(label && !isTold && { label }),
    ...(isCategory(column) && { facet: true }),
    ...(/^(?:position|rank)$/.test(name) && { track: false }),
  }
  const short = Object.keys(rule).length === 1 && rule.css ? rule.css : rule
  return column.alternatives?.length ? [short, ...column.alternatives] : short
}

/** Names and types columns by what they read from the records. Empty columns are left out. */
export function buildFields(
  columns: DraftColumn[],
  scopes: Scope[],
  hinted: string,
): { fields: Fields; locale: string } {
  const read = (column: DraftColumn): TypedColumn => typed(column, readTexts(column, scopes), hinted)
  const isDate = ({ inferred }: TypedColumn): boolean => inferred.type.startsWith('date')
  const all = columns
    .filter(({ isFallback }) => !isFallback)
    .map(read)
    .filter(({ texts }) => texts.length > 0)
  const hasOwnDate = all.some(({ rule, inferred }) => inferred.type.startsWith('date') && !rule.regex)
  const dated = all.flatMap((column) => deriveDateColumn(column) ?? []).slice(0, 2)
  const amounts = all.flatMap((column) => deriveAmountColumn(column) ?? []).map(read)
  all.push(...amounts.filter(({ inferred }) => inferred.type === 'number'))
  all.push(...dated.map(read).filter(isDate))
  if (all.length > 0 && !hasOwnDate)
    all.push(
      ...columns
        .filter(({ isFallback }) => isFallback)
        .map(read)
        .filter(isDate),
    )

  // Only a column that contradicts the page's language says anything about the locale.
  const contrary = all.flatMap(({ inferred }) =>
    inferred.locale && inferred.locale !== hinted ? inferred.locale : [],
  )
  const [locale = hinted] = largestGroup(contrary, String)
  nameTitle(all, scopes.length)
  const giveName = createUniqueNamer()
  const entries = all.map((first): [string, Field] => {
    const column = locale === hinted ? first : typed(first, first.texts, locale)
    if ((column.inferred.locale ?? locale) !== locale) column.inferred = { type: 'string' }
    const name = giveName(toFieldName(column.label ?? '') ?? column.name ?? nameByValues(column))
    return [name, writeField(column, name)]
  })
  return { fields: Object.fromEntries(entries), locale }
}
