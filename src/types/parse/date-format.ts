import { expandYear, toIsoDate } from './date.ts'
import { ParseFailure } from './failure.ts'
import { getMonthNames } from './months.ts'
import { alternation, normalizeCharacters } from './text.ts'
import { getDayPeriods, toTimeOfDay } from './time.ts'
import { DATE_MARK, TIME_MARK } from './time-context.ts'

/** The date, time and zone that were found in a text. */
export interface DateTimeParts {
  date: string | ParseFailure
  /** Milliseconds since midnight. */
  time?: number | ParseFailure
  zone?: string
  /** The text in lower case, with marks in place of its date and time. */
  rest: string
}

/** The letters are those of Unicode date patterns; `YYYY` and `DD` are taken as people mean them. */
function tokenPattern(token: string, isPacked: boolean, locale?: string): string {
  const digits = isPacked && token.length === 2 ? String.raw`\d\d` : String.raw`\d\d?`
  if (/^(?:yy|YY)$/.test(token)) return String.raw`(?<year>\d\d)`
  if (/^[yY]/.test(token)) return String.raw`(?<year>\d{4})`
  if (/^[ML]{3}/.test(token)) return String.raw`(?<monthName>${getMonthNames(locale).pattern})\.?`
  if (/^(?:E|ddd)/.test(token)) return String.raw`\D+?`
  if (/^S/.test(token)) return String.raw`(?<fraction>\d+)`
  if (/^[aA]/.test(token)) return `(?<period>${alternation(getDayPeriods(locale).keys())})`
  if (/^[XxZz]/.test(token)) return String.raw`(?<zone>[a-z]*(?:[-+]\d\d?(?::?\d\d)?)?)`
  const unit = { M: 'month', L: 'month', d: 'day', D: 'day', H: 'hour', h: 'hour', m: 'minute', s: 'second' }[
    token.charAt(0)
  ]
  if (!unit) throw new Error(`"${token}" means nothing in a date format; put literal text in single quotes`)
  return `(?<${unit}>${digits})`
}

function formatPattern(format: string, locale?: string): string {
  const isPacked = /([yMdHhms])(?!\1)[yMdHhms]/i.test(format.replace(/'[^']*'/g, ' '))
  return normalizeCharacters(format).replace(
    /'([^']*)'|([a-zA-Z])\2*|\s+|./gu,
    (token, quoted?: string, letter?: string) => {
      if (letter) return tokenPattern(token, isPacked, locale)
      return token.trim()
        ? alternation([(quoted === '' ? "'" : (quoted ?? token)).toLowerCase()])
        : String.raw`\s*`
    },
  )
}

/** Throws when the format cannot give a value of the type. */
export function compileDateFormat(
  format: string,
  type: 'date' | 'datetime' | 'time',
  locale?: string,
): (text: string) => DateTimeParts | ParseFailure {
  const source = formatPattern(format, locale)
  const units = [...source.matchAll(/\(\?<(\w+?)(?:Name)?>/g)].map((match) => match[1])
  const hint = 'M is the month and m the minute'
  const repeated = units.find((unit, index) => units.indexOf(unit) < index)
  if (repeated) throw new Error(`the format has the ${repeated} twice (${hint})`)
  const missing = (type === 'time' ? ['hour'] : ['year', 'month', 'day']).find(
    (unit) => !units.includes(unit),
  )
  if (missing) throw new Error(`the format has no ${missing}${missing === 'month' ? ` (${hint})` : ''}`)

  // A time or a half of the day that the format leaves out must not be dropped in silence.
  const tail = type === 'date' ? '' : String.raw`(?![\s,t]*(?::?\d|[ap]\.?m\b))`
  const pattern = new RegExp(String.raw`(?<!\d)${source}(?!\d)${tail}`, 'u')
  return (text) => {
    const lower = text.toLowerCase()
    const parts = pattern.exec(lower)?.groups
    if (!parts) return new ParseFailure(`does not fit the format ${format}`)
    const month = parts.monthName ? getMonthNames(locale).numbers.get(parts.monthName) : parts.month
    return {
      date: toIsoDate(expandYear(parts.year ?? ''), Number(month), Number(parts.day), locale),
      time: parts.hour === undefined ? undefined : toTimeOfDay(parts, locale),
      zone: parts.zone,
      rest: lower.replace(pattern, DATE_MARK + TIME_MARK),
    }
  }
}
