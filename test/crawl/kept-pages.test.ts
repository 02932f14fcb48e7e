import { randomBytes } from 'node:crypto'
import { sumBy } from 'es-toolkit'
import t from 'tap'
import { redactNamedValues } from '../../src/credentials/named-values.ts'
import { openStore } from '../../src/store/store.ts'
import { startApp } from '../support/app.ts'
import { keys } from '../support/client.ts'
import {
  counts,
  innPage,
  innPages,
  innTemplate,
  listPage,
  listTemplate,
  mutableSite,
  range,
} from '../support/mutable-site.ts'
import { onBothDatabases } from '../support/store.ts'

const TOKEN = 'k3Jd8sLq0Zx7Vb2Nm5Tt'
const BUDGET = 200_000
const keepingAll = (template) => ({ ...template, fetch: { ...template.fetch, keepPages: true } })

t.test('values that are named like credentials are removed, unless they were read', async (t) => {
  const redact = (text: string) => redactNamedValues(text, () => false)
  for (const text of [
    `<input value="${TOKEN}" type=hidden name="csrf_token">`,
    `<meta name=csrf-token content=${TOKEN}>`,
    `{"accessToken": "${TOKEN}"}`,
    `var s = "{\\"api_key\\":\\"${TOKEN}\\"}"`,
    `<a data-csrf='${TOKEN}'>`,
  ]) {
    t.notMatch(redact(text), TOKEN, text)
    t.equal(
      redactNamedValues(text, (value) => value === TOKEN),
      text,
    )
  }
  const content = `<input name="sku" value="${TOKEN}">{"key": "${TOKEN}", "password": "Password"}`
  t.equal(redact(content), content)
})

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine, keptPagesBytes: BUDGET })
  const crawl = async (request) => app.ended((await app.post('/v1/crawls', request)).id)
  const getPage = ({ id }, url: string) =>
    app.call('GET', `/v1/crawls/${id}/page?url=${encodeURIComponent(url)}`)

  t.test('pages with problems and failures are kept without secrets, until they are read well', async (t) => {
    const odd = `${innPage(2, { stars: 'many' as never })}<p>Hello ${TOKEN}</p><a href="/a?api_key=hush">Café</a>`
    const site = await mutableSite(t, {
      ...innPages(4),
      '/inn/2': (_, response) =>
        response
          .writeHead(200, { 'content-type': 'text/html; charset=latin1', 'set-cookie': `session=${TOKEN}` })
          .end(Buffer.from(odd, 'latin1')),
      '/inn/3': (_, response) => response.writeHead(403).end('Go away'),
    })
    await app.register(innTemplate('flawed', site.origin, 4))
    const first = await app.crawl('flawed')
    const [plain, flawed] = (await app.records('flawed', 'sort=id')).map(({ _id }) => _id)
    const path = `/v1/collections/flawed/records/${flawed}/page`
    const page = await app.call('GET', path)
    t.match(page.text, /many.*Hello REDACTED.*href="\/a">Café/)
    t.equal(page.headers.get('content-type'), 'text/plain; charset=utf-8')
    t.equal((await app.call('GET', path, undefined, { key: keys.read })).status, 403)
    t.equal((await app.call('GET', path.replace(flawed, plain))).status, 404)
    t.equal((await getPage(first, first.problems[0].url)).text, page.text)
    const [failed] = (await app.get(`/v1/crawls/${first.id}/pages?status=failed`)).pages
    t.equal(await app.get(`/v1/kept-pages/${failed.keptPage}`), 'Go away')
    t.equal((await app.graphql(`{ keptPage(record: "${flawed}") { text } }`)).keptPage.text, page.text)

    Object.assign(site.pages, innPages(4))
    await app.crawl('flawed')
    t.equal((await app.call('GET', path)).status, 404)
    t.equal((await getPage(first, failed.url)).status, 404)
  })

  t.test('the pages of a held crawl mend its records with no request', async (t) => {
    const site = await mutableSite(t, innPages(6))
    const template = { ...innTemplate('held', site.origin, 6), repair: 'off' }
    await app.register(template)
    await app.crawl('held')
    for (const id of range(1, 6))
      site.pages[`/inn/${id}`] = innPage(id).replace(/"street">\d+ Mill/, `"road">${id} New`)
    t.match(await app.crawl('held'), { status: 'held' })
    const before = await app.records('held', 'sort=id')
    const requests = site.requests.length

    template.extract[0].fields.street = '.road'
    const preview = await app.post('/v1/preview', { template, kept: { record: before[0]._id } })
    t.match(preview.records.held, [{ _id: before[0]._id, id: 1, street: '1 New Lane' }])
    await app.register(template)
    t.match(await crawl({ template: 'held', offline: true }), {
      status: 'done',
      records: counts({ changed: 6, unchanged: 12 }),
    })
    const after = await app.records('held', 'sort=id')
    t.same(
      after.map(({ street, _meta }) => [street, _meta.lastSeen]),
      before.map(({ id, _meta }) => [`${id} New Lane`, _meta.lastSeen]),
    )
    t.equal(site.requests.length, requests)
    t.match(await app.crawl('held'), { status: 'done', records: counts({ unchanged: 18 }) })
  })

  t.test('an offline crawl removes nothing, and puts no older page over a newer one', async (t) => {
    const site = await mutableSite(t, {
      '/list/1': listPage([1, 2, 3], '/list/2'),
      '/list/2': listPage([4, 5]),
      ...innPages(5),
    })
    const template = keepingAll(
      listTemplate('moved', site.origin, { detail: { link: 'a', fields: { street: '.street' } } }),
    )
    await app.register(template)
    await app.crawl('moved')
    site.pages['/list/2'] = listPage([3, 4], undefined, (id) => id * 11)
    await crawl({ template: 'moved', urls: [`${site.origin}/list/2`] })
    const requests = site.requests.length
    await app.register(
      keepingAll(
        listTemplate('moved', site.origin, {
          detail: { link: 'a', fields: { street: '.street', title: 'h1' } },
        }),
      ),
    )
    t.match(await crawl({ template: 'moved', offline: true }), {
      status: 'done',
      records: { removed: 0 },
      kept: [{ count: 1 }],
    })
    t.same(
      (await app.records('moved', 'sort=name')).map(({ price, title }) => [price, title]),
      [
        [10, 'Inn 1'],
        [20, 'Inn 2'],
        [33, 'Inn 3'],
        [44, 'Inn 4'],
        [50, null],
      ],
    )
    t.equal(site.requests.length, requests)
  })

  t.test('a CSV file is kept as its text and read again, and a large feed is not kept', async (t) => {
    const toCsv = (rows: number) => (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/csv' })
        .end(
          ['Code,Price,Note', ...range(1, rows).map((id) => `c${id},${id},${'n'.repeat(2000)}`)].join('\n'),
        )
    const site = await mutableSite(t, { '/list/1': toCsv(3) })
    const toTemplate = (fields: object) => ({
      ...keepingAll(listTemplate('file', site.origin)),
      discover: { type: 'sequence', url: `${site.origin}/list/{page}`, params: { page: { from: 1, to: 1 } } },
      extract: [
        {
          collection: 'file',
          table: { headers: ['Code'] },
          key: ['code'],
          fields: { code: { column: 'Code' }, ...fields },
        },
      ],
    })
    await app.register(toTemplate({}))
    t.match((await getPage(await app.crawl('file'), `${site.origin}/list/1`)).text, /^Code,Price/)
    await app.register(toTemplate({ price: { column: 'Price', type: 'number' } }))
    t.match(await crawl({ template: 'file', offline: true }), { status: 'done' })
    t.match(await app.records('file', 'sort=code'), [{ price: 1 }, { price: 2 }, { price: 3 }])
    site.pages['/list/1'] = toCsv(600)
    const large = await app.crawl('file')
    t.match(large, { status: 'done', records: { added: 597 } })
    t.equal((await getPage(large, `${site.origin}/list/1`)).status, 404)
  })

  t.test('the oldest pages go when the budget is full', async (t) => {
    const site = await mutableSite(t)
    for (const id of range(1, 6))
      site.pages[`/inn/${id}`] = `${innPage(id)}<!-- ${randomBytes(40_000).toString('hex')} -->`
    await app.register(keepingAll(innTemplate('large', site.origin, 6)))
    await app.crawl('large')
    const store = await openStore(app.settings)
    t.teardown(() => store.close())
    const pages = await store.db.selectFrom('kept_pages').select(['template', 'body']).execute()
    t.same(
      pages.map(({ template }) => template),
      ['large', 'large', 'large'],
    )
    t.ok(sumBy(pages, ({ body }) => body.length) <= BUDGET)
    t.match(
      (await app.call('POST', '/v1/crawls', { template: 'moved', offline: true })).text,
      'has no kept pages',
    )
  })
})
