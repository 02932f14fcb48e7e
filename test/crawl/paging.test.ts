import { readFileSync } from 'node:fs'
import t from 'tap'
import { startSampleSites } from '../../src/demo/sites/server.ts'
import { readTemplate } from '../../src/template/read.ts'
import { siteOf } from '../fetch/support.ts'
import { startApp } from '../support/app.ts'
import { cursorApi, idsOf, PAGE_SIZE, sendJson, sessionSite, storedIds } from '../support/paged-sites.ts'

t.setTimeout(300_000)
const app = await startApp(t)
let serial = 0

async function register(makeTemplate) {
  const name = `paged${++serial}`
  await app.register(makeTemplate(name))
  return { crawl: () => app.crawl(name), ids: () => storedIds(app, name), name }
}

const sizes = { osl: 11, ams: 7, rix: 2, vie: 8 }
const sources = {
  cursors: async (t) => cursorApi(t, sizes),
  'Link headers': async (t) => {
    const site = await cursorApi(t, sizes)
    const { template } = site
    return Object.assign(site, { template: (name) => template(name, '/link') })
  },
  'a session': (t) => sessionSite(t, sizes, 'link'),
  'submit buttons': (t) => sessionSite(t, sizes, 'button'),
  postbacks: (t) => sessionSite(t, sizes, 'postback'),
}

for (const [kind, open] of Object.entries(sources)) {
  t.test(`paging by ${kind}`, async (t) => {
    const site = await open(t)
    const { crawl, ids } = await register(site.template)
    t.match(await crawl(), { status: 'done', pages: { fetched: 11, failed: 0 }, records: { added: 28 } })
    t.same(await ids(), site.all(), 'each search is read to its end')

    let expiries = 1
    site.intercept = (response, { city, page }) =>
      city === 'osl' && page === 3 && expiries-- > 0 && response.writeHead(400).end()
    t.match(
      await crawl(),
      { status: 'done', records: { added: 0, unchanged: 28 } },
      'what expires is fetched anew',
    )

    for (const fail of [
      (response) => response.writeHead(404).end(),
      (response) => sendJson(response, { status: 'failure', message: 'Backend busy' }),
    ]) {
      site.intercept = (response, { city, page }) => city === 'osl' && page === 2 && fail(response)
      for (const _ of [1, 2]) t.match(await crawl(), { status: 'partial', records: { removed: 0 } })
    }

    site.intercept = () => false
    site.lists.osl.splice(1, 4)
    t.match(await crawl(), { status: 'done', records: { added: 0, removed: 4 } }, 'a list loses a page')
    t.same(await ids(), site.all())
  })
}

t.test('records with no key keep their ids while tokens and cursors change', async (t) => {
  const site = await cursorApi(t, sizes)
  const { crawl } = await register((name) => {
    const template = site.template(name)
    const page = { collection: `${name}_pages`, fields: { first: { json: '$.items[0].id' } } }
    return { ...template, extract: [{ ...template.extract[0], key: undefined }, page] }
  })
  t.match(await crawl(), { status: 'done', records: { added: 39 } })
  t.match(await crawl(), { status: 'done', records: { added: 0, removed: 0, unchanged: 39 } })
})

t.test('a cursor that ends early or is renamed removes nothing', async (t) => {
  const site = await cursorApi(t, { osl: 11, ams: 30 })
  const { crawl } = await register(site.template)
  await crawl()
  const items = site.slice('osl', 2).map((id) => ({ id }))
  const answer = (body) => {
    site.intercept = (response, { city, page }) => city === 'osl' && page === 2 && sendJson(response, body)
  }
  for (const body of [
    { items, cursor: null },
    { items: [], cursor: null },
  ]) {
    answer(body)
    t.match(await crawl(), { records: { removed: 0 } })
    site.intercept = () => false
    t.match(await crawl(), { status: 'done', records: { unchanged: 41 } })
  }
  answer({ items, nextPageToken: 'abc' })
  for (const _ of [1, 2, 3]) t.match(await crawl(), { status: 'partial', records: { removed: 0 } })
})

/** An API that gives `answer(request)` as JSON, with a template that reads its items. */
async function apiOf(t, answer, discover) {
  const site = await siteOf(t, {
    '*': (response, request) => {
      const { ids = [], status, ...rest } = answer(request)
      sendJson(response, { items: ids.map((id) => ({ id })), ...rest }, status)
    },
  })
  const registered = await register((name) => ({
    name,
    discover: JSON.parse(JSON.stringify(discover).replaceAll('ORIGIN', site.origin)),
    extract: [{ collection: name, json: '$.items[*]', key: ['id'], fields: { id: { json: 'id' } } }],
  }))
  return { ...registered, site }
}

const eight = idsOf('a', 8)
const pageOf = (page, list = eight) => list.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
const cursorNext = { type: 'form', url: 'ORIGIN/', next: { json: 'cursor', sendAs: 'c' } }

t.test('cursors that repeat', async (t) => {
  const long = idsOf('a', 30)
  let calls = 0
  for (const [kind, answer, status, count] of [
    ['is ignored', () => ({ ids: pageOf(1), cursor: 2 }), 'partial', 3],
    ['is stuck', (c) => ({ ids: pageOf(c), cursor: 2 }), 'partial', 6],
    ['goes in a circle', (c) => ({ ids: pageOf(c, long), cursor: c < 5 ? c + 1 : 3 }), 'partial', 15],
    ['stays on a short last page', (c) => ({ ids: pageOf(c), cursor: Math.min(c + 1, 3) }), 'done', 8],
    ['stays on an empty page', (c) => ({ ids: pageOf(c), cursor: Math.min(c + 1, 4) }), 'done', 8],
    [
      'leads over empty pages',
      (c) => ({ ids: pageOf(c > 6 ? 2 : c > 1 ? 9 : 1), cursor: c < 7 && c + 1 }),
      'done',
      6,
    ],
    ['is a handle that the site advances', () => ({ ids: pageOf(++calls), cursor: 7 }), 'done', 8],
  ]) {
    const { crawl, site } = await apiOf(t, ({ query }) => answer(Number(query.get('c') ?? 1)), cursorNext)
    t.match(await crawl(), { status, records: { added: count } }, `a cursor that ${kind}`)
    t.ok(site.pages().length < 20)
  }
})

t.test('a counter works with every model, wherever the request has it', async (t) => {
  const next = { counter: 'page' }
  const inQuery = ({ query }) => query.get('page')
  for (const [discover, readPage] of [
    [{ type: 'links', start: 'ORIGIN/list?page=1', next }, inQuery],
    [{ type: 'links', start: 'ORIGIN/list/{page}', next }, ({ url }) => url.slice(6)],
    [
      {
        type: 'sequence',
        url: 'ORIGIN/{n}?page={page}',
        params: { n: { from: 1 } },
        stopAfterMisses: 2,
        next,
      },
      inQuery,
    ],
    [
      { type: 'form', url: 'ORIGIN/', method: 'POST', params: { q: 'x', page: 1 }, next },
      ({ body }) => /^q=x&page=(\d)$/.exec(body)[1],
    ],
    [{ type: 'form', url: 'ORIGIN/', body: '<p>{page}</p>', next }, ({ body }) => body.slice(3, -4)],
    [
      {
        type: 'form',
        url: 'ORIGIN/',
        json: { at: { skip: 0 } },
        next: { counter: 'skip', from: 0, step: 3 },
      },
      ({ body }) => JSON.parse(body).at.skip / 3 + 1,
    ],
  ]) {
    const { crawl, ids } = await apiOf(t, (request) => ({ ids: pageOf(Number(readPage(request))) }), discover)
    t.match(await crawl(), { status: 'done', pages: { failed: 0 } }, JSON.stringify(discover))
    t.same(await ids(), eight)
  }
})

t.test('a counter ends at a 404 or a repeat, but not at records that another search gave', async (t) => {
  const discover = { type: 'form', url: 'ORIGIN/', params: { q: [6, 8] }, next: { counter: 'p' } }
  for (const pastTheEnd of [() => ({ status: 404 }), (list) => ({ ids: pageOf(1, list).reverse() })]) {
    const { crawl, ids } = await apiOf(
      t,
      ({ query }) => {
        const list = eight.slice(0, Number(query.get('q')))
        const ids = pageOf(Number(query.get('p')), list)
        return ids.length > 0 ? { ids } : pastTheEnd(list)
      },
      discover,
    )
    for (const _ of [1, 2]) t.match(await crawl(), { status: 'done', pages: { failed: 0 } })
    t.same(await ids(), eight)
  }
})

t.test('with a counter, records go only when the list has really become shorter', async (t) => {
  const list = idsOf('a', 14)
  let fault = (_page) => undefined
  const { crawl, ids } = await apiOf(
    t,
    ({ query }) => fault(Number(query.get('p'))) ?? { ids: pageOf(Number(query.get('p')), list) },
    { type: 'form', url: 'ORIGIN/', next: { counter: 'p' } },
  )
  await crawl()
  for (const [kind, answer] of Object.entries({
    'an ignored counter': () => ({ ids: pageOf(1, list) }),
    'an error with status 200': (page) => (page === 4 ? { code: 503 } : undefined),
    'an empty page in mid-list': (page) => (page === 4 ? {} : undefined),
  })) {
    fault = answer
    t.match(await crawl(), { status: /partial|held/, records: { removed: 0 } }, kind)
    fault = () => undefined
    t.match(await crawl(), { status: 'done', records: { unchanged: 14 } })
  }
  list.length = 11
  for (const _ of [1, 2]) t.match(await crawl(), { status: 'done' })
  t.same(await ids(), list.toSorted())
})

t.test('a counter pages through lists of links, and leaves the linked pages alone', async (t) => {
  const site = await siteOf(t, {
    '/': (response, { query }) =>
      response.end(
        `<html><a href="/about">About</a>${pageOf(Number(query.get('p'))).map((id) => `<a href="/item/${id}">${id}</a>`)}</html>`,
      ),
    '/about': '<html><a href="/about">About</a></html>',
    '*': (response, { url }) => response.end(`<html><h1>${url.slice(6)}</h1></html>`),
  })
  const { crawl, ids } = await register((name) => ({
    name,
    discover: { type: 'links', start: site.origin, next: { counter: 'p' } },
    extract: [{ collection: name, key: ['id'], fields: { id: 'h1' } }],
  }))
  t.match(await crawl(), { status: 'done' })
  t.same(await ids(), eight)
  t.notOk(site.pages().some((path) => /^\/\w.*p=/.test(path)))
})

t.test("an HTML page's Link header is not followed, nor any with `next: false`", async (t) => {
  for (const [type, next, requests] of [
    ['text/html', undefined, 1],
    ['application/json', false, 1],
    ['application/json', undefined, 2],
  ]) {
    const site = await siteOf(t, {
      '*': (response, { url }) =>
        response
          .writeHead(200, { 'content-type': type, link: '</?page=2>; rel=next' })
          .end(type === 'text/html' ? `<html>id=${url.length}</html>` : `["id=${url.length}"]`),
    })
    const { crawl } = await register((name) => ({
      name,
      discover: { type: 'links', start: site.origin, next },
      extract: [{ collection: name, regex: 'id=(?<id>\\d+)', key: ['id'] }],
    }))
    t.match(await crawl(), { status: 'done', pages: { fetched: requests } })
  }
})

t.test(
  'a value of `before` with no placeholder is sent as a parameter, and a link can be the URL',
  async (t) => {
    let nonce = 0
    const site = await siteOf(t, {
      '/': (response) =>
        response.end(
          `<html><input value="n0nce-${++nonce}-xyz"><a href="/files/v${nonce}.json">x</a></html>`,
        ),
      '*': (response, { url }) =>
        sendJson(response, url === `/files/v${nonce}.json?nonce=n0nce-${nonce}-xyz` ? { rate: 'ok' } : {}),
    })
    const fields = { nonce: { css: 'input', attr: 'value' }, file: { css: 'a', attr: 'href' } }
    const { crawl, name } = await register((name) => ({
      name,
      fetch: { before: [{ url: site.origin, fields }] },
      discover: { type: 'form', url: '{file}' },
      extract: [{ collection: name, fields: { rate: { json: 'rate' } } }],
    }))
    t.match(await crawl(), { status: 'done', records: { added: 1 } })
    t.match(await crawl(), { status: 'done', records: { unchanged: 1 } })
    t.notMatch(JSON.stringify(await app.records(name)), /n0nce/)
  },
)

t.test("the demo's fare API is read whole, and previewed with no URL", async (t) => {
  const { origin, close } = await startSampleSites()
  t.teardown(close)
  const text = readFileSync('templates/fares.yaml', 'utf8').replaceAll('http://127.0.0.1:4001', origin)
  await app.register(readTemplate(text).value)
  const crawl = await app.crawl('fares')
  t.match(crawl, { status: 'done', problemCount: 0 })
  t.ok(crawl.pages.fetched > 20 && crawl.records.added > 200)
  const preview = await app.post('/v1/preview', { template: 'fares', params: { origin: 'SIN' } })
  t.match(preview, {
    status: 'done',
    records: { fares: [{ origin: 'SIN' }] },
    next: /origin=SIN.*&cursor=\w/,
  })
})

t.test("an API's short cursor may count within the search that its session keeps", async (t) => {
  let city = ''
  const { crawl, ids } = await apiOf(
    t,
    ({ query }) => {
      city = query.get('city') ?? city
      const after = Number(query.get('after'))
      return { ids: pageOf(after + 1, idsOf(city, 8)), next: after < 2 ? `/more?after=${after + 1}` : null }
    },
    { type: 'form', url: 'ORIGIN/', params: { city: ['a', 'b', 'c'] }, next: '$.next' },
  )
  t.match(await crawl(), { status: 'done' })
  t.same(
    await ids(),
    [...'abc'].flatMap((city) => idsOf(city, 8)),
  )
})
