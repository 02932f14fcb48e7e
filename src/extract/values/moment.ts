import { findShift, readSurroundings, refuseUnknown } from './beside-time.ts'
import { findDate } from './date.ts'
import { compileDateFormat, type Moment } from './date-format.ts'
import { findTime, isoTime } from './time.ts'
import { agreed, Unreadable } from './unreadable.ts'
import { zoneResolver } from './zone.ts'
import { SEASONS } from './zone-names.ts'

type MomentType = 'date' | 'datetime' | 'time'

interface MomentOptions {
  locale?: string
  timezone?: string
  format?: string
}

/** Writes an instant as the clocks of a zone show it. */
function compileLocalWriter(timeZone = 'UTC'): (instant: number) => string {
  let format: Intl.DateTimeFormat | undefined
  return (instant) => {
    // Swedish writes a moment as ISO 8601 does.
    format ??= new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' })
    return format.format(instant)
  }
}

/** `t` and `T` are the formats of Unix time in seconds and in milliseconds. */
function unixTimeReader(unitMs: number): (text: string) => Moment | Unreadable {
  return (text) => {
    const instant = Number(/^\D*?(-?\d+(?:\.\d+)?)\D*$/.exec(text)?.[1]) * unitMs
    if (!(Math.abs(instant) < 1e13)) return new Unreadable('is not a Unix time in that unit')
    return findMoment(new Date(instant).toISOString())
  }
}

/** `1405`, or the end of `20270304T140500Z`. */
const packedClock = /(?<=^|\0t)(\d\d)(\d\d)(\d\d)?(?=$|[-+z]| ?hrs$)/

/** In `2027-03-04+01:00`, what follows the date is no time. */
const zoneOfDay = /(?<=\0) ?(?=(?:\+|(?:utc|gmt) ?[-+])\d\d?(?::\d\d)?$)/

/** `8点半`, `2시 반` */
const HALF_HOUR = /(?<=\d ?[时時点點시]) ?(?:半|반(?!\p{L}))/u
const BARE_NOON = /(?<=(?:^|\0[\s,]*|\bat ))noon\b(?!.*\d)/

function findMoment(text: string, locale?: string): Moment {
  const { date, rest: undated } = findDate(text, locale)
  const spelledOut = undated
    .replace(packedClock, (_, hour, minute, second = '00') => `${hour}:${minute}:${second}`)
    .replace(zoneOfDay, ' 00:00')
    .replace(HALF_HOUR, '30分')
    .replace(BARE_NOON, '12:00')
  const { time, zone, rest } = findTime(spelledOut, locale)
  const isUnclear = time === undefined && /\d|\bnoon|midnight/.test(rest)
  return { date, time: isUnclear ? new Unreadable('holds no clear time') : time, zone, rest }
}

function momentFinder(
  type: MomentType,
  { locale, timezone, format }: MomentOptions,
): (text: string) => Moment | Unreadable {
  if (format === 't' || format === 'T') return unixTimeReader(format === 't' ? 1000 : 1)
  if (format) return compileDateFormat(format, type, locale)
  // With no zone to compare it with, a date has no use for its time.
  return type === 'date' && !timezone ? (text) => findDate(text, locale) : (text) => findMoment(text, locale)
}

const NO_LOCAL_ZONE = new Unreadable("is in local time; set the template's `timezone`")
const OTHER_ZONE = new Unreadable(
  "is in another zone than the template's `timezone`; read it as a `datetime`, or leave the zone out with `regex`",
)
const UTC = /^(?:z|utc?|gmt|\+00:?00)$/i

/** A datetime is moved to UTC. A date or a time is that of the template's zone, or else as the page writes it. */
export function momentReader(
  type: MomentType,
  options: MomentOptions,
): (text: string) => string | Unreadable {
  const { locale, timezone } = options
  const find = momentFinder(type, options)
  const resolve = zoneResolver(timezone)
  const writeLocal = compileLocalWriter(timezone)

  function resolveAll(wall: number, zones: string[]): number | Unreadable {
    if (zones.length === 0) return resolve(wall)
    return agreed(
      zones.map((zone) => resolve(wall, zone)),
      'time zone',
    )
  }

  function readDatetime({ date, time = 0, zone, rest }: Moment, text: string): string | Unreadable {
    if (time instanceof Unreadable) return time
    if (date instanceof Unreadable) return date
    const { zones, isLocal, unknown } = readSurroundings(rest, text, locale)
    if (unknown) return refuseUnknown(unknown)
    if (isLocal && !zone && zones.length === 0 && !timezone) return NO_LOCAL_ZONE
    const instant = resolveAll(Date.parse(date) + time, zone ? [zone] : zones)
    return instant instanceof Unreadable ? instant : new Date(instant).toISOString()
  }

  /** UTC says nothing of a place, so it is converted. Another zone may be that of the event, or not. */
  function checkZone(shown: string, { date, time, zone, rest }: Moment, text: string): string | Unreadable {
    if (!timezone || typeof time !== 'number') return shown
    const zones = zone ? [zone] : readSurroundings(rest, text, locale).zones
    if (zones.length === 0) return shown
    const isDated = typeof date === 'string'
    const localOn = (day: string): string | undefined => {
      const instant = resolveAll(Date.parse(day) + time, zones)
      return instant instanceof Unreadable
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
    const moment = find(text)
    if (moment instanceof Unreadable) return moment
    if (type === 'datetime') return readDatetime(moment, text)
    const { date, time, rest } = moment
    if (type === 'time')
      return typeof time === 'number'
        ? checkZone(isoTime(time), moment, text)
        : (time ?? new Unreadable('holds no time'))
    if (date instanceof Unreadable) return date
    const shift = findShift(rest)
    return shift ? refuseUnknown(shift) : checkZone(date, moment, text)
  }
}
