import { findDate } from './date.ts'
import { compileDateFormat, type DateTimeParts } from './date-format.ts'
import { ParseFailure, requireUnique } from './failure.ts'
import type { ParserSettings } from './parser.ts'
import { findTime, toIsoTime } from './time.ts'
import { findDayShift, readTimeContext, unknownWordFailure } from './time-context.ts'
import { createZoneResolver } from './zone.ts'
import { SEASONS } from './zone-names.ts'

type TemporalType = 'date' | 'datetime' | 'time'

/** Writes an instant as the clocks of a zone show it: `2027-03-04 14:05:00`. */
export function compileLocalFormatter(timeZone = 'UTC'): (instant: number) => string {
  let format: Intl.DateTimeFormat | undefined
  return (instant) => {
    // Swedish writes a date and time as ISO 8601 does.
    format ??= new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' })
    return format.format(instant)
  }
}

/** `t` and `T` are the formats of Unix time in seconds and in milliseconds. */
function compileUnixTimeFinder(unitMs: number): (text: string) => DateTimeParts | ParseFailure {
  return (text) => {
    const instant = Number(/^\D*?(-?\d+(?:\.\d+)?)\D*$/.exec(text)?.[1]) * unitMs
    if (!(Math.abs(instant) < 1e13)) return new ParseFailure('is not a Unix time in that unit')
    return findDateTime(new Date(instant).toISOString())
  }
}

/** `1405`, or the end of `20270304T140500Z`. */
const PACKED_CLOCK = /(?<=^|\0t)(\d\d)(\d\d)(\d\d)?(?=$|[-+z]| ?hrs$)/

/** In `2027-03-04+01:00`, what follows the date is no time. */
const DATE_OFFSET = /(?<=\0) ?(?=(?:\+|(?:utc|gmt) ?[-+])\d\d?(?::\d\d)?$)/

/** `8点半`, `2시 반` */
const HALF_HOUR = /(?<=\d ?[时時点點시]) ?(?:半|반(?!\p{L}))/u
const BARE_NOON = /(?<=(?:^|\0[\s,]*|\bat ))noon\b(?!.*\d)/

function findDateTime(text: string, locale?: string): DateTimeParts {
  const { date, rest: undated } = findDate(text, locale)
  const spelledOut = undated
    .replace(PACKED_CLOCK, (_, hour, minute, second = '00') => `${hour}:${minute}:${second}`)
    .replace(DATE_OFFSET, ' 00:00')
    .replace(HALF_HOUR, '30分')
    .replace(BARE_NOON, '12:00')
  const { time, zone, rest } = findTime(spelledOut, locale)
  const isUnclear = time === undefined && /\d|\bnoon|midnight/.test(rest)
  return { date, time: isUnclear ? new ParseFailure('holds no clear time') : time, zone, rest }
}

function compileFinder(
  type: TemporalType,
  { locale, timezone, format }: ParserSettings,
): (text: string) => DateTimeParts | ParseFailure {
  if (format === 't' || format === 'T') return compileUnixTimeFinder(format === 't' ? 1000 : 1)
  if (format) return compileDateFormat(format, type, locale)
  // With no zone to compare it with, a date has no use for its time.
  return type === 'date' && !timezone
    ? (text) => findDate(text, locale)
    : (text) => findDateTime(text, locale)
}

const NO_LOCAL_ZONE = new ParseFailure("is in local time; set the template's `timezone`")
const OTHER_ZONE = new ParseFailure(
  "is in another zone than the template's `timezone`; read it as a `datetime`, or leave the zone out with `regex`",
)
const UTC = /^(?:z|utc?|gmt|\+00:?00)$/i

/** A datetime is moved to UTC. A date or a time is that of the template's zone, or else as the page writes it. */
export function compileTemporalParser(
  type: TemporalType,
  options: ParserSettings,
): (text: string) => string | ParseFailure {
  const { locale, timezone } = options
  const find = compileFinder(type, options)
  const resolve = createZoneResolver(timezone)
  const writeLocal = compileLocalFormatter(timezone)

  function resolveAll(wall: number, zones: string[]): number | ParseFailure {
    if (zones.length === 0) return resolve(wall)
    return requireUnique(
      zones.map((zone) => resolve(wall, zone)),
      'time zone',
    )
  }

  function toInstant({ date, time = 0, zone, rest }: DateTimeParts, text: string): string | ParseFailure {
    if (time instanceof ParseFailure) return time
    if (date instanceof ParseFailure) return date
    const { zones, isLocal, unknown } = readTimeContext(rest, text, locale)
    if (unknown) return unknownWordFailure(unknown)
    if (isLocal && !zone && zones.length === 0 && !timezone) return NO_LOCAL_ZONE
    const instant = resolveAll(Date.parse(date) + time, zone ? [zone] : zones)
    return instant instanceof ParseFailure ? instant : new Date(instant).toISOString()
  }

  /** A time in UTC is converted to the template's zone. One in another zone may be meant as it stands, so it fails. */
  function checkZone(
    shown: string,
    { date, time, zone, rest }: DateTimeParts,
    text: string,
  ): string | ParseFailure {
    if (!timezone || typeof time !== 'number') return shown
    const zones = zone ? [zone] : readTimeContext(rest, text, locale).zones
    if (zones.length === 0) return shown
    const isDated = typeof date === 'string'
    const localOn = (day: string): string | undefined => {
      const instant = resolveAll(Date.parse(day) + time, zones)
      return instant instanceof ParseFailure
        ? undefined
        : writeLocal(instant).split(' ')[type === 'date' ? 0 : 1]
    }
    const locals = (isDated ? [date] : SEASONS.map((day) => new Date(day).toISOString().slice(0, 10))).map(
      localOn,
    )
    if (locals.includes(shown)) return shown
    return (isDated && zones.every((each) => UTC.test(each)) && locals[0]) || OTHER_ZONE
  }

  return (text) => {
    const parts = find(text)
    if (parts instanceof ParseFailure) return parts
    if (type === 'datetime') return toInstant(parts, text)
    const { date, time, rest } = parts
    if (type === 'time')
      return typeof time === 'number'
        ? checkZone(toIsoTime(time), parts, text)
        : (time ?? new ParseFailure('holds no time'))
    if (date instanceof ParseFailure) return date
    const shift = findDayShift(rest)
    return shift ? unknownWordFailure(shift) : checkZone(date, parts, text)
  }
}
