// The words beside a date and a time: the zone that they name, and whatever else may move the instant.

import { ParseFailure } from './failure.ts'
import {
  alternation,
  listWords,
  memoizeByLocale,
  normalizeCharacters,
  splitWords,
  type WordsByLanguage,
} from './text.ts'
import { isZoneAbbreviation } from './zone.ts'
import { getZoneNames, listCities } from './zone-names.ts'

/** These stand in a text for the date and the time that were taken out of it. */
export const DATE_MARK = '\0'
export const TIME_MARK = '\ue000'

export interface TimeContext {
  /** All that the text may mean by its zone: offsets, abbreviations or IANA names. */
  zones: string[]
  /** It says "local time". */
  isLocal: boolean
  /** Words that may move the instant, and are not understood. */
  unknown?: string
}

/** Words that leave a time as it is, beside the names of weekdays and the locale's own patterns. */
const NEUTRAL_WORDS: WordsByLanguage = {
  '*': `t h hr hrs hours o clock at on by in from via the and for of sharp onwards approx daily today posted updated
    published edited created modified last read comments views start starts end ends date time departure arrival
    doors open opens close closes closing deadline kickoff event`,
  de: 'uhr am um von ab im in aktualisiert beginn einlass',
  'es pt': 'hs horas hora por en em de del do a las la às fecha data y e',
  fr: 'heures heure par le à de mis',
  it: 'ore ora di da alle il',
  nl: 'uur u door om op',
  'ru uk bg': 'г года р року ч в о время',
  'da nb no sv': 'kl af av',
  fi: 'klo',
  pl: 'r godz',
  'cs sk': 'hod',
  th: 'น',
  vi: 'ngày lúc',
  ja: '更新 公開 配信 発 着 開始 開演 開場 終了 から まで 頃 現在 時点',
  zh: '发布 更新 开始 结束 截止 起 整 止 时间 发布时间 更新时间 开始时间 结束时间 截止时间 發布 發布時間 更新時間 時間',
  ko: '입력 수정 기준 부터 까지',
}

const OFFSET = String.raw`(?:utc|gmt) ?[-+] ?\d\d?(?:[:.]\d+|\d\d)?`
const WRITTEN_OFFSET = new RegExp(`(?<![a-z])${OFFSET}`, 'g')
const IANA_NAME =
  /\b(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific|US)(?:\/[\w+-]+)+/g
const US_LETTERS = new Map([
  ['et', 'America/New_York'],
  ['ct', 'America/Chicago'],
  ['mt', 'America/Denver'],
  ['pt', 'America/Los_Angeles'],
])
const US_WORD = /(?<=\ue000[\s,(]*)(?:eastern|central|mountain|pacific)(?! ?\p{L})/u
const CLAUSE_END = /[\0\ue000:|·•;]/
const LOCAL_TIME =
  /local(?: time)?|ortszeit|heure locale|hora local|ora locale|(?:по )?местно\S+ врем\S+|当地时间|當地時間|現地時間|현지 ?시간/
const TIME_WORD =
  /(?<!\p{L})(?:time|hora|horário|heure|ora|tijd|czasu|врем\p{L}+|часом|giờ|waktu)(?!\p{L})|zeit|时间|時間|시간|توقيت/u
/** Another day or hour than the one that is written: `+1`, `next day`, `2 hours before`. */
const DAY_SHIFT =
  /(?<![\p{L}\d])[-+] ?\d+(?![\d:]) ?(?:d|days?)\b|\+ ?\d|(?<=\ue000 ?\(?)-\d|[⁺⁻]|(?<!\p{L})(?:(?:next|following|previous) (?:day|morning)|(?:days?|hours?|minutes?|weeks?) (?:before|after|later|earlier)|folgetag|lendemain|día siguiente)(?!\p{L})|[翌次隔][日天]|翌|다음 ?날|익일/u
/** The words up to the next mark, digit or bar, but not a label such as `Source:`. */
const PHRASE = /[\0\ue000]((?:[\s,.()[\]/–-]*[\p{L}\p{M}]+(?![\p{L}\p{M}]| ?:))+)/gu
/** Words that attach to the time itself. After any other neutral word comes an author, a venue or a place. */
const CLOCK_WORD = /^(?:h|hrs?|hs|hours|horas|heures|uhr|uur|sharp)$/
/** Shaped like the abbreviation of a zone, and before the date or the time. */
const LEADING_LETTERS = /(?<!\p{L})[a-z]{2,3}t(?=[\s):]*[\0\ue000])/gu

const getNeutralWords = memoizeByLocale((locale) => {
  const styles = ['long', 'short', 'narrow'] as const
  const formats = ['en', locale].flatMap((language) => [
    ...styles.map((weekday) => new Intl.DateTimeFormat(language, { weekday })),
    new Intl.DateTimeFormat(language, { dateStyle: 'full', timeStyle: 'short' }),
  ])
  const week = Array.from({ length: 7 }, (_, day) => Date.UTC(2001, 0, day + 1, 12))
  const parts = formats.flatMap((format) => week.flatMap((day) => format.formatToParts(day)))
  const written = parts.filter(({ type }) => /^(?:weekday|literal|era)$/.test(type)).map(({ value }) => value)
  return new Set([
    ...splitWords(normalizeCharacters(written.join(' '))),
    ...listWords(NEUTRAL_WORDS, locale),
    'tues',
    'thur',
    'thurs',
  ])
})

const listPlaceNames = memoizeByLocale((locale) => {
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ']
  const countries = ['en', locale].flatMap((language) => {
    const names = new Intl.DisplayNames(language, { type: 'region', fallback: 'none' })
    return letters.flatMap((first) =>
      letters.flatMap((second) => names.of(first + second)?.toLowerCase() ?? []),
    )
  })
  return [...countries, ...listCities().map(([city]) => city)]
})

function findPlaceName(text: string, locale?: string): string | undefined {
  const words = ` ${splitWords(text).join(' ')} `
  return listPlaceNames(locale).find((place) =>
    /[a-z]/.test(place) ? words.includes(` ${place} `) : text.includes(place),
  )
}

/** An unknown word that directly follows the time, a place name there, or a word that says whose time it is. */
function findUnknownWord(rest: string, locale?: string): string | undefined {
  const isUnknown = (word: string): boolean => !getNeutralWords(locale).has(word)
  for (const [, phrase = ''] of rest.slice(Math.max(0, rest.indexOf(TIME_MARK))).matchAll(PHRASE)) {
    const words = splitWords(phrase).filter((word) => !CLOCK_WORD.test(word))
    const unknown = words.find(isUnknown)
    const found = unknown && (unknown === words[0] ? unknown : findPlaceName(phrase, locale))
    if (found) return found
  }
  const clause = rest.split(CLAUSE_END).find((each) => TIME_WORD.test(each))
  const unknown = clause && splitWords(clause).find(isUnknown)
  return unknown && rest.includes(`${clause}:`) ? findPlaceName(clause, locale) : unknown
}

/** Zones in capitals or after the time, since some are also words: `est`, `ist`, `west`. */
function looksLikeZone(word: string, text: string): boolean {
  return (
    /^(?:utc|gmt|мск)$/.test(word) ||
    new RegExp(`(?<!\\p{L})${word.toUpperCase()}(?!\\p{L})|(?<=\\d|[ap]m) ?${word}(?!\\p{L})`, 'u').test(text)
  )
}

/** `rest` is the text in lower case, with marks in place of its date and time. */
export function readTimeContext(rest: string, text: string, locale?: string): TimeContext {
  const zones: string[] = []
  if (/^[\0\ue000\s,t]*$/.test(rest)) return { zones, isLocal: false }
  let left = rest
  // What follows an exact zone cannot be one, so a bar keeps it from counting as the word after the time.
  const take = (written: string, meanings: Iterable<string>, mark = '|'): void => {
    zones.push(...meanings)
    left = left.replace(new RegExp(`(?<![a-z])${alternation([written])}(?![a-z])`), mark)
  }
  for (const name of text.match(IANA_NAME) ?? []) take(name.toLowerCase(), [name])
  const offsets = left.match(WRITTEN_OFFSET)?.map((written) => {
    take(written, [])
    return written.replaceAll(' ', '')
  })
  for (const word of splitWords(left)) {
    const zone = US_LETTERS.get(word) ?? (isZoneAbbreviation(word) ? word : undefined)
    if (zone && looksLikeZone(word, text)) take(word, [zone])
  }
  left = left.replace(US_WORD, '$& time').replace(/\(us (?:&|and) canada\)/, '')
  // The table of names is slow to build, and a name stands after the time or has a word for "time".
  const following = splitWords(left.replace(/^[^\0\ue000]*/, ''))
  if (TIME_WORD.test(left) || following.some((word) => !getNeutralWords(locale).has(word))) {
    const { meanings, pattern } = getZoneNames(locale)
    for (const name of left.match(pattern) ?? []) take(name, meanings.get(name) ?? [], ' ')
  }
  const isLocal = LOCAL_TIME.test(left)
  left = left.replace(LOCAL_TIME, ' ')
  const letters = left
    .match(LEADING_LETTERS)
    ?.find((word) => !getNeutralWords(locale).has(word) && looksLikeZone(word, text))
  const unknown = DAY_SHIFT.exec(left)?.[0] ?? letters ?? findUnknownWord(left, locale)
  // An offset settles a name with several meanings, as in `GMT+8 (CST)`.
  return { zones: offsets ?? zones, isLocal, unknown }
}

export function unknownWordFailure(word: string): ParseFailure {
  return new ParseFailure(
    `holds "${word}", which may name a time zone or another day; pick the date and time with \`regex\``,
  )
}

/** Words that put a date on another day than the one that is written. */
export function findDayShift(rest: string): string | undefined {
  const shift = DAY_SHIFT.exec(rest)?.[0]
  // A bare `+1` beside a date is an offset or a count.
  return shift && /\p{L}/u.test(shift) ? shift : undefined
}
