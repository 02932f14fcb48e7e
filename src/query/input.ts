import { errorFromIssues } from '../errors.ts'

// Queries arrive from JSON and from query strings, where every value is text.

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i

export function rejectQuery(path: string, message: string): never {
  throw errorFromIssues('query_invalid', [{ path, message }])
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** A value as a message shows it: briefly, whatever its size. */
export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return 'a list'
  if (isObject(value)) return 'an object'
  if (typeof value !== 'string') return String(value)
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value)
}

export function readText(value: unknown, path: string): string {
  if (typeof value === 'object' || value === undefined)
    rejectQuery(path, `must be text, not ${describeValue(value)}`)
  const text = String(value)
  if (text.includes('\0')) rejectQuery(path, 'cannot hold a NUL character')
  return text.toWellFormed()
}

export function readNumber(value: unknown, path: string): number {
  const number = typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : value
  if (typeof number === 'number' && Number.isFinite(number)) return number
  return rejectQuery(path, `must be a number such as 1234.5, not ${describeValue(value)}`)
}

export function readBetween(value: unknown, path: string, min: number, max: number): number {
  const number = readNumber(value, path)
  if (number < min || number > max) rejectQuery(path, `must be from ${min} to ${max}, not ${number}`)
  return number
}

export function readInteger(value: unknown, path: string, min: number, max: number): number {
  const number = readBetween(value, path, min, max)
  return Number.isInteger(number) ? number : rejectQuery(path, `must be a whole number, not ${number}`)
}

export function readBoolean(value: unknown, path: string): boolean {
  const word = typeof value === 'object' ? '' : String(value).toLowerCase()
  if (word === 'true' || word === '1') return true
  if (word === 'false' || word === '0') return false
  return rejectQuery(path, `must be true or false, not ${describeValue(value)}`)
}

function isDay(text: string): boolean {
  // Date reads the 30th of February as a day in March, hence the way back.
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text)
}

export function readDate(value: unknown, path: string): string {
  if (typeof value === 'string' && isDay(value)) return value
  return rejectQuery(path, `must be a date such as 2027-03-04, not ${describeValue(value)}`)
}

export function readTime(value: unknown, path: string): string {
  const match = /^([01]?\d|2[0-3])(:[0-5]\d)(:[0-5]\d)?$/.exec(typeof value === 'string' ? value : '')
  if (!match) rejectQuery(path, `must be a time such as 14:05 or 14:05:00, not ${describeValue(value)}`)
  return `${match[1]?.padStart(2, '0')}${match[2]}${match[3] ?? ':00'}`
}

/** A date alone is its midnight, and no offset is UTC. A query string turns an offset's `+` into a space. */
export function readInstant(value: unknown, path: string): Date {
  const [, day = '', time = '00:00', offset = 'Z'] =
    /^(.{10})(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+ -]\d\d:\d\d)?)?$/.exec(
      typeof value === 'string' ? value : '',
    ) ?? []
  const instant = new Date(`${day}T${time}${offset.replace(' ', '+')}`)
  if (isDay(day) && !Number.isNaN(instant.getTime())) return instant
  return rejectQuery(
    path,
    `must be a date and time such as 2027-03-04T14:05:00Z, not ${describeValue(value)}`,
  )
}

/** Names in a list, or in one text with commas between. */
export function readNames(value: unknown, path: string, max: number): string[] {
  const names = (Array.isArray(value) ? value : [value ?? ''])
    .flatMap((item) => readText(item, path).split(','))
    .map((name) => name.trim())
    .filter(Boolean)
  if (names.length > max) rejectQuery(path, `names ${names.length} fields; the limit is ${max}`)
  return names
}
