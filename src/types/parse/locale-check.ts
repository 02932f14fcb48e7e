// `1,5` shows which decimal mark a site uses, while `1,500` can only be read by trusting the locale. If the first kind
// contradicts the locale, the second kind must not be trusted. Dates are the same with their day and month.
import { WRONG_DATE_ORDER } from './date.ts'
import { ParseFailure } from './failure.ts'
import { getDecimalMark } from './numeral.ts'
import { normalizeCharacters } from './text.ts'

export interface LocaleCheck {
  /** `contrary` shows that the site does not write as the locale says; `ambiguous` is right only if it does. */
  classify(text: string, value: unknown): 'contrary' | 'ambiguous' | undefined
  /** Stands for an ambiguous value beside a contrary one. */
  failure: ParseFailure
}

export const AMBIGUOUS_NUMBER = /(?<!\d[.,' ]?)[1-9]\d{0,2}[.,]\d{3}(?!\d|[.,][-–\d])/
/** By the locale's decimal mark: decimals after the other mark, or that mark twice. */
const CONTRARY_NUMBER = {
  '.': /\d,(?:\d\d?|\d{4,})(?!\d|[.,]\d)|\.\d{3}[.,]\d|(?<![\d.,])0,\d/,
  ',': /\d\.(?:\d\d?|\d{4,})(?!\d|[.,]\d)|,\d{3}[.,]\d|(?<![\d.,])0\.\d/,
}
const AMBIGUOUS_DATE = /(?<![\d./-])0?([1-9]|1[0-2]) ?([-/.]) ?(?!0?\1 ?\2)(?:0?[1-9]|1[0-2]) ?\2 ?\d\d/

export function compileDateCheck(_locale: string, format?: string): LocaleCheck | undefined {
  if (format) return undefined
  return {
    classify(text, value) {
      if (value === WRONG_DATE_ORDER) return 'contrary'
      return typeof value === 'string' && AMBIGUOUS_DATE.test(normalizeCharacters(text))
        ? 'ambiguous'
        : undefined
    },
    failure: new ParseFailure(
      'may have the day or the month first, and another date of this field contradicts the locale; set `locale` or `format`',
    ),
  }
}

/** Whether a text has the other decimal mark than the one given. */
export function contradictsMark(text: string, mark: '.' | ','): boolean {
  return CONTRARY_NUMBER[mark].test(text)
}

export function compileNumberCheck(locale: string): LocaleCheck {
  const mark = getDecimalMark(locale) === ',' ? ',' : '.'
  return {
    classify(text, value) {
      if (typeof value !== 'number') return undefined
      if (contradictsMark(text, mark)) return 'contrary'
      return AMBIGUOUS_NUMBER.test(text) ? 'ambiguous' : undefined
    },
    failure: new ParseFailure(
      'has two readings, and another number of this field has a decimal mark that contradicts the locale; set `locale`',
    ),
  }
}
