// The days that a search form is asked for.
import type { Element } from 'domhandler'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Dates, Dependent } from '../../template/format/discover.ts'
import { compileValueParser } from '../../types/index.ts'
import { detectLocale } from '../schema/locale.ts'
import { writePointer } from '../trial/answer.ts'
import type { Question } from '../trial/shapes.ts'
import { DATE_PARAM, normalizeName, PERIOD_END_PARAM } from './words.ts'

const DAY_MS = 86_400_000
/** Enough to show that the days differ, and few enough to be gentle with a form that has other parameters. */
const DEFAULT_DAYS = 3
const OFFERED_DAYS = [1, 3, 7, 30]
const DEFAULT_PERIOD_DAYS = 30
const OFFERED_YEARS = [1, 5, 20]
const DAYS_OF_YEAR = 365
/** A longer range is asked about before it is crawled. */
const MAX_STATED_DAYS = 62
/** A day that is nearer than this is taken to move with the calendar. */
const MAX_MOVING_DAYS = 62

export interface DateControl {
  kind: 'date'
  name: string
  value: string
  /** Absent for `yyyy-MM-dd`. */
  format: string | undefined
  /** Each in days from today. */
  day: number | undefined
  min: number | undefined
  max: number | undefined
}

const today = (): number => Math.floor(Date.now() / DAY_MS)

function toIsoDay(offset: number): string {
  return new Date((today() + offset) * DAY_MS).toISOString().slice(0, 10)
}

/** From a placeholder such as `dd/mm/yyyy`, or else from a value and the page's language. */
function findFormat({ attribs }: Element, value: string, open: OpenPage): string | undefined {
  const hint = /\b(dd|tt|jj|mm)([-/.])(dd|mm)\2(?:yyyy|jjjj|aaaa)\b/i.exec(
    `${attribs.placeholder} ${attribs['data-date-format']}`,
  )
  if (hint) return (/m/i.test(hint[1] as string) ? ['MM', 'dd', 'yyyy'] : ['dd', 'MM', 'yyyy']).join(hint[2])
  const [, first, mark, second] = /^(\d\d?)([-/.])(\d\d?)\2\d{4}$/.exec(value) ?? []
  if (!mark) return undefined
  const isMonthFirst =
    Number(second) > 12 || (Number(first) <= 12 && mark === '/' && /^en(?:-US)?$/.test(detectLocale(open)))
  return (isMonthFirst ? ['MM', 'dd', 'yyyy'] : ['dd', 'MM', 'yyyy']).join(mark)
}

export function readDateControl(
  input: Element,
  name: string,
  value: string,
  open: OpenPage,
): DateControl | undefined {
  const { type, min, max, placeholder = '' } = input.attribs
  const format = findFormat(input, value, open)
  const isIso = type === 'date' || /^\d{4}-\d\d-\d\d$|yyyy-mm-dd/i.test(value || placeholder)
  if (!isIso && !format && !(DATE_PARAM.test(normalizeName(name)) && /date/i.test(input.attribs.class ?? '')))
    return undefined
  const toOffset = (text = '', written?: string): number | undefined => {
    const day = compileValueParser({ type: 'date', format: written })(text, '')
    return typeof day === 'string' ? Date.parse(day) / DAY_MS - today() : undefined
  }
  return {
    kind: 'date',
    name,
    value,
    format,
    day: toOffset(value, format),
    min: toOffset(min),
    max: toOffset(max),
  }
}

function writeDay(offset: number): string {
  if (offset < -1 || offset > MAX_MOVING_DAYS) return toIsoDay(offset)
  return offset === 0 ? 'today' : `today${offset > 0 ? '+' : ''}${offset}`
}

export interface DatePlan {
  domain: Dates
  /** As `yyyy-MM-dd`. */
  days: string[]
  question?: Question
}

/** The range that the control states, or else a few days and a question. */
export function planDates({ name, format, day, min, max }: DateControl): DatePlan {
  const stated = min !== undefined && max !== undefined ? max - min + 1 : undefined
  const isPast = max !== undefined && max <= 0
  const getFirst = (days: number): number => {
    if (days === stated) return min as number
    return isPast ? max - days + 1 : (day ?? Math.max(min ?? 0, 0))
  }
  const write = (days: number): Dates => {
    const first = getFirst(days)
    const moving =
      days === stated
        ? { fromDate: toIsoDay(first), toDate: writeDay(max as number) }
        : { fromDate: `today${first || ''}`, days }
    // An archive that ends today grows with each day.
    const range = isPast && max >= -1 ? moving : { fromDate: writeDay(first), days }
    return { ...range, ...(format && { format }) }
  }
  const isStated = stated !== undefined && stated > 0 && stated <= MAX_STATED_DAYS
  const count = isStated ? stated : DEFAULT_DAYS
  const plan = {
    domain: write(count),
    days: Array.from({ length: count }, (_, at) => toIsoDay(getFirst(count) + at)),
  }
  if (isStated) return plan
  const options = [...OFFERED_DAYS, ...(stated && stated > 0 ? [stated] : [])].map((days) => ({
    id: String(days),
    label: `${days === 1 ? 'One day' : `${days} days`}, from ${toIsoDay(getFirst(days))}`,
    patch: [{ op: 'replace' as const, path: writePointer('discover', 'params', name), value: write(days) }],
  }))
  const text = `How many days should be searched? Until you say, it is ${DEFAULT_DAYS}.`
  return { ...plan, question: { field: name, text, options } }
}

/** A check-out or a return keeps its distance from the first date. */
export function planLaterDate(later: DateControl, first: DateControl): Dependent {
  const addDays = later.day !== undefined && first.day !== undefined ? later.day - first.day : 1
  return { param: first.name, addDays }
}

export function isPeriod(first: DateControl, later: DateControl): boolean {
  return (first.day ?? 0) < 0 || PERIOD_END_PARAM.test(normalizeName(later.name))
}

/** One search covers a period: as wide as the controls allow, or else as the form has it, with a question. */
export function planPeriod(
  first: DateControl,
  later: DateControl,
): { params: Record<string, Dates>; questions: Question[] } {
  const write = (fromDate: string, { format }: DateControl): Dates => ({
    fromDate,
    ...(format && { format }),
  })
  const start = toIsoDay(first.min ?? first.day ?? -DEFAULT_PERIOD_DAYS)
  const params = {
    [first.name]: write(start, first),
    [later.name]: write(writeDay(later.max ?? later.day ?? 0), later),
  }
  if (first.min !== undefined) return { params, questions: [] }
  const path = writePointer('discover', 'params', first.name)
  const options = OFFERED_YEARS.map((years) => {
    const day = toIsoDay(-years * DAYS_OF_YEAR)
    return {
      id: `${years}y`,
      label: day,
      patch: [{ op: 'replace' as const, path, value: write(day, first) }],
    }
  })
  return {
    params,
    questions: [
      {
        field: first.name,
        text: `From which day should the search begin? Until you say, it is ${start}.`,
        options,
      },
    ],
  }
}
