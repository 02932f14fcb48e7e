import type { Interval } from '../shapes.ts'

export const DAY_MS = 86_400_000
// Every time zone's days begin on a quarter of an hour.
const QUARTER_MS = 900_000

/** Days are counted from 1970-01-01. */
export function toDayNumber(date: string): number {
  return Date.parse(date) / DAY_MS
}

export function fromDayNumber(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10)
}

/** Gives the day on which an instant falls. Throws a RangeError for an unknown time zone. */
export function createDayResolver(timeZone: string): (instant: number) => number {
  const weekdays = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat']
  const format = new Intl.DateTimeFormat('en', { timeZone, weekday: 'short' })
  const known = new Map<number, number>()
  return (instant) => {
    const quarter = Math.floor(instant / QUARTER_MS)
    let day = known.get(quarter)
    if (day === undefined) {
      // The local weekday tells whether the zone is a day behind UTC, level with it, or a day ahead.
      const ahead = weekdays.indexOf(format.format(instant)) - new Date(instant).getUTCDay()
      day = Math.floor(instant / DAY_MS) + ((ahead + 8) % 7) - 1
      known.set(quarter, day)
    }
    return day
  }
}

export function startOfPeriod(interval: Interval, day: number): number {
  if (interval === 'day') return day
  const date = new Date(day * DAY_MS)
  return day - (interval === 'week' ? (date.getUTCDay() + 6) % 7 : date.getUTCDate() - 1)
}
