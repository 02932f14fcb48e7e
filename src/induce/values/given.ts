import type { Scalar } from '../../template/format/common.ts'
import type { FieldType } from '../../template/format/field.ts'
import { ParseFailure } from '../../types/parse/failure.ts'
import { compileValueParser, fieldTypes, type ParseOptions } from '../../types/registry.ts'
import { type ExpectedValue, expectText, expectValue } from './expected.ts'

const TYPED_FORMS: [FieldType, RegExp][] = [
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['datetime', /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/],
  ['time', /^\d\d?:\d\d(?::\d\d)?$/],
  ['number', /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/],
  ['currency', /^[A-Z]{3}$/],
  ['url', /^https?:\/\/\S+$/i],
  ['boolean', /^(?:true|false)$/],
]
/** Dates that no locale reads by itself. */
const ODD_FORMATS = ['MMM-dd-yy', 'yy-MM-dd', 'yy/MM/dd', 'yyyyMMdd']

function guessType(given: Scalar): FieldType | undefined {
  if (typeof given === 'number') return 'number'
  return TYPED_FORMS.find(([, form]) => form.test(String(given)))?.[0]
}

/** The page's own locale first, then those that read an ambiguous spelling the other way. */
function listSpellings(type: FieldType, locale: string): ParseOptions[] {
  const { isFloat, hasDate, hasTime } = fieldTypes[type]
  const others = isFloat ? ['en', 'de'] : hasDate ? ['en-US', 'en-GB'] : []
  return [
    ...[...new Set([locale, ...others])].map((each) => ({ type, locale: each })),
    ...(hasDate && !hasTime ? ODD_FORMATS.map((format) => ({ type, locale, format })) : []),
  ]
}

export function expectTyped(given: Scalar, locale: string, base: string): ExpectedValue | undefined {
  const type = guessType(given)
  const value = type ? compileValueParser({ type, locale: 'en' })(given, base) : null
  if (!type || value === null || value instanceof ParseFailure) return undefined
  return { ...expectValue(value, listSpellings(type, locale), base), given }
}

/** Text is looked for as it was typed. A JSON number or boolean has no spelling of its own. */
export function expectGiven(given: Scalar, locale: string, base: string): ExpectedValue {
  return (typeof given !== 'string' && expectTyped(given, locale, base)) || expectText(given)
}

export function expectTypedOrGiven(given: Scalar, locale: string, base: string): ExpectedValue {
  return expectTyped(given, locale, base) ?? expectText(given)
}
