import { findDate } from './date.ts'
import { compileDateFormat, type Moment } from './date-format.ts'
import { findTime, isoTime } from './time.ts'
import { Unreadable } from './unreadable.ts'
import { isZone, placeIn, zoneResolver } from './zone.ts'

type MomentType = 'date' | 'datetime' | 'time'

interface MomentOptions {
  locale?: string
  timezone?: string
  format?: string
}

/** `t` and `T` are the formats of Unix time in seconds and in milliseconds. */
function unixTimeReader(
  unitMs: number,
  timeZone = 'UTC',
): (text: string, isLocal: boolean) => Moment | Unreadable {
  // Swedish writes a moment as ISO 8601 does.
  const local = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' })
  return (text, isLocal) => {
    const instant = Number(/^\D*?(-?\d+(?:\.\d+)?)\D*$/.exec(text)?.[1]) * unitMs
    if (!(Math.abs(instant) < 1e13)) return new Unreadable('is not a Unix time in that unit')
    return findMoment(isLocal ? local.format(instant) : new Date(instant).toISOString(), 'datetime')
  }
}

/** `1405`, or the end of `20270304T140500Z`. */
const packedClock = /(?<=^|\0t)(\d\d)(\d\d)(\d\d)?(?=$|[-+z])/

/** In `2027-03-04+01:00`, what follows the date is no time. */
const zoneOfDay = /(?<=\0) ?(?=(?:\+|(?:utc|gmt) ?[-+])\d\d?(?::\d\d)?$)/

function findMoment(text: string, type: MomentType, locale?: string): Moment {
  const { date, rest } = findDate(text, locale)
  if (type === 'date') return { date }
  const spelledOut = rest
    .replace(packedClock, (_, hour, minute, second = '00') => `${hour}:${minute}:${second}`)
    .replace(zoneOfDay, ' 00:00')
  const { time, zone } = findTime(spelledOut, locale)
  if (time === undefined)
    return { date, time: /\d|\bnoon|midnight/.test(rest) ? new Unreadable('holds no clear time') : undefined }
  const written = zone && isZone(zone, text) && !/^[ecmp]t$/.test(zone) ? zone : undefined
  return { date, time, zone: written ?? placeIn(text) }
}

function momentFinder(
  type: MomentType,
  { locale, timezone, format }: MomentOptions,
): (text: string) => Moment | Unreadable {
  if (!format) return (text) => findMoment(text, type, locale)
  if (format !== 't' && format !== 'T') return compileDateFormat(format, type, locale)
  const read = unixTimeReader(format === 't' ? 1000 : 1, timezone)
  return (text) => read(text, type !== 'datetime')
}

/** A date or a time is kept as the page writes it; only a datetime is moved to UTC. */
export function momentReader(
  type: MomentType,
  options: MomentOptions,
): (text: string) => string | Unreadable {
  const find = momentFinder(type, options)
  const resolve = zoneResolver(options.timezone)
  return (text) => {
    const moment = find(text)
    if (moment instanceof Unreadable) return moment
    const { date, time, zone } = moment
    if (type === 'date') return date
    if (time instanceof Unreadable) return time
    if (type === 'time') return time === undefined ? new Unreadable('holds no time') : isoTime(time)
    if (date instanceof Unreadable) return date
    const instant = resolve(Date.parse(date) + (time ?? 0), zone)
    return instant instanceof Unreadable ? instant : new Date(instant).toISOString()
  }
}
