import { mayBeOtherCalendar, OTHER_CALENDAR } from './calendar.ts'
import { namesAnotherDay } from './date-range.ts'
import { ParseFailure, requireUnique } from './failure.ts'
import { getMonthNames } from './months.ts'
import { memoizeByLocale } from './text.ts'

const pad = (number: number): string => String(number).padStart(2, '0')

/** Two-digit years follow POSIX: 69 to 99 are in the 1900s. */
export function expandYear(digits: string): number {
  const year = Number(digits)
  return digits.length > 2 ? year : year + (year < 69 ? 2000 : 1900)
}

/** Without a `format`, the years 50 to 68 may be those of a birth as well as of a bond that matures. */
function parseDateParts(year: string, month: number, day: number, locale?: string): string | ParseFailure {
  const date = toIsoDate(expandYear(year), month, day, locale)
  return typeof date === 'string' && /^(?:5\d|6[0-8])$/.test(year)
    ? new ParseFailure(`has the year ${year}, which may be of either century; set \`format\``)
    : date
}

const getDateConventions = memoizeByLocale((locale) => {
  const format = new Intl.DateTimeFormat(locale)
  const parts = format.formatToParts(0).filter(({ type }) => /^(?:year|month|day)$/.test(type))
  return { order: parts.map(({ type }) => type[0]).join(''), calendar: format.resolvedOptions().calendar }
})

export function toIsoDate(
  written: number,
  month: number,
  day: number,
  locale?: string,
): string | ParseFailure {
  const calendar = written < 1700 || written > 2400 ? getDateConventions(locale).calendar : 'gregory'
  const isHijri = written > 1300 && written < 1500 && /^ar\b/.test(locale ?? '')
  if (calendar === 'persian' || isHijri) return OTHER_CALENDAR
  const year = calendar === 'buddhist' && written > 2400 ? written - 543 : written
  const exists =
    year >= 1000 &&
    month >= 1 &&
    month <= 12 &&
    day >= 1 &&
    Date.UTC(year, month - 1, day) < Date.UTC(year, month)
  return exists ? `${year}-${pad(month)}-${pad(day)}` : new ParseFailure('is not a day of the calendar')
}

/** A numeric date that only another order than the locale's makes a real day. */
export const WRONG_DATE_ORDER = new ParseFailure(
  'has its day and month in another order than the locale; set `locale` or `format`',
)

/** `04/03/2027` or `04.03.27`, in the locale's order and no other, so that one field never holds two. */
function parseNumericDate(parts: string[], locale?: string): string | ParseFailure {
  const inOrder = (order: string, read = parseDateParts): string | ParseFailure => {
    const [year = '', month, day] = [...'ymd'].map((unit) => parts[order.indexOf(unit)])
    if (year.length === 1) return new ParseFailure('has no year')
    return read(year, Number(month), Number(day), locale)
  }
  const exists = (order: string): boolean =>
    typeof inOrder(order, (year, ...rest) => toIsoDate(expandYear(year), ...rest)) === 'string'
  if (parts[2]?.length === 2 && getDateConventions(locale).calendar !== 'gregory')
    return new ParseFailure('has a short year, which may be of either calendar')
  const local = locale && getDateConventions(locale).order
  if (local && exists(local)) return inOrder(local)
  const [order, other] = ['ymd', 'dmy', 'mdy'].filter(exists)
  if (!order) return inOrder('dmy')
  const isSame = order === 'dmy' && inOrder('dmy') === inOrder('mdy')
  if (isSame || (!other && !local)) return inOrder(order)
  // A locale that puts the year first says nothing of a date that has it last.
  return local && local !== 'ymd'
    ? WRONG_DATE_ORDER
    : new ParseFailure('has its day, month and year in an order that the locale does not give; set `format`')
}

const YEAR_FIRST = /(?<!\d)(\d{4}) ?(?:([-/.]) ?(\d\d?) ?\2|[年년] ?(\d\d?) ?[月월]) ?(\d\d?)(?!\d)/g
/** Not after a lone letter, as in the version `v1.2.27` or the Japanese era's `H31.03.04`. */
const YEAR_LAST = /(?<![\d.]|(?<![a-z])[a-z])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d|\2\d)/g
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?=$|t\d)/

const getMonthNamePatterns = memoizeByLocale((locale) => {
  const month = `(?<![a-zà-žа-я])(?<month>${getMonthNames(locale).pattern})(?![a-zà-žа-я])`
  const day = String.raw`(?<![\d:])(?<day>\d\d?)(?![\d:])(?:st|nd|rd|th|er|º|°)?`
  const year = String.raw`(?:(?<!\d)(?=\d{4})|')(?<year>\d{4}|\d\d)(?!\d)`
  const gap = String.raw`[\s,.॰/-]{0,3}(?:(?:of|del?|d'|năm|г|m|gada|ב|พ\.ศ)[\s.]{0,2})?`
  const clock = String.raw`(?: \d\d:\d\d(?::\d\d)?(?: [a-z]{3,4})?)?`
  return [
    day + gap + month + gap + year,
    month + gap + day + clock + gap + year,
    year + gap + month + gap + day,
    String.raw`${day}(?<mark>[-/ ]?)${month}\k<mark>'?(?<year>\d\d)(?![\d:]|[.h]\d| ?[a-z])`,
  ].map((pattern) => new RegExp(pattern, 'g'))
})

export interface FoundDate {
  date: string | ParseFailure
  /** The text without its date, in lower case. */
  rest: string
}

/** Finds the one date in a text. A date without a year is none. */
export function findDate(text: string, locale?: string): FoundDate {
  const dates: (string | ParseFailure)[] = []
  const take = (date: string | ParseFailure, kept = ''): string => {
    dates.push(date)
    return `\0${kept}`
  }
  let isNamed = false
  let rest = text
    .toLowerCase()
    .replace(COMPACT, (_, year, month, day) => take(toIsoDate(+year, +month, +day, locale)))
    .replace(YEAR_FIRST, (_, year, _mark, month, hanMonth, day) =>
      take(toIsoDate(+year, +(month ?? hanMonth), +day, locale)),
    )
    .replace(YEAR_LAST, (_, first, _mark, second, third) =>
      take(parseNumericDate([first, second, third], locale)),
    )
  if (/[^\d\0\s:.+tz-]/.test(rest))
    for (const pattern of getMonthNamePatterns(locale))
      rest = rest.replace(pattern, (found: string, ...details) => {
        const { year, month, day } = details.at(-1)
        const date = parseDateParts(year, getMonthNames(locale).numbers.get(month) as number, +day, locale)
        isNamed = true
        return take(date, / \d\d:.* /.exec(found)?.[0])
      })
  const isRange = dates.length === 1 && namesAnotherDay(rest, locale)
  const date = isRange ? new ParseFailure('is a range or a list of days') : requireUnique(dates, 'full date')
  const isOther = typeof date === 'string' && mayBeOtherCalendar(date, rest, isNamed, locale)
  return { date: isOther ? OTHER_CALENDAR : date, rest }
}
