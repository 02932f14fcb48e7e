import type { SingleValue } from '../../extract/types.ts'
import type { FieldType } from '../../template/format/field.ts'
import { parseBoolean } from './boolean.ts'
import { compileCurrencyParser } from './currency.ts'
import { ParseFailure } from './failure.ts'
import { parseGeoPoint } from './geo.ts'
import { isJsonObject, unwrapObject } from './json-object.ts'
import { parseNumber } from './number.ts'
import { compileTemporalParser } from './temporal.ts'
import { normalizeCharacters } from './text.ts'

export interface ParseOptions {
  type: FieldType
  locale?: string
  timezone?: string
  format?: string
}

/** Null is an absent value. */
export type ValueParser = (
  raw: string | number | boolean,
  pageUrl: string,
) => SingleValue | null | ParseFailure

/** A longer text is prose, or a selector that caught too much. */
const maxLength = 1000
const absent = /^(?:[-–—―_.…\s]*|n\/a|n\.a\.?|null)$/i
/** Needs neither a locale nor a second look: `1.085` is left out. */
const plainNumber = /^-?\d{1,15}(?:\.(?:\d\d?|\d{4,}))?$/

export function isAbsent(text: string): boolean {
  return absent.test(text)
}

function typed(read: (text: string) => SingleValue | ParseFailure): ValueParser {
  return (raw) => {
    const text = String(raw).trim()
    if (text.length > maxLength) return new ParseFailure(`is longer than ${maxLength} characters`)
    const cleaned = normalizeCharacters(text)
    return isAbsent(cleaned) ? null : read(cleaned)
  }
}

function numberReader(isInteger: boolean, locale?: string): ValueParser {
  const read = typed((text) => parseNumber(text, locale))
  return (raw, pageUrl) => {
    const value =
      typeof raw === 'number' || plainNumber.test(raw as string) ? Number(raw) : read(raw, pageUrl)
    if (typeof value !== 'number') return value
    if (!Number.isFinite(value)) return new ParseFailure('is too large')
    // Adding zero turns -0 into 0.
    if (!isInteger || Number.isSafeInteger(value)) return value + 0
    return new ParseFailure(
      Number.isInteger(value) ? 'is too large to keep exactly; use `string`' : 'is not a whole number',
    )
  }
}

const readUrl: ValueParser = (raw, pageUrl) => {
  const text = String(raw).trim()
  if (text === '#' || (isAbsent(text) && !text.startsWith('.'))) return null
  if (/^[^/.?=]* [^/.?=]*$/.test(text)) return new ParseFailure('is words, not an address')
  if (/^www\.[\w-]+\.\w/i.test(text))
    return new ParseFailure("lacks a scheme; read it as a string, and add one with `join: 'https://{field}'`")
  const url = URL.parse(text, pageUrl) ?? URL.parse(text)
  return url?.protocol === 'https:' || url?.protocol === 'http:'
    ? url.href
    : new ParseFailure('is not an http or https address')
}

/** An object's JSON text is neither a number nor a URL, though it may hold one. */
function unwrapping(read: ValueParser, named?: string[]): ValueParser {
  return (raw, pageUrl) => {
    const member = typeof raw === 'string' && isJsonObject(raw) ? unwrapObject(raw, named) : raw
    return member instanceof ParseFailure ? member : read(member, pageUrl)
  }
}

/** Throws when `format` cannot give a value of the type. */
export function compileValueParser({ type, ...options }: ParseOptions): ValueParser {
  switch (type) {
    case 'string':
      return (raw) => (raw === '' ? null : String(raw))
    case 'integer':
    case 'number':
      return unwrapping(numberReader(type === 'integer', options.locale))
    case 'boolean':
      return typed(parseBoolean)
    case 'currency':
      return typed(compileCurrencyParser(options.locale))
    case 'url':
      return unwrapping(readUrl, ['contentUrl', 'url', 'href', 'src', '@id'])
    case 'geo':
      return typed(parseGeoPoint)
    default:
      return typed(compileTemporalParser(type, options))
  }
}
