import { meanBy } from 'es-toolkit'
import { type FieldType, fieldTypes } from '../types/registry.ts'
import type { Value } from '../types/value.ts'
import { readDigits, tokenize } from './tokenize.ts'

export interface MatchField {
  name: string
  type: FieldType
}

export type FieldValues = Record<string, Value | undefined>

/**
 * How a field is compared. `name` says what the thing is, `detail` sets it apart (an address), `identifier` is a
 * code, `category` is shared by many (a city), and `prose` is a description.
 */
export type Role =
  'name' | 'detail' | 'identifier' | 'phone' | 'category' | 'prose' | 'url' | 'date' | 'number' | 'point'

export interface ComparedField {
  name: string
  role: Role
}

const MIN_PROSE_TOKENS = 14
/** The share of a template's values that differ from each other, below which a field is a category. */
const MIN_DISTINCT_SHARE = 0.5
/** Of fewer values, that share says little. */
const MIN_VALUES = 8

export function getFieldValue(values: FieldValues, name: string): Value {
  return (Object.hasOwn(values, name) ? values[name] : null) ?? null
}

/** Written in groups, unlike a bar code, and shorter than an ISBN. */
function isPhoneNumber(text: string): boolean {
  const length = readDigits(text)?.length ?? 0
  return length >= 8 && length <= 12 && /\D/.test(text)
}

function chooseTextRole(name: string, samples: FieldValues[][]): Role {
  const columns = samples
    .map((records) => records.map((values) => String(getFieldValue(values, name) ?? '')).filter(Boolean))
    .filter((texts) => texts.length > 0)
  if (columns.length === 0) return 'category'
  const texts = columns.flat()
  const lengths = columns.map((column) => meanBy(column, (text) => tokenize(text).length))
  if (Math.max(...lengths) >= MIN_PROSE_TOKENS) return 'prose'
  const distinctShare = meanBy(columns, (column) => new Set(column).size / column.length)
  if (distinctShare < MIN_DISTINCT_SHARE) return 'category'
  if (
    /^(tele)?phone(_?number)?$|^tel$/i.test(name) ||
    meanBy(texts, (text) => Number(isPhoneNumber(text))) > 0.7
  )
    return 'phone'
  if (meanBy(texts, (text) => Number(readDigits(text) !== undefined || /^\S*\d\S*$/.test(text))) > 0.7)
    return 'identifier'
  return texts.length < MIN_VALUES && Math.max(...lengths) < 2 ? 'category' : 'detail'
}

/** A bar code or a licence number may be read as an integer. Amounts of that size are mostly round. */
function holdsCodes(name: string, samples: FieldValues[][]): boolean {
  const numbers = samples
    .flat()
    .map((values) => Number(getFieldValue(values, name)))
    .filter(Boolean)
  return meanBy(numbers, (number) => Number(number >= 1e6 && number % 10 !== 0)) > 0.7
}

function chooseRole({ name, type }: MatchField, samples: FieldValues[][]): Role | undefined {
  const { isFreeText, isUrl, isNumeric, isInteger, isGeo, isTemporal } = fieldTypes[type]
  if (isFreeText) return chooseTextRole(name, samples)
  if (isUrl) return 'url'
  if (isInteger && holdsCodes(name, samples)) return 'identifier'
  if (isNumeric) return 'number'
  if (isGeo) return 'point'
  // A currency or a yes or no describes a site's offer, and not the thing.
  return isTemporal ? 'date' : undefined
}

/** Gives each field its role, from its type and from `samples`: some records of each template. The name comes first. */
export function chooseRoles(fields: MatchField[], samples: FieldValues[][]): ComparedField[] {
  const compared = fields.flatMap((field) => {
    const role = chooseRole(field, samples)
    return role ? [{ name: field.name, role }] : []
  })
  const texts = compared.filter(
    ({ name, role }) =>
      ['detail', 'prose', 'category', 'identifier'].includes(role) &&
      samples.flat().some((values) => getFieldValue(values, name) !== null),
  )
  const title =
    texts.find(({ name }) => /^(name|title)$/i.test(name)) ??
    texts.find(({ name, role }) => role !== 'category' && /name|title/i.test(name)) ??
    texts.find(({ role }) => role === 'detail' || role === 'prose')
  if (!title) return compared
  return [{ name: title.name, role: 'name' }, ...compared.filter((field) => field !== title)]
}
