import { mayBeOtherCalendar, OTHER_CALENDAR } from './calendar.ts'
import { monthsOf } from './months.ts'
import { namesAnotherDay } from './other-days.ts'
import { perLocale } from './plain.ts'
import { agreed, Unreadable } from './unreadable.ts'

const pad = (number: number): string => String(number).padStart(2, '0')

/** Two-digit years follow POSIX: 69 to 99 are in the 1900s. */
export function fullYear(digits: string): number {
  const year = Number(digits)
  return digits.length > 2 ? year : year + (year < 69 ? 2000 : 1900)
}

/** Without a `format`, the years 50 to 68 may be those of a birth as well as of a bond that matures. */
function readDate(year: string, month: number, day: number, locale?: string): string | Unreadable {
  const date = isoDate(fullYear(year), month, day, locale)
  return typeof date === 'string' && /^(?:5\d|6[0-8])$/.test(year)
    ? new Unreadable(`has the year ${year}, which may be of either century; set \`format\``)
    : date
}

const conventionsOf = perLocale((locale) => {
  const format = new Intl.DateTimeFormat(locale)
  const parts = format.formatToParts(0).filter(({ type }) => /^(?:year|month|day)$/.test(type))
  return { order: parts.map(({ type }) => type[0]).join(''), calendar: format.resolvedOptions().calendar }
})

export function isoDate(written: number, month: number, day: number, locale?: string): string | Unreadable {
  const calendar = written < 1700 || written > 2400 ? conventionsOf(locale).calendar : 'gregory'
  const isHijri = written > 1300 && written < 1500 && /^ar\b/.test(locale ?? '')
  if (calendar === 'persian' || isHijri) return OTHER_CALENDAR
  const year = calendar === 'buddhist' && written > 2400 ? written - 543 : written
  const exists =
    year >= 1000 &&
    month >= 1 &&
    month <= 12 &&
    day >= 1 &&
    Date.UTC(year, month - 1, day) < Date.UTC(year, month)
  return exists ? `${year}-${pad(month)}-${pad(day)}` : new Unreadable('is not a day of the calendar')
}

/** A numeric date that only another order than the locale's makes a real day. */
export const CONTRARY_ORDER = new Unreadable(
  'has its day and month in another order than the locale; set `locale` or `format`',
)

/** `04/03/2027` or `04.03.27`, in the locale's order and no other, so that one field never holds two. */
function numericDate(parts: string[], locale?: string): string | Unreadable {
  const inOrder = (order: string, read = readDate): string | Unreadable => {
    const [year = '', month, day] = [...'ymd'].map((unit) => parts[order.indexOf(unit)])
    if (year.length === 1) return new Unreadable('has no year')
    return read(year, Number(month), Number(day), locale)
  }
  const exists = (order: string): boolean =>
    typeof inOrder(order, (year, ...rest) => isoDate(fullYear(year), ...rest)) === 'string'
  if (parts[2]?.length === 2 && conventionsOf(locale).calendar !== 'gregory')
    return new Unreadable('has a short year, which may be of either calendar')
  const local = locale && conventionsOf(locale).order
  if (local && exists(local)) return inOrder(local)
  const [order, other] = ['ymd', 'dmy', 'mdy'].filter(exists)
  if (!order) return inOrder('dmy')
  const isSame = order === 'dmy' && inOrder('dmy') === inOrder('mdy')
  if (isSame || (!other && !local)) return inOrder(order)
  // A locale that puts the year first says nothing of a date that has it last.
  return local && local !== 'ymd'
    ? CONTRARY_ORDER
    : new Unreadable('has its day, month and year in an order that the locale does not give; set `format`')
}

const yearFirst = /(?<!\d)(\d{4}) ?(?:([-/.]) ?(\d\d?) ?\2|[年년] ?(\d\d?) ?[月월]) ?(\d\d?)(?!\d)/g
/** Not after a lone letter, as in the version `v1.2.27` or the Japanese era's `H31.03.04`. */
const yearLast = /(?<![\d.]|(?<![a-z])[a-z])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d|\2\d)/g
const compact = /^(\d{4})(\d\d)(\d\d)(?=$|t\d)/

const namedPatterns = perLocale((locale) => {
  const month = `(?<![a-zà-žа-я])(?<month>${monthsOf(locale).pattern})(?![a-zà-žа-я])`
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
  date: string | Unreadable
  /** The text without its date, in lower case. */
  rest: string
}

/** Finds the one date in a text. A date without a year is none. */
export function findDate(text: string, locale?: string): FoundDate {
  const dates: (string | Unreadable)[] = []
  const take = (date: string | Unreadable, kept = ''): string => {
    dates.push(date)
    return `\0${kept}`
  }
  let isNamed = false
  let rest = text
    .toLowerCase()
    .replace(compact, (_, year, month, day) => take(isoDate(+year, +month, +day, locale)))
    .replace(yearFirst, (_, year, _mark, month, hanMonth, day) =>
      take(isoDate(+year, +(month ?? hanMonth), +day, locale)),
    )
    .replace(yearLast, (_, first, _mark, second, third) => take(numericDate([first, second, third], locale)))
  if (/[^\d\0\s:.+tz-]/.test(rest))
    for (const pattern of namedPatterns(locale))
      rest = rest.replace(pattern, (found: string, ...details) => {
        const { year, month, day } = details.at(-1)
        const date = readDate(year, monthsOf(locale).numbers.get(month) as number, +day, locale)
        isNamed = true
        return take(date, / \d\d:.* /.exec(found)?.[0])
      })
  const isRange = dates.length === 1 && namesAnotherDay(rest, locale)
  const date = isRange ? new Unreadable('is a range or a list of days') : agreed(dates, 'full date')
  const isOther = typeof date === 'string' && mayBeOtherCalendar(date, rest, isNamed, locale)
  return { date: isOther ? OTHER_CALENDAR : date, rest }
}
