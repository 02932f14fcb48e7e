import { hash } from 'node:crypto'
import { omit, pick } from 'es-toolkit'
import t from 'tap'
import { openStore } from '../../src/store/store.ts'
import { startApp } from '../support/app.ts'
import { counts, listPage, listTemplate, mutableSite, range } from '../support/mutable-site.ts'
import { seeded } from '../support/random.ts'
import { onBothDatabases } from '../support/store.ts'

const PAGES = 4
const ROWS = 24
const initialPages = () => range(0, PAGES - 1).map((page) => range(page * ROWS + 1, (page + 1) * ROWS))

function withEtag(html: string, edition = '') {
  const etag = `"${hash('md5', html)}${edition}"`
  return (request, response) =>
    request.headers['if-none-match'] === etag
      ? response.writeHead(304, { etag }).end()
      : response.writeHead(200, { etag, 'content-type': 'text/html' }).end(html)
}

function numberedList(name: string, origin: string, group = {}) {
  const template = listTemplate(name, origin, group)
  const discover = { ...omit(template.discover, ['next']), params: { page: { from: 1, to: PAGES } } }
  return { ...template, discover }
}

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  const store = await openStore(app.settings)
  t.teardown(() => store.close())

  async function countReceipts(template: string) {
    const pages = store.db.selectFrom('pages').select('key').where('template', '=', template)
    return (await pages.where('receipt', 'is not', null).execute()).length
  }

  t.test('an unchanged list is confirmed without its cached results', async (t) => {
    const site = await mutableSite(t)
    for (const [page, ids] of initialPages().entries())
      site.pages[`/list/${page + 1}`] = page % 2 ? listPage(ids) : withEtag(listPage(ids))
    await app.register(numberedList('still', site.origin))
    const first = await app.crawl('still')
    await store.write(({ db }) =>
      db.updateTable('pages').set({ reading: 'not JSON' }).where('template', '=', 'still').execute(),
    )
    const again = await app.crawl('still')
    t.match(again, {
      status: 'done',
      pages: { unchanged: PAGES },
      records: counts({ unchanged: PAGES * ROWS }),
    })
    t.same(
      again.health[0].fields.map(({ fillRate }) => fillRate),
      [1, 1],
    )
    t.equal(again.health[0].records, first.health[0].records)
    t.ok((await app.records('still')).every(({ _meta }) => _meta.lastSeen >= again.startedAt))
    t.same((await app.get(`/v1/changes?collection=still&limit=1000`)).changes.length, PAGES * ROWS)
  })

  t.test('a record that another page has changed meanwhile gets its own values back', async (t) => {
    const site = await mutableSite(t)
    const pages = initialPages()
    const publish = (price?: (id: number) => number) => {
      site.pages['/list/1'] = listPage(pages[0], undefined, price)
    }
    for (const [page, ids] of pages.entries()) site.pages[`/list/${page + 1}`] = withEtag(listPage(ids))
    await app.register(numberedList('shared', site.origin))
    await app.crawl('shared')
    const priceOf = async () => (await app.records('shared', 'where[name]=Inn 30'))[0].price

    pages[0].push(30)
    publish((id) => (id === 30 ? 301 : id * 10))
    await app.crawl('shared', { page: 1 })
    t.equal(await priceOf(), 301)
    t.match(await app.crawl('shared', { page: 2 }), {
      pages: { unchanged: 1 },
      records: counts({ changed: 1, unchanged: ROWS - 1 }),
    })
    t.equal(await priceOf(), 300)
  })

  for (const [kind, createTemplate, group] of [
    ['numbered', numberedList, {}],
    ['chained', listTemplate, {}],
    ['keyless', numberedList, { key: undefined }],
    ['merged', numberedList, { fields: { name: 'a', price: { css: 'i', type: 'number', list: true } } }],
  ] as const) {
    t.test(`crawls of a changing ${kind} list end the same with receipts as without`, async (t) => {
      const { int, pick: pickOne } = seeded(kind.length + kind.charCodeAt(0))
      const site = await mutableSite(t)
      const [kept, wiped] = [`${kind}_kept`, `${kind}_wiped`]
      for (const name of [kept, wiped]) await app.register(createTemplate(name, site.origin, group))
      const pages = initialPages()
      const prices = pages.map(() => new Map<number, number | string>())
      let edition = ''
      const edits = [
        (page: number) => prices[page].set(pickOne(pages[page]), int(100, 120)),
        (page: number) => prices[page].set(pickOne(pages[page]), ''),
        (page: number) => pages[page].pop(),
        (page: number) => pages[page].push(pages[(page + 1) % PAGES].shift()),
        (page: number) => pages[page].push(pickOne(pages[(page + 2) % PAGES])),
        (page: number) => pages[page].push(int(1000, 9999)),
        () => (edition += '+'),
      ]
      async function crawlAndDescribe(name: string) {
        const crawl = await app.crawl(name)
        const records = (await app.records(name)).map(({ name, price, _meta }) =>
          JSON.stringify([name, price, _meta.url, _meta.lastSeen >= crawl.startedAt]),
        )
        return {
          ...pick(crawl, ['status', 'pages', 'duplicates']),
          health: crawl.health.map((each) => omit(each, ['collection', 'crawlBefore'])),
          counts: pick(crawl.records, ['added', 'removed', 'rejected']),
          records: records.sort(),
        }
      }

      for (const round of range(0, edits.length + 1)) {
        edits[round - 1]?.(int(0, PAGES - 1))
        for (const [page, ids] of pages.entries()) {
          const next = page + 1 < PAGES ? `/list/${page + 2}` : undefined
          const html = listPage(ids, next, (id) => prices[page].get(id) ?? 100 + id)
          site.pages[`/list/${page + 1}`] = withEtag(html, edition)
        }
        await store.write(({ db }) =>
          db.updateTable('pages').set({ receipt: null }).where('template', '=', wiped).execute(),
        )
        t.same(await crawlAndDescribe(kept), await crawlAndDescribe(wiped), `crawl ${round}`)
        if (round === 0) t.equal(await countReceipts(kept), PAGES)
      }
    })
  }
})
