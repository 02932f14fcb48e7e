import { errorFromIssues } from '../errors.ts'
import { isObject } from '../template/path.ts'
import { booleanOperand } from '../types/builtin/boolean.ts'
import { dateOperand } from '../types/builtin/date.ts'
import { numberOperand } from '../types/builtin/number.ts'
import type { Operand } from '../types/descriptor.ts'
import type { ScalarValue } from '../types/value.ts'

// Queries arrive from JSON and from query strings, where every value is text.

export function rejectQuery(path: string, message: string): never {
  throw errorFromIssues('query_invalid', [{ path, message }])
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

export function readOperand({ expected, parse }: Operand, value: unknown, path: string): ScalarValue {
  const parsed = parse(value) ?? rejectQuery(path, `must be ${expected}, not ${describeValue(value)}`)
  return typeof parsed === 'string' ? readText(parsed, path) : parsed
}

export function readBetween(value: unknown, path: string, min: number, max: number): number {
  const number = readOperand(numberOperand, value, path) as number
  if (number < min || number > max) rejectQuery(path, `must be from ${min} to ${max}, not ${number}`)
  return number
}

export function readInteger(value: unknown, path: string, min: number, max: number): number {
  const number = readBetween(value, path, min, max)
  return Number.isInteger(number) ? number : rejectQuery(path, `must be a whole number, not ${number}`)
}

export function readBoolean(value: unknown, path: string): boolean {
  return readOperand(booleanOperand, value, path) as boolean
}

export function readDate(value: unknown, path: string): string {
  return readOperand(dateOperand, value, path) as string
}

/** A query string gives a long list as an object with the keys 0, 1, 2 and so on. */
export function asList(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value
  const isNumbered = isObject(value) && Object.keys(value).every((key) => /^\d+$/.test(key))
  return isNumbered ? Object.values(value) : undefined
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
