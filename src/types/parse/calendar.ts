// Tells a date of another calendar from a Gregorian one, which it may look just like.
import { ParseFailure } from './failure.ts'

/** The present centuries of the Hijri and Persian, the Buddhist, and the Hebrew calendars. */
const OTHER_YEARS = [
  [1300, 1499],
  [2400, 2699],
  [5600, 5899],
] as const
/** Nepal's Vikram Samvat runs 57 years ahead. */
const MIN_NEPALI_YEAR = 2050
const OTHER_ERA =
  /令和|平成|昭和|大正|民[國国]|[农農阴陰旧舊][历曆暦]|음력|âm lịch|هـ|ه\.ش|\0 ?(?:bce?|b\.c\.|a\.?h\.?|b\.?s\.?|e\.c\.|v\. ?chr|av\. j|a\. ?c\.|до н)(?!\p{L})|\b(?:lunar|julian) calendar|\((?:lunar|julian|o\.s\.)\)/u

export const OTHER_CALENDAR = new ParseFailure('may not be in the Gregorian calendar')

/** `rest` is the text without its date. A month's name shows that an early year is Gregorian. */
export function mayBeOtherCalendar(date: string, rest: string, isNamed: boolean, locale = ''): boolean {
  const year = Number(date.slice(0, 4))
  return (
    OTHER_YEARS.some(([first, last]) => year >= first && year <= last && !(isNamed && year < 2000)) ||
    (year >= MIN_NEPALI_YEAR && /^ne\b|-NP\b/.test(locale)) ||
    OTHER_ERA.test(rest)
  )
}
