import { cloneDeepWith, groupBy } from 'es-toolkit'
import { Temporal } from 'temporal-polyfill'
import { type QueryCollection, TEMPLATE_FIELD } from './fields.ts'
import { allOf, type Filter } from './filter.ts'

/** A whole value, or an item of a list with commas. A query string turns the `+` into a space. */
const TODAY = /(?<=^|, ?)today(?:([+ -])(\d{1,5}))?(?= ?,|$)/gi

export function mentionsToday(value: unknown): boolean {
  return /today/i.test(JSON.stringify(value))
}

/** Turns each `today`, `today+7` or `today-1` in a value into that date in a time zone, or into its first instant. */
export function resolveToday(value: unknown, timezone: string, asInstant = false): unknown {
  const now = Temporal.Instant.fromEpochMilliseconds(Date.now()).toZonedDateTimeISO(timezone)
  const write = (_text: string, sign: string, days = '0'): string => {
    const start = now.add({ days: sign === '-' ? -days : +days }).startOfDay()
    return (asInstant ? start.toInstant() : start.toPlainDate()).toString()
  }
  return cloneDeepWith(value, (item) => (typeof item === 'string' ? item.replace(TODAY, write) : undefined))
}

/** A filter in which each record goes by the day at its own site: that of its template's `timezone`. */
export function filterByLocalDay(
  { timezones = {} }: QueryCollection,
  buildFilter: (timezone: string) => Filter,
): Filter {
  const sites = Object.entries(timezones).map(([template, zone]) => ({ template, filter: buildFilter(zone) }))
  const [first, ...others] = Object.values(groupBy(sites, ({ filter }) => JSON.stringify(filter)))
  const usual = first?.[0]?.filter ?? buildFilter('UTC')
  if (others.length === 0) return usual
  // A deleted template's records go with the first group.
  const isUsual = others
    .flat()
    .map(({ template }): Filter => ({ kind: 'ne', field: TEMPLATE_FIELD, value: template }))
  const parts = others.map((group) =>
    allOf([
      { kind: 'in', field: TEMPLATE_FIELD, values: group.map(({ template }) => template) },
      group[0]?.filter as Filter,
    ]),
  )
  return { kind: 'or', parts: [allOf([...isUsual, usual]), ...parts] }
}
