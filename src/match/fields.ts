import { groupBy, meanBy, sumBy, without } from 'es-toolkit'
import { type FieldType, fieldTypes } from '../types/registry.ts'
import type { Value } from '../types/value.ts'
import { type Column, groupAliases } from './aliases.ts'
import { readDigits, readShortCode, tokenize } from './tokenize.ts'

export interface MatchField {
  name: string
  type: FieldType
}

export type FieldValues = Record<string, Value | undefined>

/**
 * How a field is compared. `name` says what the thing is, `detail` sets it apart (an address), `identifier` is a
 * code, `reference` is a code that each site may choose for itself, `category` is shared by many (a city), and `prose`
 * is a description.
 */
export type Role =
  | 'name'
  | 'detail'
  | 'identifier'
  | 'barcode'
  | 'reference'
  | 'phone'
  | 'category'
  | 'prose'
  | 'url'
  | 'date'
  | 'year'
  | 'number'
  | 'point'

export interface ComparedField {
  name: string
  /** What other sites call it. */
  aliases?: string[]
  role: Role
  /** Set if it says where the thing is. */
  place?: 'address' | 'town'
  /** Whether a site has records that differ in nothing else, as with a shirt's size or a flight's day. */
  isDefining?: boolean
}

/** So many records of each template show what its fields hold. */
export const SAMPLE_SIZE = 500
const MIN_PROSE_TOKENS = 14
/** The share of a template's values that differ from each other, below which a field is a category. */
const MIN_DISTINCT_SHARE = 0.5
/** Of fewer values, that share says little. */
const MIN_VALUES = 8
/** A field is defining if it alone sets this share of a template's records apart from another. */
const MIN_TWIN_SHARE = 0.1
const TEXT_ROLES: Role[] = ['name', 'detail', 'category']
const DEFINING_ROLES: Role[] = ['detail', 'category', 'date', 'year', 'number']
const REFERENCE_NAME = /(^|_)(id|sku|ref)$|[a-z](Id|ID)$|^(ID|SKU)$/
const TITLE_NAME = /^(name|title)$/i
const ADDRESS_NAME = /^(?!e_?mail|web).*(addr|adres|street|strasse|direccion|indirizzo)/i
const TOWN_NAME = /^(city|town|locality|country|ville|stadt|ort|ciudad|citta)(_?name)?$/i
/** What a site says of its offer, and not of the thing. */
const OFFER_NAME =
  /price|cost|amount|total|fare|fee|rat(e|ing)|score|review|vote|rank|stock|avail|count$|seats/i

export function getFieldValue(values: FieldValues, name: string): Value {
  return (Object.hasOwn(values, name) ? values[name] : null) ?? null
}

/** A record's value of a field, under whichever of its names. */
export function findFieldValue(values: FieldValues, name: string, aliases: string[] = []): Value {
  return aliases.reduce((found, alias) => found ?? getFieldValue(values, alias), getFieldValue(values, name))
}

function isMostly<Item>(items: Item[], test: (item: Item) => unknown): boolean {
  return meanBy(items, (item) => (test(item) ? 1 : 0)) > 0.7
}

/** Written in groups, unlike a bar code, and shorter than an ISBN. */
function isPhoneNumber(text: string): boolean {
  const length = readDigits(text)?.length ?? 0
  return length >= 8 && length <= 12 && /\D/.test(text)
}

/** A GTIN or an ISBN, by its check digit. */
function isBarcode(text: string): boolean {
  const digits = [...(readDigits(text) ?? '')].reverse()
  return digits.length >= 10 && sumBy(digits, (digit, at) => Number(digit) * (at % 2 ? 3 : 1)) % 10 === 0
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
  if (isMostly(texts, readShortCode)) return 'identifier'
  if (distinctShare < MIN_DISTINCT_SHARE) return 'category'
  if (/^(tele)?phone(_?number)?$|^tel$/i.test(name) || isMostly(texts, isPhoneNumber)) return 'phone'
  if (isMostly(texts, isBarcode)) return 'barcode'
  if (isMostly(texts, (text) => readDigits(text) ?? /^\S*\d\S*$/.test(text))) return 'identifier'
  return texts.length < MIN_VALUES && Math.max(...lengths) < 2 ? 'category' : 'detail'
}

function chooseNumberRole(name: string, samples: FieldValues[][], isInteger: boolean): Role {
  const numbers = samples
    .flat()
    .map((values) => Number(getFieldValue(values, name)))
    .filter(Boolean)
  if (OFFER_NAME.test(name)) return 'number'
  if (isMostly(numbers, (number) => Number.isInteger(number) && number >= 1900 && number <= 2050))
    return 'year'
  if (isInteger && isMostly(numbers, (number) => isBarcode(String(number)))) return 'barcode'
  // A licence number may be read as an integer. Amounts of that size are mostly round.
  return isInteger && isMostly(numbers, (number) => number >= 1e6 && number % 10 !== 0)
    ? 'identifier'
    : 'number'
}

function chooseRole({ name, type }: MatchField, samples: FieldValues[][]): Role | undefined {
  const { isFreeText, isUrl, isNumeric, isInteger, isGeo, isTemporal } = fieldTypes[type]
  if ((isFreeText || isInteger) && REFERENCE_NAME.test(name)) return 'reference'
  if (isFreeText) return chooseTextRole(name, samples)
  if (isUrl) return 'url'
  if (isNumeric) return chooseNumberRole(name, samples, isInteger)
  if (isGeo) return 'point'
  // A currency or a yes or no describes a site's offer, and not the thing.
  return isTemporal ? 'date' : undefined
}

/**
 * Whether records of one template differ in this field and in none of `others`. A field is not set against those that
 * tend to change with it: a date against other dates, or a text against numbers.
 */
function isDefining(field: ComparedField, others: ComparedField[], samples: FieldValues[][]): boolean {
  const isDate = field.role === 'date' || field.role === 'year'
  const fixed = others.filter(
    (other) => other !== field && (TEXT_ROLES.includes(other.role) || (other.role === 'date' && !isDate)),
  )
  const show = (values: FieldValues, fields: ComparedField[]): string =>
    JSON.stringify(fields.map(({ name }) => getFieldValue(values, name)))
  return samples.some((records) => {
    const filled = records.filter((values) => getFieldValue(values, field.name) !== null)
    const groups = Object.values(groupBy(filled, (values) => show(values, fixed)))
    const twins = groups.filter((group) => new Set(group.map((values) => show(values, [field]))).size > 1)
    return twins.flat().length > filled.length * MIN_TWIN_SHARE
  })
}

function assignRoles(fields: MatchField[], samples: FieldValues[][]): ComparedField[] {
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
    texts.find(({ name }) => TITLE_NAME.test(name)) ??
    texts.find(({ name, role }) => role !== 'category' && /name|title/i.test(name)) ??
    texts.find(({ role }) => role === 'detail' || role === 'prose')
  // With no name, as for a journey, the categories together say what the thing is.
  const named: ComparedField[] = title
    ? [{ name: title.name, role: 'name' }, ...compared.filter((field) => field !== title)]
    : compared.map(({ name, role }) => ({
        name,
        role: role === 'category' && !OFFER_NAME.test(name) ? 'detail' : role,
      }))
  const own = named.filter(({ name }) => !OFFER_NAME.test(name))
  for (const field of own)
    if (DEFINING_ROLES.includes(field.role)) field.isDefining = isDefining(field, own, samples)
  return named
}

function describeColumn(field: MatchField, samples: FieldValues[][]): Column {
  const { name, type } = field
  const role = chooseRole(field, samples)
  const columns = samples.map((records) => records.flatMap((values) => getFieldValue(values, name) ?? []))
  const sites = [...columns.keys()].filter((site) => columns[site]!.length > 0)
  // Numbers of any meaning have like values, and ids and links are each site's own.
  if (!role || sites.length === 0 || ['number', 'reference', 'url'].includes(role))
    return { name, kind: `only ${name}`, sites }
  if (role === 'point' || role === 'phone' || role === 'barcode') return { name, kind: role, sites }
  const kind = role === 'date' ? type : TEXT_ROLES.includes(role) ? 'text' : role
  const words = new Set(columns.flat().flatMap((value) => tokenize(String(value)).slice(0, MIN_PROSE_TOKENS)))
  return { name, kind, sites, words, meaning: TITLE_NAME.test(name) ? 'title' : findPlace([name]) }
}

function findPlace(names: string[]): ComparedField['place'] {
  if (names.some((name) => ADDRESS_NAME.test(name))) return 'address'
  return names.some((name) => TOWN_NAME.test(name)) ? 'town' : undefined
}

/** Gives each field its role, from its type and from `samples`: some records of each template. The name comes first. */
export function chooseRoles(fields: MatchField[], samples: FieldValues[][]): ComparedField[] {
  const groups = groupAliases(fields.map((field) => describeColumn(field, samples)))
  // The role may go by the name, so a telling one leads.
  const aliases = new Map(
    groups.map((names) => {
      const name = names.find((each) => TITLE_NAME.test(each)) ?? names[0]!
      return [name, without(names, name)]
    }),
  )
  const unify = (values: FieldValues): FieldValues =>
    Object.fromEntries([...aliases].map(([name, others]) => [name, findFieldValue(values, name, others)]))
  const compared = assignRoles(
    fields.filter(({ name }) => aliases.has(name)),
    samples.map((records) => records.map(unify)),
  )
  for (const field of compared) {
    field.aliases = aliases.get(field.name)!
    if (field.role === 'detail' || field.role === 'category')
      field.place = findPlace([field.name, ...field.aliases])
  }
  return compared
}
