// What the kinds of site share.
import { chunk } from 'es-toolkit'
import type { Column, Parts, Random, Row } from './types.ts'

const ADJECTIVES = 'Amber Brisk Coastal Dapper Early Fable Grand Hollow Ivory Juniper Kestrel'.split(' ')
const NOUNS = 'Harbour Lantern Meadow Orchard Pier Quarry Ridge Summit Terrace Valley Willow Yard Dune'
export const TOWNS = 'Aberford Brayton Colwick Denholm Elstead Farrow Glenby Hexton Irlam Jarrow'.split(' ')

/** A different name for each index below 143. */
export const makeName = (index: number): string => `${ADJECTIVES[index % 11]} ${NOUNS.split(' ')[index % 13]}`

/** Counts from 1 March, so that the first twelve days can be read month first too. */
export const makeDay = (offset: number): string =>
  new Date(Date.UTC(2027, 2, 1 + offset)).toISOString().slice(0, 10)

/** Later rows cost more, so a thousands separator often first shows on a later page. */
export const makePrice = (index: number, random: Random): number =>
  (random.int(500, 30_000) + index * 4000) / 100

export const column = (name: string, type: Column['type'], isDetail = false): Column => ({
  name,
  label: name[0].toUpperCase() + name.slice(1),
  type,
  isDetail,
})

export const formatAmount = (locale: string, amount: number): string =>
  amount.toLocaleString(locale, { minimumFractionDigits: 2 })

export const formatDay = (day: string, pattern: string): string => day.replace(/(\d+)-(\d+)-(\d+)/, pattern)

export const formatDayInWords = (locale: string, day: string): string =>
  new Date(day).toLocaleDateString(locale, { dateStyle: 'long', timeZone: 'UTC' })

export const splitPages = ({ rows, pageSize }: Parts): Row[][] => chunk(rows, pageSize)

export const selectBox = (name: string, values: string[]): string =>
  `<label>${name} <select name="${name}"><option value="">Choose…</option>${values.map((value) => `<option>${value}</option>`).join('')}</select></label>`

/** Gives each row one value of each search parameter. */
export function addSearchValues({ rows, random }: Parts, choices: Record<string, string[]>) {
  const names = Object.keys(choices)
  for (const row of rows) for (const name of names) row[name] = random.pick(choices[name])
  return {
    searchColumns: names.map((name) => column(name, 'text')),
    search: (params: URLSearchParams) =>
      rows.filter((row) => names.every((name) => row[name] === params.get(name))),
  }
}

export const listOrNothing = ({ list }: Parts, rows: Row[]): string =>
  rows.length ? list(rows) : '<p class="notice">Nothing matches your search.</p>'
