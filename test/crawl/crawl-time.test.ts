import t from 'tap'
import { startApp } from '../support/app.ts'
import { counts, innPages, innTemplate, mutableSite, range } from '../support/mutable-site.ts'
import { chained, itemPage, openShop, row, rows, table } from '../support/shop.ts'

const app = await startApp(t)
const day = { crawl: 'date' }
const list = (options = (_id: number) => ({})) => table(range(1, 30).map((id) => row(id, options(id))))

/** Runs a crawl that was created in the last second of a past day, and so reads all its pages after midnight. */
async function crawlOn(date: string, template: string) {
  const { now } = Date
  Date.now = () => Date.parse(`${date}T23:59:59Z`)
  const { id } = await app.server.services.crawls.start({ template }).finally(() => {
    Date.now = now
  })
  return app.ended(id)
}

async function countByDay(collection: string) {
  return (await app.get(`/v1/collections/${collection}/search?facets=day`)).facets.day
}

t.test(
  'with the date in its key, an unchanged page gives new records each day and keeps the old',
  async (t) => {
    const conditional: boolean[] = []
    const page = (request, response) => {
      const isConditional = request.headers['if-none-match'] === '"1"'
      conditional.push(isConditional)
      response
        .writeHead(isConditional ? 304 : 200, { etag: '"1"', 'content-type': 'text/html' })
        .end(isConditional ? '' : list())
    }
    const shop = await openShop(t, app, { '/list/1': page }, chained, {
      ...rows,
      key: ['day', 'name'],
      fields: { ...rows.fields, day },
    })
    t.match(await crawlOn('2020-03-01', shop.name), { status: 'done', records: counts({ added: 30 }) })
    t.match(await crawlOn('2020-03-01', shop.name), {
      status: 'done',
      pages: { unchanged: 1 },
      records: counts({ unchanged: 30 }),
    })
    for (const date of ['2020-03-02', '2020-03-03'])
      t.match(await crawlOn(date, shop.name), { status: 'done', records: counts({ added: 30 }) }, date)
    t.same(conditional, [false, true, false, false])
    t.same(await countByDay(shop.name), { '2020-03-01': 30, '2020-03-02': 30, '2020-03-03': 30 })
  },
)

t.test(
  "yesterday's rows are not taken for lost when their texts change or the template excludes them",
  async (t) => {
    const shop = await openShop(
      t,
      app,
      { '/list/1': list(() => ({ before: '<td class="note">New</td>' })) },
      chained,
      {
        ...rows,
        key: ['day', 'name'],
        fields: { ...rows.fields, day, note: { css: '.note', required: true, map: { Hidden: null } } },
      },
    )
    await crawlOn('2020-03-01', shop.name)
    shop.pages['/list/1'] = list(() => ({ before: '<td class="note">Popular</td>' }))
    t.match(await crawlOn('2020-03-02', shop.name), { status: 'done', records: { added: 30, removed: 0 } })
    shop.pages['/list/1'] = list((id) => ({
      before: `<td class="note">${id > 20 ? 'Hidden' : 'Popular'}</td>`,
    }))
    t.match(await crawlOn('2020-03-03', shop.name), { status: 'done', records: { added: 20, removed: 0 } })
  },
)

t.test('a redesign that hides rows is still noticed', async (t) => {
  const shop = await openShop(t, app, { '/list/1': list() }, chained, {
    ...rows,
    key: ['day', 'name'],
    fields: { ...rows.fields, day },
  })
  await crawlOn('2020-03-01', shop.name)
  shop.pages['/list/1'] = list((id) => (id > 20 ? { rowClass: 'offer' } : {}))
  t.equal((await crawlOn('2020-03-02', shop.name)).status, 'held')
})

t.test('the children of dated records are kept with them', async (t) => {
  const site = await mutableSite(t, innPages(12))
  const template = innTemplate('inns', site.origin, 12)
  template.extract[0].key.push('day')
  Object.assign(template.extract[0].fields, { day })
  await app.register(template)
  for (const date of ['2020-03-01', '2020-03-02', '2020-03-03'])
    t.match(await crawlOn(date, 'inns'), { status: 'done', records: counts({ added: 36 }) }, date)
  t.equal((await app.records('inns_rooms')).length, 72)
})

for (const key of [['name'], undefined]) {
  t.test(
    `outside the key, the time is kept current and is no change (${key ? 'keyed' : 'keyless'})`,
    async (t) => {
      const fields = { ...rows.fields, day, at: { crawl: 'time' } }
      const shop = await openShop(t, app, { '/list/1': list() }, chained, { ...rows, key, fields })
      await crawlOn('2020-03-01', shop.name)
      const crawl = await crawlOn('2020-03-02', shop.name)
      t.match(crawl, { status: 'done', records: counts({ unchanged: 30 }) })
      t.same(
        (await shop.records()).map(({ day, at }) => [day, at]),
        Array(30).fill(['2020-03-02', crawl.createdAt]),
      )
    },
  )
}

t.test('equal rows without a key accumulate by day', async (t) => {
  const group = { ...rows, key: undefined, accumulate: true, fields: { ...rows.fields, day } }
  const shop = await openShop(t, app, { '/list/1': list() }, chained, group)
  for (const date of ['2020-03-01', '2020-03-01', '2020-03-02'])
    t.equal((await crawlOn(date, shop.name)).status, 'done')
  shop.template.extract[0].fields.name = 'td.name'
  await app.register(shop.template)
  t.match(
    await crawlOn('2020-03-03', shop.name),
    { status: 'done', records: counts({ added: 30 }) },
    'also across an edit',
  )
  t.same(await countByDay(shop.name), { '2020-03-01': 30, '2020-03-02': 30, '2020-03-03': 30 })
})

t.test('with `accumulate: false`, only the latest day is kept', async (t) => {
  const group = { ...rows, key: ['day', 'name'], accumulate: false, fields: { ...rows.fields, day } }
  const shop = await openShop(t, app, { '/list/1': list() }, chained, group)
  await crawlOn('2020-03-01', shop.name)
  t.match(await crawlOn('2020-03-02', shop.name), {
    status: 'done',
    records: counts({ added: 30, removed: 30 }),
  })
})

t.test('the time in a key gives a record for each crawl, and detail pages can read it too', async (t) => {
  const detail = { link: 'a', fields: { phone: '.phone', day } }
  const group = { ...rows, key: ['at', 'name'], fields: { ...rows.fields, at: { crawl: 'time' } }, detail }
  const pages = {
    '/list/1': list(),
    ...Object.fromEntries(range(1, 30).map((id) => [`/item/${id}`, itemPage(id)])),
  }
  const shop = await openShop(t, app, pages, chained, group)
  for (const date of ['2020-03-01', '2020-03-02'])
    t.match(await crawlOn(date, shop.name), { status: 'done', records: counts({ added: 30 }) })
  t.same(await countByDay(shop.name), { '2020-03-01': 30, '2020-03-02': 30 })
})
