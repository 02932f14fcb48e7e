import { anyOf, perLocale, plain } from './plain.ts'
import { agreed, Unreadable } from './unreadable.ts'

/** From each word for a half of the day, in lower case, to the hours that it adds. */
export const dayPeriodsOf = perLocale((locale) => {
  const periods = new Map<string, number>()
  for (const word of 'am a.m a.m. 上午 早上 凌晨 午前 오전 sáng'.split(' ')) periods.set(word, 0)
  for (const word of 'pm p.m p.m. noon 中午 下午 晚上 傍晚 午後 오후 chiều tối'.split(' '))
    periods.set(word, 12)
  const format = new Intl.DateTimeFormat(locale, { hour: 'numeric', hour12: true, timeZone: 'UTC' })
  for (const hours of [0, 12]) {
    const word = format.formatToParts((hours + 3) * 3_600_000).find(({ type }) => type === 'dayPeriod')
    if (word) periods.set(plain(word.value).toLowerCase(), hours)
  }
  for (const word of ['in the afternoon', 'in the evening']) periods.set(word, 12)
  return periods.set('midnight', 0).set('a', 0).set('p', 12)
})

export interface Clock {
  hour?: string
  minute?: string
  second?: string
  fraction?: string
  period?: string
}

/** Chinese evening runs up to midnight, and its noon starts at eleven. */
function hourOfDay(hours: number, added: number, period?: string): number {
  if (period === '晚上' && hours === 12) return 24
  return period === '中午' && hours === 11 ? 11 : (hours % 12) + added
}

/** Milliseconds since midnight. */
export function clockTime(
  { hour, minute, second, fraction, period }: Clock,
  locale?: string,
): number | Unreadable {
  const [hours = 0, minutes = 0, seconds = 0] = [hour, minute, second].map((digits) => Number(digits ?? 0))
  const added = period === undefined ? undefined : dayPeriodsOf(locale).get(period)
  const fullHours = added === undefined ? hours : hourOfDay(hours, added, period)
  const time =
    ((fullHours * 60 + minutes) * 60 + seconds) * 1000 + Number((fraction ?? '').padEnd(3, '0').slice(0, 3))
  const exists =
    hours <= 24 && minutes < 60 && seconds < 60 && time <= 86_400_000 && !(added === 0 && hours > 12)
  return exists ? time : new Unreadable('is not a time of day')
}

const clockPattern = perLocale((locale) => {
  const words = [...dayPeriodsOf(locale).keys()]
  // Only scripts without capitals put the word first; in `am 4:30` it is German for "on".
  const leading = anyOf(words.filter((word) => word === word.toUpperCase()))
  const trailing = anyOf(words.filter((word) => word.length > 1))
  return new RegExp(
    String.raw`(?:(?<before>${leading}) ?)?(?<![\d:.$€£])(?<hour>\d\d?)` +
      String.raw`(?:(?<mark>[:.]| ?(?:h|[时時点點시]|giờ) ?)(?:(?<minute>\d\d|\d(?=[分분]))[分분]?` +
      String.raw`(?:(?::|(?<=[分분]) ?)(?<second>\d\d)(?:[.,](?<fraction>\d+))?秒?)?)?)?(?!\d)` +
      String.raw`(?:(?<after> ?(?:${trailing})|[ap]| [ap]$)(?!\p{L})|(?<suffix> ?uhr))?`,
    'gu',
  )
})

const offset = String.raw`(?:utc|gmt) ?[-+]\d\d?(?::?\d\d)?|\+\d\d(?::?\d\d)?|-\d{4}`
const zoneAfter = new RegExp(String.raw`^ ?\(?(${offset}|z|utc?|msk|mes?z|[a-z]{1,4}t)(?![\p{L}\d])`, 'u')
/** Elsewhere than in a machine's timestamp, `10:00-12:00` is a range. */
const negativeOffset = /^ ?(-\d\d(?::\d\d)?)$/

export interface FoundTime {
  /** Milliseconds since midnight; undefined where the text has no time. */
  time?: number | Unreadable
  zone?: string
}

/** Finds the one time of day in a text in lower case. */
export function findTime(text: string, locale?: string): FoundTime {
  const times: (number | Unreadable)[] = []
  let zone: string | undefined
  let end = 0
  for (const { 0: found, index, groups = {} } of text.matchAll(clockPattern(locale))) {
    const { before, after, suffix, mark, minute, second } = groups
    const period = before ?? after?.trim()
    const isWorded =
      mark !== undefined && !/[:.]/.test(mark) && !/^\p{L}/u.test(text.slice(index + found.length))
    const isMarked = minute !== undefined && (mark !== '.' || !/[\d\p{L}]{2}/u.test(text.replace(found, '')))
    if (index < end || !(period || suffix || isWorded || isMarked)) continue
    const endsRange = /(?<![\d:])\d\d? ?[-–] ?$/.test(text.slice(0, index))
    times.push(endsRange ? new Unreadable('is a range of hours') : clockTime({ ...groups, period }, locale))
    const rest = text.slice(index + found.length)
    const isStamp = second !== undefined || text[index - 1] === 't'
    const written = zoneAfter.exec(rest) ?? (isStamp ? negativeOffset.exec(rest) : null)
    zone = written?.[1]
    end = index + found.length + (written?.[0].length ?? 0)
  }
  return times.length ? { time: agreed(times, 'time'), zone } : {}
}

export function isoTime(time: number): string {
  return new Date(time).toISOString().slice(11, 19)
}
