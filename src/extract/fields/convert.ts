import type { FieldType, Rule } from '../../template/format/field.ts'
import type { Template } from '../../template/format/template.ts'
import { storable } from '../detach.ts'
import type { Place } from '../faults.ts'
import { isGarbled } from '../garbled.ts'
import { withQueryIn } from '../links/resolve.ts'
import type { OpenPage } from '../open-page.ts'
import { DIGIT_BREAK } from '../text/digits.ts'
import { EMAIL_NOTICE } from '../text/protected-email.ts'
import type { Single } from '../types.ts'
import {
  compileSpellingCheck,
  compileValueReader,
  divide,
  Unreadable,
  type ValueReader,
} from '../values/index.ts'
import { compilePointReader } from './decimal-point.ts'
import { holdsFalseNumber } from './false-numbers.ts'
import { readMachineMoment } from './machine-moment.ts'
import { MachineValue, type Raw } from './machine-value.ts'
import { isNumeric } from './read-part.ts'
import type { LookUp } from './source.ts'
import { checkSpelling } from './spellings.ts'

export type Conventions = Pick<Template, 'locale' | 'timezone'>

/** Gives a raw value its type. Null is an absent value. */
export type Convert = (raw: Raw, open: OpenPage, lookUp: LookUp) => Single | null | Unreadable

const GARBLED = new Unreadable(
  'holds characters that were decoded wrongly; set `fetch.charset` to the encoding of the site',
)
const BROKEN = new Unreadable('holds digits that the markup sets apart; select one part, or use `omit`')
const PROTECTED = new Unreadable(
  "is a CDN's notice in place of an email address; select the element that shows it",
)

function checkLocale(locale: string): string {
  if (Intl.NumberFormat.supportedLocalesOf(locale).length > 0) return locale
  throw new Error('It is not a known locale; write it like en-US, de or zh-CN')
}

export function compileConversion(
  rule: Rule,
  type: FieldType,
  conventions: Conventions,
  place: Place,
): Convert {
  const { timezone } = conventions
  const locale = place.compile(rule, 'locale', checkLocale) ?? conventions.locale
  const readerWith = (format?: string): ValueReader => compileValueReader({ type, locale, timezone, format })
  const readValue = place.compile(rule, 'format', readerWith) ?? readerWith()
  const numeric = isNumeric(type)
  const isDerived = (rule.from ?? rule.join) !== undefined
  const { divideBy } = rule
  const readPoint = numeric ? compilePointReader(rule, type, locale) : undefined
  const spelling = compileSpellingCheck({ type, locale, format: rule.format })
  let readStandard: ValueReader | undefined

  return (given, open, lookUp) => {
    if (given instanceof MachineValue && (type === 'date' || type === 'time' || type === 'datetime')) {
      readStandard ??= compileValueReader({ type, timezone })
      return readMachineMoment(given, type, readStandard, readValue)
    }
    const raw = readPoint?.(given, open) ?? (given instanceof MachineValue ? given.text : given)
    if (raw instanceof Unreadable) return raw
    if (typeof raw === 'string' && raw.includes('[email') && EMAIL_NOTICE.test(raw)) return PROTECTED
    if (typeof raw === 'string' && isGarbled(raw, open)) return GARBLED
    if (typeof raw === 'string' && numeric && raw.includes(DIGIT_BREAK)) return BROKEN
    if (typeof raw === 'string' && numeric && isDerived && holdsFalseNumber(raw, open)) return BROKEN
    const read =
      type === 'url'
        ? readValue(withQueryIn(open.page.encoding, String(raw)), open.base)
        : readValue(raw, open.page.url)
    const value =
      spelling && typeof given === 'string' && raw === given
        ? checkSpelling(spelling, given, read, open)
        : read
    if (typeof value === 'string') return storable(value)
    if (divideBy === undefined || typeof value !== 'number') return value
    const divisor = lookUp(divideBy)
    if (typeof divisor === 'number' && divisor !== 0) return divide(value, divisor)
    return new Unreadable(`cannot be divided, as ${divideBy} is ${divisor}`)
  }
}
