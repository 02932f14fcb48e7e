import { rejectQuery } from '../../../query/input.ts'
import { MAX_SERIES_POINTS } from '../../../query/limits.ts'
import type { Conversion } from '../../../query/money.ts'
import type { Scalar } from '../../../template/format/common.ts'
import type { Interval, Point, SeriesAnswer } from '../shapes.ts'
import { fromDayNumber, startOfPeriod } from './calendar.ts'

export type GroupValue = Scalar | null

interface Period extends Omit<Point, 'date' | 'mean'> {
  sum: number
  firstAt: number
  lastAt: number
}

/** Sums up values by group and period. They may come in any order; of two at one time, the later is the last. */
export class SeriesAggregator {
  readonly #groups = new Map<GroupValue, Map<number, Period>>()
  readonly #currencies = new Map<GroupValue, string | null>()
  readonly #interval: Interval
  readonly #fromDay: number
  readonly #toDay: number
  readonly #conversion: Conversion | undefined
  #points = 0
  /** How many values were left out, as their day has no rate. */
  unconverted = 0

  constructor(interval: Interval, fromDay: number, toDay: number, conversion?: Conversion) {
    this.#conversion = conversion
    this.#interval = interval
    this.#fromDay = fromDay
    this.#toDay = toDay
  }

  add(group: GroupValue, day: number, at: number, amount: number, given: string | null = null): void {
    if (!(day >= this.#fromDay && day <= this.#toDay)) return
    const { rates, currency = given } = this.#conversion ?? {}
    const value = rates ? rates.convert(amount, given, currency as string, fromDayNumber(day)) : amount
    if (value === null) {
      this.unconverted++
      return
    }
    if (this.#currencies.has(group) && this.#currencies.get(group) !== currency)
      rejectQuery(
        'field',
        `has amounts in both ${this.#currencies.get(group) ?? 'no currency'} and ${currency ?? 'no currency'}. Give a \`currency\` to convert them into, or keep them apart with \`groupBy\` or \`where\``,
      )
    this.#currencies.set(group, currency)
    const periods = this.#groups.get(group) ?? new Map<number, Period>()
    const start = startOfPeriod(this.#interval, day)
    const period = periods.get(start)
    if (!period) {
      if (++this.#points > MAX_SERIES_POINTS)
        rejectQuery(
          '',
          `The series has over ${MAX_SERIES_POINTS} points. Narrow it, or take a longer interval`,
        )
      const only = { first: value, last: value, min: value, max: value, sum: value }
      this.#groups.set(group, periods.set(start, { ...only, count: 1, firstAt: at, lastAt: at }))
      return
    }
    if (at < period.firstAt) [period.first, period.firstAt] = [value, at]
    if (at >= period.lastAt) [period.last, period.lastAt] = [value, at]
    period.min = Math.min(period.min, value)
    period.max = Math.max(period.max, value)
    period.sum += value
    period.count++
  }

  series(): SeriesAnswer['series'] {
    const toPoint = ([day, { first, last, min, max, sum, count }]: [number, Period]): Point => {
      // Rounded, so that the mean of 0.1, 0.1 and 0.1 is 0.1.
      const mean = min === max ? min : Number((sum / count).toPrecision(12))
      return { date: fromDayNumber(day), first, last, min, max, mean, count }
    }
    return [...this.#groups]
      .sort(([a], [b]) => (b === null || (a !== null && a < b) ? -1 : 1))
      .map(([group, periods]) => ({ group, points: [...periods].sort(([a], [b]) => a - b).map(toPoint) }))
  }
}
