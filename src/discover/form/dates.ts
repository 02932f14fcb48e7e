import { format as formatDate } from 'date-fns/format'
import { Temporal } from 'temporal-polyfill'
import type { Issue } from '../../errors.ts'
import { collectIssues } from '../../fetch/check.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Dates } from '../../template/format/discover.ts'
import { type Assignment, listDomain, type ParamDomain } from '../domain.ts'

const ISO_DATE = /^\d{4}-\d\d-\d\d$/

export function todayInZone(createdAt: number, timezone = 'UTC'): Temporal.PlainDate {
  return Temporal.Instant.fromEpochMilliseconds(createdAt).toZonedDateTimeISO(timezone).toPlainDate()
}

function parseDay(text: string, today: Temporal.PlainDate): Temporal.PlainDate {
  const relative = /^today([+-]\d{1,5})?$/i.exec(text.replaceAll(' ', ''))
  if (relative) return today.add({ days: Number(relative[1] ?? 0) })
  if (!ISO_DATE.test(text))
    throw new Error('must be `today`, `today+3`, `today-30` or a date such as 2027-03-04')
  return Temporal.PlainDate.from(text)
}

export function parseIsoDay(text: string): Temporal.PlainDate {
  if (!ISO_DATE.test(text)) throw new Error(`"${text}" is not a date such as 2027-03-04`)
  return Temporal.PlainDate.from(text)
}

function formatDay({ year, month, day }: Temporal.PlainDate, format: string): string {
  // `YYYY` and `DD` are what people write for the year and the day, and mean other things to date-fns.
  const pattern = format.replace(/'[^']*'|[YD]/g, (part) => (part.length === 1 ? part.toLowerCase() : part))
  return formatDate(new Date(year, month - 1, day), pattern)
}

/** Records see each date as `2027-03-04`, which is unambiguous, whatever the site is sent. */
export function assignDay(name: string, day: Temporal.PlainDate, format: string | undefined): Assignment {
  return { params: { [name]: day.toString() }, ...(format && { sent: { [name]: formatDay(day, format) } }) }
}

export function datesDomain(
  name: string,
  dates: Dates,
  today: Temporal.PlainDate,
  narrowed?: Scalar[],
): ParamDomain {
  const { step = 1, format } = dates
  if (narrowed) {
    const isDay = (value: Scalar): boolean => ISO_DATE.test(String(value)) || /^today/i.test(String(value))
    const assignments = narrowed.map((value) =>
      isDay(value) ? assignDay(name, parseDay(String(value), today), format) : { params: { [name]: value } },
    )
    return listDomain([name], assignments)
  }
  const first = parseDay(dates.fromDate, today)
  const size = dates.toDate ? first.until(parseDay(dates.toDate, today)).days + 1 : (dates.days ?? 1)
  const made: Assignment[] = []
  const at = (index: number): Assignment => {
    made[index] ??= assignDay(name, first.add({ days: index * step }), format)
    return made[index]
  }
  return { names: [name], size: Math.max(Math.ceil(size / step), 0), at }
}

export function verifyDateFormat(format: string): void {
  if (/m/.test(format) && !/[MH]/.test(format)) throw new Error('`mm` is minutes; the month is `MM`')
  formatDay(todayInZone(Date.now()), format)
}

export function checkDates(path: string, { fromDate, toDate, days, format }: Dates): Issue[] {
  const today = todayInZone(Date.now())
  const issues = collectIssues(`${path}.fromDate`, fromDate, () => parseDay(fromDate, today))
  if (issues.length > 0) return issues
  return [
    ...collectIssues(`${path}.toDate`, toDate, (last) => {
      if (days !== undefined) throw new Error('cannot be used together with `days`')
      if (parseDay(fromDate, today).until(parseDay(last, today)).days < 0)
        throw new Error('lies before `fromDate`')
    }),
    ...collectIssues(`${path}.format`, format, verifyDateFormat),
  ]
}
