import { mutableSite, range } from './mutable-site.ts'

const KINDS = ['Boot', 'Sandal', 'Loafer', 'Trainer', 'Clog', 'Slipper', 'Brogue']
const MAKERS = [
  'Arden',
  'Bexley',
  'Corwen',
  'Dunmore',
  'Elgin',
  'Farrow',
  'Galway',
  'Hexham',
  'Iona',
  'Jarrow',
  'Kendal',
]

export const nameOf = (id: number) => `${MAKERS[id % 11]} ${KINDS[id % 7]} ${id}`
export const priceOf = (id: number) => 100 + id

export const document = (body: string) =>
  `<!doctype html><html><head><title>Shop</title></head><body><nav><a href="/">Home</a></nav>${body}</body></html>`

export const row = (
  id: number,
  { price = `$${priceOf(id)}`, name = nameOf(id), rowClass = 'item', priceClass = 'price', before = '' } = {},
) =>
  `<tr class="${rowClass}">${before}<td class="name"><a href="/item/${id}">${name}</a></td><td class="${priceClass}">${price}</td></tr>`

export const table = (rows: string[], next?: string) =>
  document(`<table>${rows.join('')}</table>${next ? `<a class="next" href="${next}">Next</a>` : ''}`)

export const itemPage = (id: number) =>
  document(
    `<main><h1>${nameOf(id)}</h1><p class="price">$${priceOf(id)}</p><p class="phone">555 01${id}</p></main>`,
  )

export const itemPages = (ids: number[]) => Object.fromEntries(ids.map((id) => [`/item/${id}`, itemPage(id)]))

/** The pages `/list/1`, `/list/2` and so on, each with a link to the next. */
export function chain(ids: number[], size = 10) {
  const count = Math.ceil(ids.length / size)
  return Object.fromEntries(
    range(1, count).map((page) => [
      `/list/${page}`,
      table(
        ids.slice((page - 1) * size, page * size).map((id) => row(id)),
        page < count ? `/list/${page + 1}` : undefined,
      ),
    ]),
  )
}

export const redirect =
  (location: string, status = 302) =>
  (_request, response) =>
    void response.writeHead(status, { location }).end()

/** Answers with each of these in turn, and then goes on with the last. */
export function inTurn(...answers: (string | number | ((request, response) => void))[]) {
  return (request, response) => {
    const answer = answers.length > 1 ? answers.shift() : answers[0]
    if (typeof answer === 'function') return answer(request, response)
    response
      .writeHead(typeof answer === 'number' ? answer : 200, { 'content-type': 'text/html; charset=utf-8' })
      .end(String(answer))
  }
}

export const rows = {
  each: 'tr.item',
  key: ['name'],
  fields: { name: '.name', price: { css: '.price', type: 'number' } },
}
export const items = {
  key: ['id'],
  fields: { id: { param: 'id', type: 'integer' }, name: 'h1', price: { css: '.price', type: 'number' } },
}
export const chained = { type: 'links', start: '/list/1', maxDepth: 0, next: 'a.next' }
export const counted = (to?: number) => ({
  type: 'sequence',
  url: '/item/{id}',
  params: { id: { from: 1, to } },
})

let shops = 0

/** A site with a template of its own. `start` and `url` in `discover` are paths. */
export async function openShop(t, app, pages, discover, group) {
  const site = await mutableSite(t, pages)
  const name = `shop${++shops}`
  const where = discover.start ? { start: site.origin + discover.start } : { url: site.origin + discover.url }
  const template = {
    name,
    locale: 'en-US',
    repair: 'off',
    fetch: { retries: 0 },
    discover: { ...discover, ...where },
    extract: [{ collection: name, ...group }],
  }
  await app.register(template)
  const records = () => app.records(name)
  return {
    ...site,
    name,
    template,
    records,
    crawl: (params?) => app.crawl(name, params),
    count: async () => (await records()).length,
    /** The price of each record, by its name. */
    prices: async () => Object.fromEntries((await records()).map((record) => [record.name, record.price])),
    change: (changed) => void Object.assign(site.pages, changed),
  }
}

export const pricesOf = (ids: number[]) => Object.fromEntries(ids.map((id) => [nameOf(id), priceOf(id)]))
