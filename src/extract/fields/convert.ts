import { FORMULA_ERROR } from '../../document/sheet/cell-types.ts'
import { toStorableString } from '../../document/strings.ts'
import { DIGIT_BREAK } from '../../document/text/digits.ts'
import { EMAIL_NOTICE } from '../../document/text/protected-email.ts'
import type { FieldType, Rule } from '../../template/format/field.ts'
import type { Template } from '../../template/format/template.ts'
import { isCurrencyCode } from '../../types/builtin/currency.ts'
import {
  compileLocaleCheck,
  compileValueParser,
  fieldTypes,
  ParseFailure,
  type ValueParser,
} from '../../types/index.ts'
import { showsOtherCurrency } from '../../types/parse/currency.ts'
import type { IssueCollector } from '../issue-collector.ts'
import { encodeQuery } from '../links/resolve.ts'
import type { OpenPage } from '../open-page.ts'
import type { SingleValue } from '../types.ts'
import { compileRangeCheck, compileScaling } from './arithmetic.ts'
import { compileDecimalPointReader } from './decimal-point.ts'
import { checkAgainstLocale } from './locale-evidence.ts'
import { readMachineDateTime } from './machine-date-time.ts'
import { MachineValue, type RawValue } from './machine-value.ts'
import { hasMergedNumeral } from './merged-numerals.ts'
import { isMojibake } from './mojibake.ts'
import type { LookUp } from './source.ts'

export type LocaleSettings = Pick<Template, 'locale' | 'timezone'>

/** Gives a raw value its type. Null is an absent value. */
export type Convert = (raw: RawValue, open: OpenPage, lookUp: LookUp) => SingleValue | null | ParseFailure

const MOJIBAKE = new ParseFailure(
  'holds characters that were decoded wrongly; set `fetch.charset` to the encoding of the site',
)
const SPLIT_DIGITS = new ParseFailure(
  'holds digits that the markup sets apart; select one part, or use `omit`',
)
const PROTECTED_EMAIL = new ParseFailure(
  "is a CDN's notice in place of an email address; select the element that shows it",
)

const NO_RESULT = new ParseFailure('stands for a formula that has no result')

function checkLocale(locale: string): string {
  if (Intl.NumberFormat.supportedLocalesOf(locale).length > 0) return locale
  throw new Error('It is not a known locale; write it like en-US, de or zh-CN')
}

function compileParsing(
  rule: Rule,
  type: FieldType,
  settings: LocaleSettings,
  issues: IssueCollector,
): Convert {
  const { timezone } = settings
  const locale = issues.compile(rule, 'locale', checkLocale) ?? settings.locale
  const readerWith = (format?: string): ValueParser => compileValueParser({ type, locale, timezone, format })
  const readValue = issues.compile(rule, 'format', readerWith) ?? readerWith()
  const numeric = fieldTypes[type].isNumeric
  const isDerived = (rule.from ?? rule.join) !== undefined

  const readPoint = numeric ? compileDecimalPointReader(rule, type, locale) : undefined
  const spelling = compileLocaleCheck({ type, locale, format: rule.format })
  let readStandard: ValueParser | undefined

  return (given, open) => {
    if (given instanceof MachineValue && fieldTypes[type].isTemporal) {
      readStandard ??= compileValueParser({ type, timezone })
      return readMachineDateTime(given, fieldTypes[type], readStandard, readValue)
    }
    const raw = readPoint?.(given, open) ?? (given instanceof MachineValue ? given.text : given)
    if (raw instanceof ParseFailure) return raw
    if (typeof raw === 'string' && raw.includes('[email') && EMAIL_NOTICE.test(raw)) return PROTECTED_EMAIL
    if (typeof raw === 'string' && isMojibake(raw, open)) return MOJIBAKE
    if (typeof raw === 'string' && numeric && raw.includes(DIGIT_BREAK)) return SPLIT_DIGITS
    if (typeof raw === 'string' && numeric && isDerived && hasMergedNumeral(raw, open)) return SPLIT_DIGITS
    if (typeof raw === 'string' && raw[0] === '#' && FORMULA_ERROR.test(raw)) return NO_RESULT
    const read = fieldTypes[type].isUrl
      ? readValue(encodeQuery(open.page.encoding, String(raw)), open.baseUrl)
      : readValue(raw, open.page.url)
    const value =
      spelling && typeof given === 'string' && raw === given
        ? checkAgainstLocale(issues.path, spelling, given, read, open)
        : read
    return typeof value === 'string' ? toStorableString(value) : value
  }
}

/** Parses a raw value, does the rule's arithmetic, and checks the result against `min` and `max`. */
export function compileConversion(
  rule: Rule,
  type: FieldType,
  settings: LocaleSettings,
  issues: IssueCollector,
): Convert {
  const applyScaling = compileScaling(rule)
  const checkRange = compileRangeCheck(rule, type, settings.timezone)
  // An integer may be written with decimals before it is scaled, as 1.5 is in a column of thousands.
  const parse = compileParsing(
    rule,
    applyScaling && fieldTypes[type].isInteger ? 'number' : type,
    settings,
    issues,
  )
  const code = rule.currency !== undefined && isCurrencyCode(rule.currency) ? rule.currency : undefined
  if (!applyScaling && !checkRange && !code) return parse
  const parseResult = compileValueParser({ type })
  return (raw, open, lookUp) => {
    let value = parse(raw, open, lookUp)
    if (code && typeof value === 'number' && typeof raw === 'string' && showsOtherCurrency(raw, code))
      return new ParseFailure(`is not in ${code}, which is the field's \`currency\``)
    if (applyScaling && typeof value === 'number') {
      const scaled = applyScaling(value, lookUp)
      value = scaled instanceof ParseFailure ? scaled : parseResult(scaled, '')
    }
    return value === null || value instanceof ParseFailure ? value : (checkRange?.(value) ?? value)
  }
}
