import { gzipSync } from 'node:zlib'
import { sumBy } from 'es-toolkit'
import t from 'tap'
import { openResponse } from '../../src/document/open.ts'
import { compileTemplate } from '../../src/extract/compile.ts'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { spawnServer } from '../support/command.ts'
import { feedFormats, feedRows, feedTemplate, sendFeed } from '../support/feeds.ts'
import { counts, mutableSite, range } from '../support/mutable-site.ts'
import { seeded } from '../support/random.ts'
import { onBothDatabases, scratchFolder } from '../support/store.ts'

/** These rows come to more than can be held in memory, so a feed of them is never read whole. */
const hugeRows = () => feedRows(1100, 20_000)

let made = 0
async function setUp(t, app, format: string, group = {}) {
  const site = await mutableSite(t)
  const name = `feed${++made}`
  const template = feedTemplate(name, site.origin, format, group)
  let text = ''
  function publish(rows, { more = undefined, ...options } = {}) {
    text = typeof rows === 'string' ? rows : feedFormats[format].write(rows, more)
    site.pages['/1'] = sendFeed(format, text, options)
  }
  async function crawl() {
    await app.register(template)
    return app.crawl(name)
  }
  /** Compares the stored records with those of the feed read whole. */
  async function checkRecords() {
    const url = `${site.origin}/1`
    const page = await openResponse(
      { body: Buffer.from(text), contentType: feedFormats[format].type },
      { tables: true },
    )
    const { records } = compileTemplate(template).read(Object.assign(page, { url }))
    for (const [index, { collection, fields }] of template.extract.entries()) {
      const names = Object.keys(fields)
      const describe = (id, values) => JSON.stringify([id, names.map((field) => values[field])])
      t.same(
        (await app.records(collection)).map((record) => describe(record._id, record)).sort(),
        records.flatMap(({ id, group, values }) => (group === index ? describe(id, values) : [])).sort(),
      )
    }
  }
  return { site, name, template, publish, crawl, checkRecords }
}

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })

  t.test('a large feed is stored, confirmed, changed and shortened as a small one is', async (t) => {
    const { site, name, publish, crawl, checkRecords } = await setUp(t, app, 'json')
    const rows = feedRows()
    publish(rows, { etag: '"1"' })
    const first = await crawl()
    t.match(first, { status: 'done', pages: { fetched: 1 }, records: counts({ added: 1200 }) })
    const unchanged = { status: 'done', pages: { unchanged: 1 }, records: counts({ unchanged: 1200 }) }
    for (const etag of ['"1"', '"2"', '"2"']) {
      publish(rows, { etag })
      const again = await crawl()
      t.match(again, { ...unchanged, health: [{ records: 1200, fields: [{ fillRate: 1 }] }] })
      t.ok((await app.records(name)).every(({ _meta }) => _meta.lastSeen >= again.startedAt))
    }
    t.equal(site.requests.filter((path) => path === '/1').length, 4)

    rows[700].price = 750
    publish(rows.slice(3).reverse())
    t.match(await crawl(), { status: 'done', records: counts({ changed: 1, unchanged: 1196, removed: 3 }) })
    await checkRecords()
    publish(rows.slice(3, 900))
    t.match(
      await crawl(),
      { status: 'done', records: counts({ unchanged: 897, removed: 300 }) },
      'now read whole',
    )
  })

  t.test('rows that are as they were keep their records, however the others change', async (t) => {
    for (const format of engine === 'sqlite' ? ['json', 'jsonl', 'xml', 'csv'] : ['xml']) {
      const { name, publish, crawl, checkRecords } = await setUp(t, app, format)
      const { int, shuffle } = seeded(format.length)
      let rows = feedRows(format === 'csv' ? 3000 : undefined)
      publish(rows, { more: { at: 0 } })
      await crawl()
      for (const at of [1, 2]) {
        const added = range(1, 4).map((id) => ({ ...rows[0], sku: `N${at}-${id}` }))
        const kept = shuffle(rows).slice(3)
        rows = shuffle([
          ...added,
          ...kept.map((row, index) => (index < 9 ? { ...row, price: row.price + int(1, 9) } : row)),
        ])
        publish(rows, { more: { at } })
        const { next } = await app.get(`/v1/changes?collection=${name}&cursor=now`)
        const result = await crawl()
        t.match(result, {
          status: 'done',
          records: counts({ added: 4, changed: 9, removed: 3, unchanged: rows.length - 13 }),
          health: [{ records: rows.length, fields: range(1, 3).map(() => ({ fillRate: 1 })) }],
        })
        t.equal((await app.get(`/v1/changes?collection=${name}&cursor=${next}`)).changes.length, 16)
      }
      await checkRecords()
    }
  })

  t.test('a row or a value that the feed still shows is kept', async (t) => {
    const { name, publish, crawl } = await setUp(t, app, 'json')
    const rows = feedRows()
    publish(rows)
    await crawl()
    const { price, ...withoutPrice } = rows[600]
    const { sku, ...withoutKey } = rows[1100]
    publish(rows.with(600, { ...withoutPrice, cost: price }).with(1100, { code: sku, ...withoutKey }))
    for (const _ of [1, 2]) {
      const result = await crawl()
      t.match(result, { status: 'partial', records: { removed: 0, changed: 0 }, kept: [{ count: 1 }] })
      t.match(result.stoppedBecause, /price is no longer read/)
    }
    t.equal((await app.records(name)).find((record) => record.sku === 'P601').price, 701)
  })
})

const app = await startApp(t)

for (const [format, gzip] of [
  ['csv', 'file'],
  ['jsonl', 'encoding'],
  ['json', ''],
  ['xml', 'file'],
]) {
  t.test(
    `${format} over the limit of a page gives the records of the whole, and loses none if cut off`,
    async (t) => {
      const { site, publish, crawl, checkRecords } = await setUp(t, app, format)
      const rows = hugeRows()
      publish(rows, { gzip })
      t.match(await crawl(), { status: 'done', records: counts({ added: 1100 }) })
      await checkRecords()

      const text = feedFormats[format].write(rows)
      site.pages['/1'] = (_request, response) => {
        response.writeHead(200, { 'content-type': feedFormats[format].type })
        response.write(text.slice(0, -100_000), () => response.destroy())
      }
      t.match(await crawl(), { status: 'failed', records: counts({}), kept: [{ count: 1100 }] })
      // This time HTTP does not show the cut.
      publish(text.slice(0, -100_000))
      t.match(await crawl(), { status: /failed|held/, pages: { failed: 1 }, records: { removed: 0 } })
      publish(rows, { gzip })
      t.match(await crawl(), { status: 'done', records: counts({ unchanged: 1100 }) })
    },
  )
}

t.test('a CSV file that ends inside a row is said to be cut, and the template is not blamed', async (t) => {
  const site = await mutableSite(t)
  const text = `sku,name,price,note\n${range(1, 20)
    .map((row) => `P${row},Part ${row},5,new\n`)
    .join('')}`
  const fields = { sku: { column: 'sku' }, price: { column: 'price', type: 'number' } }
  await app.register(feedTemplate('cut_csv', site.origin, 'csv', { table: { headers: ['sku'] }, fields }))
  function crawl(body: string) {
    site.pages['/1'] = sendFeed('csv', body, {})
    return app.crawl('cut_csv')
  }
  const cut = text.slice(0, text.indexOf('Part 18') + 2)
  t.match(await crawl(cut), { status: 'partial', stoppedBecause: /^1 row was rejected.*cut short/ })
  t.match(await crawl(text), { status: 'done' })
  t.match(await crawl(cut), { status: 'held', stoppedBecause: /^The site's response is incomplete/ })
})

t.test('a CSV row that is as it was takes its meaning from the header and the rows above', async (t) => {
  const { name, publish, crawl, checkRecords } = await setUp(t, app, 'csv')
  const rows = feedRows(3000).map((row) => ({ ...row, brand: `Make ${row.sku}` }))
  publish(rows)
  await crawl()
  const renamed = rows.map((row, at) => (at % 100 === 0 || at === 2999 ? { ...row, name: `New ${at}` } : row))
  publish(renamed)
  t.match(await crawl(), { status: 'done', records: counts({ changed: 31, unchanged: 2969 }) })

  const subtotal = {
    sku: 'Subtotal',
    name: '',
    price: sumBy(rows.slice(0, 100), ({ price }) => price),
    text: '',
    brand: '',
  }
  publish(renamed.toSpliced(100, 0, subtotal))
  t.match(await crawl(), { status: 'done', records: counts({ unchanged: 3000 }) })
  publish(renamed)
  await crawl()

  publish(feedFormats.csv.write(renamed).replace('name,price,text,brand', 'brand,price,text,name'))
  await crawl()
  await checkRecords()
  t.ok((await app.records(name)).every((record) => record.name.startsWith('Make')))
})

t.test('a small file in gzip is read too', async (t) => {
  const body = gzipSync('sku,price\nP1,5\n')
  t.match((await openResponse({ body }, { tables: true })).text, /<td>P1<\/td>/)
  await t.rejects(
    openResponse({ body: body.subarray(0, -12) }, { tables: true }),
    /gzip file is damaged or cut short/,
  )
})

t.test('values after the rows, a parent for the whole feed and children of its rows are read', async (t) => {
  const fields = { currency: { css: 'currency', scope: 'page' } }
  const { name, template, publish, crawl, checkRecords } = await setUp(t, app, 'xml', { fields })
  Object.assign(template.extract[0], { parent: `${name}_shops` })
  template.extract.unshift({ collection: `${name}_shops`, fields: { day: 'day' } })
  template.extract.push({
    collection: `${name}_tags`,
    parent: name,
    each: 'tag',
    fields: { tag: { attr: 'is' } },
  })
  const rows = hugeRows().map((row) => ({ ...row, tags: '<tag is="a"/><tag is="a"/>' }))
  publish(rows, { more: { currency: 'EUR', day: 'Monday' } })
  t.match(await crawl(), { status: 'done', duplicates: 0, records: counts({ added: 3301 }) })
  await checkRecords()
})

t.test(
  'rows that are as they were follow a value that changes around them, and meet a new row with their key',
  async (t) => {
    const fields = { day: { json: '$.day', scope: 'page' }, week: { json: '^.week' } }
    for (const field of ['day', 'week']) {
      const { publish, crawl, checkRecords } = await setUp(t, app, 'json', {
        fields: { [field]: fields[field] },
      })
      const rows = feedRows()
      publish(rows, { more: { [field]: 1 } })
      await crawl()
      publish(rows, { more: { [field]: 2 } })
      t.match(await crawl(), { status: 'done', records: counts({ changed: 1200 }) })
      publish([...rows, rows[500], { ...rows[600], price: 1 }], { more: { [field]: 2 } })
      t.match(await crawl(), { duplicates: 1, records: counts({ unchanged: 1200, rejected: 1 }) })
      await checkRecords()
    }
  },
)

t.test('equal rows with no key are numbered across parts', async (t) => {
  const { publish, crawl, checkRecords } = await setUp(t, app, 'jsonl', { key: undefined })
  const rows = feedRows(400)
  publish([...rows, ...rows, ...rows])
  t.match(await crawl(), { status: 'done', duplicates: 0, records: counts({ added: 1200 }) })
  await checkRecords()
})

t.test('a key that repeats in another part is a duplicate or a collision, in every crawl', async (t) => {
  const fields = { tags: { json: 'tags', list: true } }
  const { publish, crawl, checkRecords } = await setUp(t, app, 'json', { fields })
  const rows = feedRows().map((row) => ({ ...row, tags: ['b'] }))
  publish([...rows, { ...rows[0], tags: ['a'] }, { ...rows[1], price: 1 }], { etag: '"1"' })
  for (const records of [{ added: 1200 }, { unchanged: 1200 }]) {
    t.match(await crawl(), { status: 'partial', duplicates: 1, records: counts({ ...records, rejected: 1 }) })
    await checkRecords()
  }
})

t.test('a late value that contradicts the locale counts for the earlier parts', async (t) => {
  const fields = { day: { column: 'day', type: 'date' } }
  const { name, publish, crawl, checkRecords } = await setUp(t, app, 'csv', { fields })
  publish(feedRows(1500).map((row, index) => ({ ...row, day: index === 1300 ? '13/04/2027' : '03/04/2027' })))
  for (const _ of [1, 2]) t.match(await crawl(), { problemCount: 1500 })
  t.same(new Set((await app.records(name)).map(({ day }) => day)), new Set([null]))
  await checkRecords()
})

t.test('a fault is reported with its line in the feed', async (t) => {
  const rows = hugeRows()
  const csv = await setUp(t, app, 'csv')
  csv.publish(rows.with(800, { ...rows[800], name: 'Lamp, red' }))
  t.match(await csv.crawl(), {
    status: 'partial',
    records: { added: 1099 },
    problems: [{ message: /line 802 has 5/ }],
  })
  const lines = await setUp(t, app, 'jsonl')
  lines.publish(feedFormats.jsonl.write(rows).replace('"P801",', '"P801"'))
  t.match(await lines.crawl(), { status: 'partial', stoppedBecause: /not valid at line 801:/ })
})

t.test('a template that needs the whole feed gets it, or else is told why not', async (t) => {
  const fields = { first: { json: '$.items[0].name', scope: 'page' } }
  const { publish, crawl, checkRecords } = await setUp(t, app, 'json', { fields })
  publish(feedRows())
  t.match(await crawl(), { status: 'done', records: counts({ added: 1200 }) })
  await checkRecords()
  publish(hugeRows())
  t.match(await crawl(), {
    status: 'failed',
    records: counts({}),
    stoppedBecause: /limit of 20 MB, and it cannot be read in parts: the field \w+\.first differs/,
  })
})

t.test('a value that turns out to depend on a middle part is read from the whole after all', async (t) => {
  const fields = { sale: { json: '$..sale', scope: 'page' } }
  const { publish, crawl, checkRecords } = await setUp(t, app, 'json', { fields })
  const rows = feedRows()
  publish(rows.with(700, { ...rows[700], sale: 'yes' }))
  t.match(await crawl(), { status: 'done', duplicates: 0, records: counts({ added: 1200 }) })
  await checkRecords()
})

t.test('`next` is followed, and a total is checked against all the rows', async (t) => {
  const { site, template, publish, crawl } = await setUp(t, app, 'json')
  Object.assign(template, { discover: { type: 'links', start: `${site.origin}/1`, next: '$.next' } })
  const rows = feedRows(2400)
  publish(rows.slice(0, 1200), { more: { next: '/2', total: 2400 } })
  site.pages['/2'] = sendFeed('json', feedFormats.json.write(rows.slice(1200), { total: 2400 }))
  t.match(await crawl(), { status: 'done', pages: { fetched: 2 }, records: counts({ added: 2400 }) })
  t.match(await crawl(), { status: 'done', pages: { unchanged: 2 }, records: counts({ unchanged: 2400 }) })
  publish(rows.slice(0, 1200), { more: { total: 2400 } })
  t.match(await crawl(), {
    status: 'partial',
    stoppedBecause: /stopped early.*1,?200/,
    records: { removed: 0 },
  })
})

t.test('the health check holds a feed that has lost a field', async (t) => {
  const { name, publish, crawl } = await setUp(t, app, 'csv')
  publish(feedRows())
  await crawl()
  await crawl()
  publish(feedRows().map((row) => ({ ...row, price: '' })))
  t.match(await crawl(), { status: 'held', collapses: [{ field: 'price' }], records: { changed: 0 } })
  t.ok((await app.records(name)).every(({ price }) => price > 100))
})

t.test('when most of a feed goes at once, its records wait for the next crawl', async (t) => {
  const { site, name, publish, crawl } = await setUp(t, app, 'jsonl')
  const rows = feedRows(3000)
  publish(rows)
  await crawl()
  publish(rows.slice(0, 1200))
  t.match(await crawl(), { records: counts({ unchanged: 1200 }), kept: [{ count: 1800 }] })
  t.match(await crawl(), { status: 'done', records: counts({ unchanged: 1200, removed: 1800 }) })
  site.pages['/1'] = 404
  t.match(await crawl(), { status: 'held', records: counts({}) })
  t.match(await app.get(`/v1/collections/${name}`), { count: 1200 })
})

t.test('a bomb, and a feed that announces too much, are refused', async (t) => {
  const { site, publish, crawl } = await setUp(t, app, 'csv')
  site.pages['/1'] = (_request, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(`sku\n${'1\n'.repeat(2e7)}`))
  t.match(await crawl(), { status: 'failed', stoppedBecause: /unpacks to over 300 times its size/ })
  site.pages['/1'] = (_request, response) => response.writeHead(200, { 'content-length': 3e9 }).write('sku\n')
  t.match(await crawl(), { status: 'failed', stoppedBecause: /over the limit of 2048 MB/ })
  publish(feedRows(2))
  t.match(await crawl(), { status: 'done' })
})

const longRows = feedRows(12_000, 400)
for (const [what, rows, removed] of [
  ['goes on', undefined, 0],
  ['starts over, as it has changed', longRows, 0],
  ['loses the rows that only its first download had', longRows.slice(3), 3],
  ['is read whole, as it has shrunk', longRows.slice(3).map(({ text, ...row }) => row), 3],
]) {
  t.test(`after a crash a feed ${what}, and no row counts twice`, async (t) => {
    const [site, DATA] = [await mutableSite(t), scratchFolder()]
    const publish = (rows, day) =>
      Object.assign(site.pages, { '/1': sendFeed('xml', feedFormats.xml.write(rows, { day })) })
    publish(longRows, 1)
    const first = await spawnServer(t, { DATA })
    await first.register(feedTemplate('feed', site.origin, 'xml'))
    const { id } = await first.post('/v1/crawls', { template: 'feed' })
    await eventually(async () => (await first.get(`/v1/crawls/${id}`)).records.added > 0)
    await first.stop('SIGKILL')
    if (rows) publish(rows, 2)
    const second = await spawnServer(t, { DATA })
    t.match(await second.ended(id), {
      status: 'done',
      duplicates: 0,
      records: counts({ added: 12_000, removed }),
      health: [{ records: 12_000 - removed }],
    })
    t.match(await second.get('/v1/collections/feed'), { count: 12_000 - removed })
  })
}
