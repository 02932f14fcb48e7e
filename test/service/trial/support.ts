import { text as readBody } from 'node:stream/consumers'
import { chunk, range } from 'es-toolkit'
import { serve } from '../../support/site.ts'

const WORDS = 'Amber Birch Cedar Delta Ember Fjord Grove Heron Iris Juniper Kestrel Lotus Maple'.split(' ')

export const nameOf = (n: number) => `${WORDS[n % 13]} ${WORDS[Math.floor(n / 13) % 13]} lamp`
export const lamps = (count: number, from = 0) =>
  range(from, from + count).map((n) => ({ name: nameOf(n), price: 10.5 + n }))
export const pagesOf = chunk(lamps(57), 12)

export const card = ({ name, price }) =>
  `<li class="item"><h3 class="name">${name}</h3><span class="price">$${price.toFixed(2)}</span></li>`
export const cards = (rows) =>
  rows.length > 0 ? `<ul class="items">${rows.map(card).join('')}</ul>` : '<p>No lamps were found.</p>'
export const table = (rows) =>
  `<table><tr>${Object.keys(rows[0])
    .map((name) => `<th>${name}`)
    .join('')}${rows
    .map(
      (row) =>
        `<tr>${Object.values(row)
          .map((value) => `<td>${value}`)
          .join('')}`,
    )
    .join('')}</table>`
export const select = (name: string, values: string[], first = '') =>
  `<select name="${name}">${first}${values.map((value) => `<option>${value}</option>`).join('')}</select>`

export const page = (content: string, lang = 'en') =>
  `<!doctype html><html lang="${lang}"><title>Acme</title><header><a href="/">Acme</a></header><main>${content}</main>`

/** Serves what `respond` gives: a page's content, a whole document, JSON, or nothing for 404. Gives the site's origin. */
export function serveSite(t, respond) {
  return serve(t, async (request, response) => {
    const { pathname: path, searchParams } = new URL(request.url ?? '', 'http://site')
    const body = await readBody(request)
    const params = new URLSearchParams(body || searchParams)
    const result = respond({ path, params, body, request, response })
    if (response.writableEnded) return
    const isJson = typeof result === 'object'
    response.writeHead(result === undefined ? 404 : 200, {
      'content-type': isJson ? 'application/json' : 'text/html; charset=utf-8',
    })
    response.end(
      isJson
        ? JSON.stringify(result)
        : result?.startsWith('<!doctype')
          ? result
          : page(result ?? 'Not found'),
    )
  })
}

let templates = 0

/** Registers a proposed template under names of its own, and crawls. */
export async function crawlProposed(app, proposed) {
  const suffix = `_${++templates}`
  const renamed = JSON.stringify(proposed, (key, value) =>
    key === 'collection' || key === 'parent' ? value + suffix : value,
  )
  const template = { ...JSON.parse(renamed), name: `site${suffix}` }
  await app.register(template)
  const { status, stoppedBecause } = await app.crawl(template.name)
  return { status, stoppedBecause, template, records: await app.records(template.extract[0].collection) }
}

/** Asserts that the first candidate for a URL, with no edit, stores just these rows. A column may be in any field. */
export async function checkFirstTry(t, app, url: string, rows: object[]) {
  const { candidates, message } = await app.post('/v1/suggest', { pages: [{ url }] })
  const [candidate] = candidates
  if (!candidate) throw new Error(message)
  const { status, stoppedBecause, records, template } = await crawlProposed(app, candidate.template)
  const missing = rows.filter((row) =>
    records.every((record) => Object.values(row).some((value) => !Object.values(record).includes(value))),
  )
  t.same([status, records.length, missing.slice(0, 2)], ['done', rows.length, []], 'every row is stored', {
    stoppedBecause,
    template: JSON.stringify(candidate.template),
    questions: candidate.questions?.map(({ text }) => text),
  })
  return { ...candidate, group: candidate.template.extract[0], registered: template }
}
