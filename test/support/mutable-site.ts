import { serve } from './site.ts'

type Reply = string | number | ((request, response) => void)

/** A site whose pages a test can rewrite between crawls. A number is a status; an absent page is a 404. */
export async function mutableSite(t, pages: Record<string, Reply> = {}) {
  const site = await serve(t, (request, response) => {
    const reply = pages[request.url as string] ?? 404
    if (typeof reply === 'function') return reply(request, response)
    const status = typeof reply === 'number' ? reply : 200
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(String(reply))
  })
  return { ...site, pages }
}

export const range = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, index) => from + index)

export function innPage(
  id: number,
  { name = `Inn ${id}`, stars = 1 + (id % 5), rooms = { Single: 50 + id, Twin: 80 + id } as object } = {},
) {
  const rows = Object.entries(rooms).map(
    ([type, price]) => `<tr><td class="type">${type}</td><td class="price">${price}</td></tr>`,
  )
  return `<html lang="en"><h1>${name}</h1><p class="street">${id} Mill Lane</p><p>Stars: <b class="stars">${stars}</b></p><table>${rows.join('')}</table></html>`
}

export function innPages(count: number) {
  return Object.fromEntries(range(1, count).map((id) => [`/inn/${id}`, innPage(id)])) as Record<string, Reply>
}

/** One page an inn, by id. It feeds the collections `<name>` and `<name>_rooms`. */
export function innTemplate(name: string, origin: string, to: number | undefined) {
  return {
    name,
    locale: 'en-US',
    fetch: { retries: 0 },
    discover: { type: 'sequence', url: `${origin}/inn/{id}`, params: { id: { from: 1, to } } },
    extract: [
      {
        collection: name,
        key: ['id'],
        fields: {
          id: { param: 'id', type: 'integer' },
          name: 'h1',
          street: '.street',
          stars: { css: '.stars', type: 'integer' },
        },
      },
      {
        collection: `${name}_rooms`,
        parent: name,
        each: 'tr',
        key: ['type'],
        fields: { type: '.type', price: { css: '.price', type: 'number' } },
      },
    ],
  }
}

export function listPage(ids: number[], next?: string, price = (id: number): unknown => id * 10) {
  const items = ids.map((id) => `<li><a href="/inn/${id}">Inn ${id}</a> <i>${price(id)}</i></li>`)
  return `<ul>${items.join('')}</ul>${next ? `<a class="next" href="${next}">Next</a>` : ''}`
}

/** Inns on list pages that follow one another. */
export function listTemplate(name: string, origin: string, group = {}) {
  return {
    name,
    locale: 'en-US',
    fetch: { retries: 0 },
    discover: {
      type: 'sequence',
      url: `${origin}/list/{page}`,
      params: { page: { from: 1, to: 1 } },
      next: 'a.next',
    },
    extract: [
      {
        collection: name,
        each: 'li',
        key: ['name'],
        fields: { name: 'a', price: { css: 'i', type: 'number' } },
        ...group,
      },
    ],
  }
}

export const counts = (given: object) => ({
  added: 0,
  changed: 0,
  unchanged: 0,
  removed: 0,
  rejected: 0,
  ...given,
})
