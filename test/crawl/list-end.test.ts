import t from 'tap'
import { siteOf } from '../fetch/support.ts'
import { startApp } from '../support/app.ts'
import { idsOf, sendJson } from '../support/paged-sites.ts'

t.setTimeout(300_000)
const app = await startApp(t)
let serial = 0

const pageOf = (page: number, length = 35) => idsOf('a', length).slice((page - 1) * 10, page * 10)
const toHtml = (ids: string[], pager = '') => `<html><ul><li>${ids.join('<li>')}</ul>${pager}</html>`
const counter = { counter: 'page' }
const JSON_GROUP = { json: '$.ids[*]', fields: { id: { json: '$' } } }
const HTML_GROUP = { each: 'li', fields: { id: ':scope' } }

/** `respond` gives a status, an HTML page or JSON. */
async function crawlList(t, next, respond, group: object = JSON_GROUP, params = { q: ['a'] }) {
  const site = await siteOf(t, {
    '/list': (response, { query }) => {
      const body = respond(Object.fromEntries(query))
      if (typeof body === 'number') response.writeHead(body).end()
      else if (typeof body === 'string') response.writeHead(200, { 'content-type': 'text/html' }).end(body)
      else sendJson(response, body)
    },
  })
  const name = `list${++serial}`
  await app.register({
    name,
    fetch: { retries: 0 },
    discover: { type: 'form', url: `${site.origin}/list`, params, next },
    extract: [{ collection: name, key: ['id'], ...group }],
  })
  return app.crawl(name)
}

t.test('a first crawl is partial if the site shows that its list goes on', async (t) => {
  const cursor = { json: '$.cursor', sendAs: 'cursor' }
  for (const [next, respond, stoppedBecause, group] of [
    [counter, () => ({ ids: pageOf(1) }), /may ignore the counter/],
    [counter, () => toHtml(pageOf(1)), /may ignore the counter/, HTML_GROUP],
    [counter, () => ({ ids: pageOf(1), meta: { total_count: 35 } }), /has 35 items, but its pages had 10/],
    [counter, ({ page }) => ({ ids: pageOf(+page + 1), total: 35 }), /`from: 0`/],
    [counter, ({ page }) => toHtml(pageOf(+page + 1), '<a href="?page=0">1</a>'), /page 0/, HTML_GROUP],
    [counter, ({ page }) => ({ ids: page > 2 ? [] : pageOf(page), total: 35 }), /narrower searches/],
    [counter, ({ page }) => (page > 2 ? 400 : { ids: pageOf(page) }), /HTTP 400/],
    [
      { counter: 'offset', step: 20 },
      ({ offset }) => ({ ids: pageOf(offset / 10 + 1), total: 35 }),
      /A page has 10, so set `step`/,
    ],
    [
      counter,
      ({ page }) => ({ ids: +page === 2 ? [...pageOf(2).slice(1), pageOf(1)[3]] : pageOf(page), total: 35 }),
      /fixed order/,
    ],
    ['.nxt', () => toHtml(pageOf(1), '<a rel=next href="?p=2">2</a>'), /rel="next"/, HTML_GROUP],
    [cursor, () => ({ ids: pageOf(1), has_more: true }), /more follows/],
    [cursor, () => ({ ids: pageOf(1), next_cursor: 'abc' }), /has `next_cursor`/],
  ])
    t.match(await crawlList(t, next, respond, group), { status: 'partial', stoppedBecause })
})

t.test('a list that is read to its end is done', async (t) => {
  const filtered = { ...JSON_GROUP, json: "$.ids[?!match(@, 'a1.')]" }
  const nested = { ...JSON_GROUP, json: '$.results[*].ids[*]' }
  const withPager = ({ page = 1 }) =>
    toHtml(
      pageOf(page),
      `${page > 1 ? `<a href="?q=a&page=${page - 1}">Previous</a>` : ''}${page < 4 ? `<a href="?q=a&page=${+page + 1}">Next</a>` : ''}`,
    )
  for (const [kind, next, respond, added, group] of [
    ['one short page that repeats', counter, () => ({ ids: pageOf(1, 7) }), 7],
    ['one full page that is the total', counter, () => ({ ids: pageOf(1), total: 10 }), 10],
    ['an estimated total', counter, ({ page }) => ({ ids: pageOf(page), total: 900 }), 35],
    ["a facet's total", counter, ({ page }) => ({ ids: pageOf(page, 20), facets: { total: 90 } }), 20],
    ['a 400 after a short page', counter, ({ page }) => (page > 4 ? 400 : { ids: pageOf(page) }), 35],
    ['a page that is filtered out', counter, ({ page }) => ({ ids: pageOf(page) }), 25, filtered],
    ['lists in a wrapper', counter, ({ page }) => ({ results: [{ ids: pageOf(page) }] }), 35, nested],
    ['an offset', { counter: 'offset', step: 10 }, ({ offset }) => ({ ids: pageOf(offset / 10 + 1) }), 35],
    ['a selector that matches "Previous" too', 'a', withPager, 35, HTML_GROUP],
  ])
    t.match(await crawlList(t, next, respond, group), { status: 'done', records: { added } }, kind)
})

t.test('one search with a second page shows that the counter works', async (t) => {
  const respond = ({ q, page }) => ({ ids: pageOf(q === 'short' ? 1 : page) })
  t.match(await crawlList(t, counter, respond, JSON_GROUP, { q: ['short', 'long'] }), { status: 'done' })
})

t.test('a counter goes on past an empty page if the total is not reached', async (t) => {
  const respond = ({ page }) => ({ ids: page === '2' ? [] : pageOf(page), total: 35 })
  t.match(await crawlList(t, counter, respond), { status: 'partial', records: { added: 25 } })
})
