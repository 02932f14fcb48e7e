import { ParseFailure, requireUnique } from './failure.ts'
import { alternation, memoizeByLocale, normalizeCharacters } from './text.ts'
import { TIME_MARK } from './time-context.ts'

/** A word for a part of the day. */
interface DayPeriod {
  /** The first of the twelve hours that it may mean. */
  start: number
  /** Whether it may stand before the hour. In `am 4:30` it is German for "on". */
  leads?: boolean
  /** Such as "night". A single word of this kind does not make a number a time, as it may be counted. */
  isLoose?: boolean
}

const HOURS = Array.from({ length: 24 }, (_, hour) => hour)
/** By their first hour. Chinese noon starts at eleven, and its evening runs up to midnight. */
const COMMON_PERIODS = {
  0: 'am a.m a.m. a midnight 上午 早上 凌晨 午前 오전 sáng',
  11: '中午',
  12: 'pm p.m p.m. p noon 下午 傍晚 午後 오후 chiều tối',
  13: '晚上',
}

/** What people write before or after an hour and Intl does not, by language and by first hour. */
const OTHER_PERIODS: Record<string, Record<number, string>> = {
  ar: {
    0: 'صباحاً|صباحًا|صباحا|فجراً|فجرًا|فجرا',
    11: 'ظهراً|ظهرًا|ظهرا|بعد الظهر',
    12: 'مساءً|مساءاً|مساءا|مساء|عصراً|عصرًا|عصرا',
    18: 'ليلاً|ليلًا|ليلا',
  },
  bn: { 0: 'সকাল|ভোর', 11: 'দুপুর', 12: 'বিকাল|বিকেল|সন্ধ্যা', 18: 'রাত' },
  de: { 0: 'morgens|vormittags', 12: 'nachmittags|abends' },
  el: { 0: 'πμ|π.μ', 12: 'μμ|μ.μ' },
  fa: { 0: 'ق.ظ|قبل از ظهر|صبح|بامداد', 11: 'ظهر', 12: 'ب.ظ|بعد از ظهر|بعدازظهر|بعد ازظهر' },
  he: { 0: 'לפנה"צ|לפנה״צ', 12: 'אחה"צ|אחה״צ|אחר הצהריים|אחרי הצהריים' },
  ms: { 12: 'ptg', 18: 'mlm' },
  nl: { 0: "'s ochtends|'s morgens", 11: "'s middags", 12: "'s avonds" },
  th: { 0: 'เช้า|ก่อนเที่ยง', 12: 'บ่าย|เย็น|ค่ำ|หลังเที่ยง' },
  ur: { 0: 'صبح', 11: 'دوپہر', 12: 'سہ پہر|شام', 18: 'رات' },
}

function listOtherPeriods(locale: string): [string, DayPeriod][] {
  return Object.entries(OTHER_PERIODS[new Intl.Locale(locale).language] ?? {}).flatMap(([start, words]) =>
    words
      .split('|')
      .map((word): [string, DayPeriod] => [
        word,
        { start: Number(start), leads: true, isLoose: start === '18' },
      ]),
  )
}

/** Each word that Intl writes beside an hour, as am and pm or loosely. */
function listIntlPeriods(locale: string, isLoose: boolean): [string, DayPeriod][] {
  const dayPeriod = isLoose ? 'long' : undefined
  const format = new Intl.DateTimeFormat(locale, {
    hour: 'numeric',
    hour12: true,
    dayPeriod,
    timeZone: 'UTC',
  })
  const written = HOURS.map((hour) => format.formatToParts((hour + 0.5) * 3_600_000))
  const words = written.map((parts) => parts.find(({ type }) => type === 'dayPeriod')?.value ?? '')
  const leads = written[0]?.[0]?.type === 'dayPeriod'
  return HOURS.filter((hour) => words[hour] && words[hour] !== words.at(hour - 1)).map((first) => {
    const count = Math.min(12, words.filter((word) => word === words[first]).length)
    // People stretch such words, so the twelve hours lie evenly around those covered. A morning has all before noon.
    const start = first + count <= 12 ? 0 : (first - Math.floor((12 - count) / 2) + 24) % 24
    return [normalizeCharacters(words[first] as string).toLowerCase(), { start, leads, isLoose }]
  })
}

/** By their words in lower case. */
export const getDayPeriods = memoizeByLocale((locale) => {
  const periods = new Map([
    ...listIntlPeriods('en', true),
    ...listIntlPeriods(locale, true),
    ...listIntlPeriods(locale, false),
    ...listOtherPeriods(locale),
  ])
  const leadingLetters = locale.startsWith('de') ? /^(?:pm|[ap]\.m\.?)$/ : /^[ap]\.?m\.?$/
  for (const [start, words] of Object.entries(COMMON_PERIODS))
    for (const word of words.split(' '))
      periods.set(word, {
        start: Number(start),
        leads: word === word.toUpperCase() || leadingLetters.test(word),
      })
  return periods.set('晚', { start: 13, leads: true, isLoose: true })
})

export interface ClockParts {
  hour?: string
  minute?: string
  second?: string
  fraction?: string
  period?: string
}

function hourOfDay(hours: number, period: DayPeriod | undefined): number {
  if (!period || hours > 12) return hours
  const hour = period.start + ((hours + 24 - period.start) % 12)
  return period.isLoose ? hour % 24 : hour
}

/** Milliseconds since midnight. */
export function toTimeOfDay(
  { hour, minute, second, fraction, period }: ClockParts,
  locale?: string,
): number | ParseFailure {
  const [hours = 0, minutes = 0, seconds = 0] = [hour, minute, second].map((digits) => Number(digits ?? 0))
  const part = period === undefined ? undefined : getDayPeriods(locale).get(period)
  const fullHours = hourOfDay(hours, part)
  const time =
    ((fullHours * 60 + minutes) * 60 + seconds) * 1000 + Number((fraction ?? '').padEnd(3, '0').slice(0, 3))
  const exists =
    hours <= 24 && minutes < 60 && seconds < 60 && time <= 86_400_000 && !(part?.start === 0 && hours > 12)
  return exists ? time : new ParseFailure('is not a time of day')
}

const getClockPattern = memoizeByLocale((locale) => {
  const periods = getDayPeriods(locale)
  const words = [...periods.keys()]
  const leading = alternation(words.filter((word) => periods.get(word)?.leads))
  const trailing = alternation(words.filter((word) => !/^[ap]$/.test(word)))
  const notGermanAm = locale.startsWith('de') ? String.raw`(?! am \p{L})` : '(?<!uhr)'
  return new RegExp(
    String.raw`(?:(?<![a-zà-ž](?=[a-zà-ž]))(?<before>${leading}) ?)?(?<![\d:.$€£])(?<hour>\d\d?)` +
      String.raw`(?:(?<mark>[:.]| ?(?:h|[时時点點시]|giờ) ?)(?:(?<minute>\d\d|\d(?=[分분]))[分분]?` +
      String.raw`(?:(?::|(?<=[分분]) ?)(?<second>\d\d|\d(?=[秒초]))(?:[.,](?<fraction>\d+))?[秒초]?)?)?)?(?!\d)` +
      String.raw`(?<suffix> ?(?:uhr|uur|बजे|بجے)(?: (?<pastHour>\d\d)$)?)?` +
      String.raw`(?:${notGermanAm}(?<after> ?(?:${trailing})|[ap]| [ap]$)(?!\p{L}))?`,
    'gu',
  )
})

/** Not the delay in `+10 min`. */
const OFFSET_AFTER = /^ ?\(?(z(?![\p{L}\d])|\+\d\d:?\d\d(?!\d)|-\d{4}(?!\d))|^ ?(\+\d\d)$/u
/** Parts of an hour and of a day in words that the clock's pattern has not taken. */
const OTHER_CLOCK_WORDS =
  /\b(?:past|half|quarter(?: to| till?| of| after)?|halb|(?:drei)?viertel(?: vor| nach)?|kwart (?:voor|over)) \ue000|(?:साढ़े|सवा|पौने|ساڑھے|سوا|پونے) \ue000|(?<![\d:])\d\d? (?:minutes? )?(?:to|past|vor|nach) \ue000|\ue000 ?(?:[半반]|[一三]刻|\d\d?(?: ?[分분]|$)|(?:rưỡi|kém|y media|y cuarto|menos|et demie?|et quart|moins|e mezz[oa]|e meia)(?!\p{L}))/u
const OTHER_DAY_PERIODS =
  /(?<!\p{L})(?:tonight|evening|afternoon|abends?|nachmittags?|soir|après-midi|tarde|noche|noite|sera|pomeriggio|вечера|malam|sore)(?!\p{L})|今晚|今夜|傍晚|夕方|저녁/u
/** The locale's own words for the later parts of the day, unless they are counted, as nights are. */
const getLatePeriodPattern = memoizeByLocale((locale) => {
  const words = [...getDayPeriods(locale)].filter(
    ([word, { start }]) => start > 0 && !/^(?:p|pm|م)$/.test(word),
  )
  return new RegExp(String.raw`(?<!\p{L}|\d ?)(?:${alternation(words.map(([word]) => word))})(?!\p{L})`, 'u')
})
/** The first of two hours that share their `pm`: `9-11am`, `7 or 9pm`. */
const EARLIER_HOUR = /(?<![\d:])\d\d?(?: ?[-–] ?| (?:or|and|&|till?|until|bis|und|oder|ou|et|y|o|e) )$/
/** Elsewhere than in a machine's timestamp, `10:00-12:00` is a range. */
const TIMESTAMP_OFFSET = /^ ?([-+]\d\d(?::\d\d)?)(?=$|\[)/

export interface FoundTime {
  /** Milliseconds since midnight; undefined where the text has no time. */
  time?: number | ParseFailure
  /** An offset that is written as part of the time. */
  zone?: string
  /** The text with a mark in place of its time. */
  rest: string
}

/** Finds the one time of day in a text in lower case. */
export function findTime(text: string, locale?: string): FoundTime {
  const times: (number | ParseFailure)[] = []
  let zone: string | undefined
  let [left, end] = ['', 0]
  let isOnTwelveHours = false
  for (const { 0: found, index, groups = {} } of text.matchAll(getClockPattern(locale))) {
    const { before, after, suffix, mark, pastHour, minute = pastHour, second } = groups
    const period = after?.trim() ?? before
    const hasPeriod = period && (mark || period.includes(' ') || !getDayPeriods(locale).get(period)?.isLoose)
    const isWorded =
      mark !== undefined && !/[:.]/.test(mark) && !/^\p{L}/u.test(text.slice(index + found.length))
    const isMarked = minute !== undefined && (mark !== '.' || !/[\d\p{L}]{2}/u.test(text.replace(found, '')))
    if (index < end || !(hasPeriod || suffix || isWorded || isMarked)) continue
    // The minutes of `UTC+5:30` are no second time.
    if (/(?:utc|gmt) ?[-+] ?$/.test(text.slice(0, index))) continue
    const endsRange = EARLIER_HOUR.test(text.slice(0, index))
    times.push(
      endsRange
        ? new ParseFailure('is a range of hours')
        : toTimeOfDay({ ...groups, minute, period }, locale),
    )
    const rest = text.slice(index + found.length)
    const isStamp = second !== undefined || text[index - 1] === 't'
    const written = OFFSET_AFTER.exec(rest) ?? (isStamp ? TIMESTAMP_OFFSET.exec(rest) : null)
    zone = written?.[1] ?? written?.[2]
    isOnTwelveHours = !period && Number(groups.hour) < 12
    left += text.slice(end, index) + TIME_MARK
    end = index + found.length + (written?.[0].length ?? 0)
  }
  const rest = left + text.slice(end)
  if (times.length === 0) return { rest }
  const word =
    OTHER_CLOCK_WORDS.exec(rest) ??
    (isOnTwelveHours ? (OTHER_DAY_PERIODS.exec(rest) ?? getLatePeriodPattern(locale).exec(rest)) : null)
  const time = word
    ? new ParseFailure(`holds "${word[0].replace(TIME_MARK, '').trim()}", which may change the time`)
    : requireUnique(times, 'time')
  return { time, zone, rest }
}

export function toIsoTime(time: number): string {
  return new Date(time).toISOString().slice(11, 19)
}
