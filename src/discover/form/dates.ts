import { format as formatDate } from 'date-fns/format'
import { Temporal } from 'temporal-polyfill'
import type { Issue } from '../../errors.ts'
import { issuesOf } from '../../fetch/check.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Dates } from '../../template/format/discover.ts'
import { type Choice, type Domain, listDomain } from '../domain.ts'

const ISO_DATE = /^\d{4}-\d\d-\d\d$/

export function todayOf(createdAt: number, timezone = 'UTC'): Temporal.PlainDate {
  return Temporal.Instant.fromEpochMilliseconds(createdAt).toZonedDateTimeISO(timezone).toPlainDate()
}

function dayOf(text: string, today: Temporal.PlainDate): Temporal.PlainDate {
  const relative = /^today([+-]\d{1,5})?$/i.exec(text.replaceAll(' ', ''))
  if (relative) return today.add({ days: Number(relative[1] ?? 0) })
  if (!ISO_DATE.test(text))
    throw new Error('must be `today`, `today+3`, `today-30` or a date such as 2027-03-04')
  return Temporal.PlainDate.from(text)
}

function write({ year, month, day }: Temporal.PlainDate, format: string): string {
  // `YYYY` and `DD` are what people write for the year and the day, and mean other things to date-fns.
  const pattern = format.replace(/'[^']*'|[YD]/g, (part) => (part.length === 1 ? part.toLowerCase() : part))
  return formatDate(new Date(year, month - 1, day), pattern)
}

/** Records see each date as `2027-03-04`, which has one reading, whatever the site is sent. */
export function datesDomain(
  name: string,
  dates: Dates,
  today: Temporal.PlainDate,
  narrowed?: Scalar[],
): Domain {
  const choiceOf = (day: Temporal.PlainDate): Choice => ({
    params: { [name]: day.toString() },
    ...(dates.format && { sent: { [name]: write(day, dates.format) } }),
  })
  if (narrowed) {
    const isDay = (value: Scalar): boolean => ISO_DATE.test(String(value)) || /^today/i.test(String(value))
    const choices = narrowed.map((value) =>
      isDay(value) ? choiceOf(dayOf(String(value), today)) : { params: { [name]: value } },
    )
    return listDomain([name], choices)
  }
  const first = dayOf(dates.fromDate, today)
  const size = dates.toDate ? first.until(dayOf(dates.toDate, today)).days + 1 : (dates.days ?? 1)
  const made: Choice[] = []
  const at = (days: number): Choice => {
    made[days] ??= choiceOf(first.add({ days }))
    return made[days]
  }
  return { names: [name], size: Math.max(size, 0), at }
}

export function checkDates(path: string, { fromDate, toDate, days, format }: Dates): Issue[] {
  const today = todayOf(Date.now())
  const issues = issuesOf(`${path}.fromDate`, fromDate, () => dayOf(fromDate, today))
  if (issues.length > 0) return issues
  return [
    ...issuesOf(`${path}.toDate`, toDate, (last) => {
      if (days !== undefined) throw new Error('cannot be used together with `days`')
      if (dayOf(fromDate, today).until(dayOf(last, today)).days < 0) throw new Error('lies before `fromDate`')
    }),
    ...issuesOf(`${path}.format`, format, (pattern) => {
      if (/m/.test(pattern) && !/[MH]/.test(pattern)) throw new Error('`mm` is minutes; the month is `MM`')
      write(today, pattern)
    }),
  ]
}
