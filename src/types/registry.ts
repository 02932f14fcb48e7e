import { boolean } from './builtin/boolean.ts'
import { currency } from './builtin/currency.ts'
import { date } from './builtin/date.ts'
import { datetime } from './builtin/datetime.ts'
import { geo } from './builtin/geo.ts'
import { integer } from './builtin/integer.ts'
import { number } from './builtin/number.ts'
import { string } from './builtin/string.ts'
import { time } from './builtin/time.ts'
import { url } from './builtin/url.ts'
import type { LocaleCheck } from './parse/locale-check.ts'
import type { ParserSettings, ValueParser } from './parse/parser.ts'

/** Every field type, by the name that templates give it. */
export const fieldTypes = { string, integer, number, boolean, date, datetime, time, currency, url, geo }

export type FieldType = keyof typeof fieldTypes

/** The type of a field that states none. */
export const DEFAULT_TYPE = 'string' satisfies FieldType

export interface ParseOptions extends ParserSettings {
  type: FieldType
}

/** Throws when `format` cannot give a value of the type. */
export function compileValueParser({ type, ...settings }: ParseOptions): ValueParser {
  return fieldTypes[type].compileParser(settings)
}

export function compileLocaleCheck({ type, locale, format }: ParseOptions): LocaleCheck | undefined {
  return locale ? fieldTypes[type].compileLocaleCheck?.(locale, format) : undefined
}
