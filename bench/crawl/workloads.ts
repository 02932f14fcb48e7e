import type { DiscoverOptions } from '../../src/template/format/template.ts'
import { HOTELS, SWDE_COPIES, swdeSites } from './sites.ts'
import { swdeSelectors } from './swde-selectors.ts'

export const CONNECTIONS = 16

/** One site's pages and selectors, which every crawler is given alike. */
export interface Part {
  urls: string[]
  discover: DiscoverOptions
  fields: Record<string, string>
  rows?: { each: string; fields: Record<string, string> }
  follow?: string
  match?: string
}

const range = (from: number, count: number) => Array.from({ length: count }, (_, index) => from + index)
const NUMBERS = { stars: 'integer', rating: 'number', beds: 'integer', price: 'number' }
const hotel = {
  fields: { name: 'h1.hotel-name', address: '.address', stars: '.stars', rating: '.rating' },
  rows: { each: 'table.rooms tr.room', fields: { type: 'td.type', beds: 'td.beds', price: 'td.price' } },
}

export function hotelSequence(folder: string, count = HOTELS, from = 1): Part[] {
  const discover = {
    type: 'sequence',
    url: `${folder}/{id}.html`,
    params: { id: { from, to: from + count - 1 } },
  }
  return [{ ...hotel, discover, urls: range(from, count).map((id) => `${folder}/${id}.html`) }]
}

export function hotelLinks(origin: string): Part[] {
  const [urls, follow, match] = [[`${origin}/list/1.html`], '/(hotel|list)/', '/hotel/']
  return [
    {
      ...hotel,
      urls,
      follow,
      match,
      discover: { type: 'links', start: urls, follow: [follow], match: [match] },
    },
  ]
}

export function realPages(origin: string): Part[] {
  return [...swdeSites()].map(([site, files]) => {
    const url = `${origin}/swde/${site}/{copy}/{page}.html`
    return {
      fields: swdeSelectors[site],
      discover: {
        type: 'sequence',
        url,
        params: { copy: { from: 1, to: SWDE_COPIES }, page: { from: 0, to: files.length - 1 } },
      },
      urls: range(1, SWDE_COPIES).flatMap((copy) =>
        range(0, files.length).map((page) => url.replace('{copy}/{page}', `${copy}/${page}`)),
      ),
    }
  })
}

/** The template of a part. Only Gleanery reads numbers as numbers; the peers keep the text. */
export function templateOf({ discover, fields, rows }: Part, name: string, concurrency = CONNECTIONS) {
  const typed = (selectors: Record<string, string>) =>
    Object.fromEntries(
      Object.entries(selectors).map(([field, css]) => [field, { css, type: rows && NUMBERS[field] }]),
    )
  const children = rows && {
    collection: `${name}_rows`,
    parent: name,
    each: rows.each,
    key: ['type'],
    fields: typed(rows.fields),
  }
  return {
    name,
    locale: 'en-US',
    fetch: { concurrency },
    discover,
    extract: [{ collection: name, fields: typed(fields) }, ...(children ? [children] : [])],
  }
}
