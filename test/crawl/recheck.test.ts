import t from 'tap'
import { Temporal } from 'temporal-polyfill'
import { startApp } from '../support/app.ts'
import { range } from '../support/mutable-site.ts'
import {
  chain,
  chained,
  counted,
  document,
  inTurn,
  itemPage,
  itemPages,
  items,
  nameOf,
  openShop,
  pricesOf,
  redirect,
  row,
  rows,
  table,
} from '../support/shop.ts'
import { onBothDatabases } from '../support/store.ts'

const hundred = range(1, 100)
const listOf = (ids: number[], next?: string) =>
  table(
    ids.map((id) => row(id)),
    next,
  )

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  async function crawled(t, pages, discover, group) {
    const shop = await openShop(t, app, pages, discover, group)
    t.equal((await shop.crawl()).status, 'done')
    return shop
  }
  const good = chain(hundred)
  const cut = good['/list/6'].slice(0, good['/list/6'].indexOf('$153') + 3)

  for (const [what, path, fault] of [
    ['is missing', '/list/6', 404],
    ['redirects to the first', '/list/6', redirect('/list/1')],
    ['redirects to another', '/list/6', redirect('/list/3')],
    ['repeats the one before', '/list/6', good['/list/5']],
    ['lacks its next link', '/list/5', listOf(range(41, 50))],
    ['stops in mid-row', '/list/6', cut],
    ['is empty', '/list/6', table([])],
    ['has only a few of its rows', '/list/6', listOf([51, 52], '/list/7')],
    ['is the last, and missing', '/list/10', 404],
  ] as const) {
    t.test(`a page of a chain that ${what} costs no record`, async (t) => {
      const shop = await crawled(t, chain(hundred), chained, rows)
      shop.change({ [path]: inTurn(fault, good[path]) })
      t.match(
        await shop.crawl(),
        { status: 'done', records: { removed: 0, changed: 0, unchanged: 100 } },
        'once',
      )
      shop.change({ [path]: fault })
      const crawl = await shop.crawl()
      t.match(
        crawl,
        { records: { removed: 0, changed: 0 }, kept: [{ collection: shop.name }] },
        'for a whole crawl',
      )
      if (!what.includes('few')) t.not(crawl.status, 'done')
      shop.change(good)
      t.match(await shop.crawl(), {
        status: 'done',
        records: { added: 0, unchanged: 100 },
        kept: { length: 0 },
      })
    })
  }

  t.test(
    'a chain that goes on behind a missing page keeps its records for as long as that lasts',
    async (t) => {
      const shop = await crawled(t, chain(hundred), chained, rows)
      shop.change({ '/list/6': 404 })
      for (const _ of range(1, 4)) t.match(await shop.crawl(), { status: 'partial', records: { removed: 0 } })
    },
  )

  t.test('a page that is cut short is not believed on a first crawl either', async (t) => {
    const shop = await openShop(t, app, { ...good, '/list/6': cut }, chained, rows)
    t.match(await shop.crawl(), { status: 'partial', stoppedBecause: /stops short/ })
    t.same(await shop.prices(), pricesOf(range(1, 50)))
  })

  t.test('a chain that has really become shorter loses the rest at once', async (t) => {
    const shop = await crawled(t, chain(hundred), chained, rows)
    shop.change({ ...chain(range(1, 75)), '/list/9': 404, '/list/10': table([]) })
    t.match(await shop.crawl(), { status: 'done', records: { removed: 25 } })
  })

  t.test('so does one whose last page always links to a next, by the crawl after', async (t) => {
    const shop = await crawled(t, chain(hundred), chained, rows)
    shop.change({ '/list/9': 404, '/list/10': 404 })
    t.match(await shop.crawl(), { status: 'partial', records: { removed: 0 } })
    t.match(await shop.crawl(), { status: 'done', records: { removed: 20 } })
    shop.change({ '/list/1': listOf(range(2, 10), '/list/2') })
    t.match(await shop.crawl(), { status: 'done', records: { removed: 1 } })
  })

  for (const [how, discover] of [
    ['chain', chained],
    ['numbered list', { type: 'sequence', url: '/list/{n}', params: { n: { from: 1, to: 10 } } }],
  ] as const) {
    t.test(`entries that move up while a ${how} is read are found by walking it again`, async (t) => {
      const shop = await crawled(t, chain(hundred), discover, rows)
      const later = chain(range(6, 100))
      shop.change({ ...later, '/list/1': inTurn(good['/list/1'], later['/list/1']) })
      t.match(await shop.crawl(), {
        status: 'done',
        records: { removed: 0, unchanged: 100 },
        secondLooks: 10,
      })
      t.match(await shop.crawl(), { status: 'done', records: { removed: 5 } })
      t.same(await shop.prices(), pricesOf(range(6, 100)))
    })
  }

  t.test('a crawl that misses nothing asks for no page twice', async (t) => {
    const shop = await crawled(t, chain(hundred), chained, rows)
    t.match(await shop.crawl(), { secondLooks: 0 })
    t.equal(shop.requests.filter((path) => path.startsWith('/list')).length, 20)
  })

  t.test('a page that is gone only once keeps its record', async (t) => {
    const shop = await crawled(t, itemPages(range(1, 9)), counted(9), items)
    shop.change({ '/item/3': inTurn(404, itemPage(3)), '/item/4': 404, '/item/5': inTurn(404, 500) })
    t.match(await shop.crawl(), { records: { removed: 1, unchanged: 7 }, pages: { skipped: 2, waiting: 0 } })
    t.notOk(nameOf(4) in (await shop.prices()))
  })

  t.test('a value that is missing only once is not emptied', async (t) => {
    const shop = await crawled(t, itemPages(range(1, 9)), counted(9), items)
    shop.change({ '/item/3': inTurn(itemPage(3).replace('$103', ''), itemPage(3)) })
    t.match(await shop.crawl(), { status: 'done', records: { changed: 0, unchanged: 9 } })
  })

  const categories = () => ({
    '/': document('<a href="/c/1">1</a><a href="/c/2">2</a><a href="/c/3">3</a>'),
    ...Object.fromEntries([1, 2, 3].map((n) => [`/c/${n}`, listOf(range(n * 30 - 29, n * 30))])),
    ...itemPages(range(1, 90)),
  })
  const linked = [
    { type: 'links', start: '/', match: ['/item/'] },
    { fields: { name: 'h1', price: items.fields.price } },
  ] as const

  t.test(
    'a page that nothing links to keeps its record, current, until three crawls have not reached it',
    async (t) => {
      const shop = await crawled(t, categories(), ...linked)
      shop.change({ '/c/2': document(''), '/item/31': 404, '/item/32': itemPage(32).replace('$132', '$99') })
      t.match(await shop.crawl(), {
        records: { removed: 1, changed: 1 },
        kept: [{ count: 29 }],
        pages: { waiting: 0 },
      })
      t.equal((await shop.prices())[nameOf(32)], 99)
      shop.change({ '/c/2': listOf(range(32, 60)) })
      await shop.crawl()
      shop.change({ '/c/2': document('') })
      for (const removed of [0, 0, 29]) t.match(await shop.crawl(), { records: { removed } })
    },
  )

  t.test('crawls in which a linking page fails do not count towards the three', async (t) => {
    const shop = await crawled(t, categories(), ...linked)
    shop.change({ '/c/2': 500 })
    for (const _ of range(1, 4)) t.match(await shop.crawl(), { status: 'partial', records: { removed: 0 } })
  })

  const shelves = () =>
    Object.fromEntries(range(1, 5).map((n) => [`/c/${n}`, listOf(range(n * 10 - 9, n * 10))]))
  const byShelf = { type: 'sequence', url: '/c/{category}', params: { category: { from: 1, to: 5 } } }

  t.test('an empty category blocks no removal elsewhere, and loses its own records in the end', async (t) => {
    const shop = await crawled(t, shelves(), byShelf, rows)
    shop.change({ '/c/2': table([]), '/c/4': listOf(range(33, 40)) })
    t.match(await shop.crawl(), { status: 'partial', records: { removed: 2 }, kept: [{ count: 10 }] })
    t.match(await shop.crawl(), { status: 'partial', records: { removed: 0 } })
    t.match(await shop.crawl(), { status: 'done', records: { removed: 10 } })
    t.match(await shop.crawl(), { status: 'done', kept: { length: 0 } })
  })

  t.test(
    'a category that fails, or shows a block page, keeps its records but blocks no others for long',
    async (t) => {
      const shop = await crawled(t, shelves(), byShelf, rows)
      shop.change({ '/c/1': 500, '/c/2': '<h1>Just a moment</h1>', '/c/4': listOf(range(33, 40)) })
      for (const removed of [0, 2, 0, 0])
        t.match(await shop.crawl(), { status: 'partial', records: { removed } })
    },
  )

  t.test('the days that a window has left lose their records, though another day fails', async (t) => {
    const day = (offset: number) => Temporal.PlainDate.from('2031-03-01').add({ days: offset }).toString()
    const pages = Object.fromEntries(
      range(0, 4).map((offset) => [`/fares?day=${day(offset)}`, listOf([1, 2, 3])]),
    )
    const window = (from: number) => ({ day: { fromDate: day(from), days: 4 } })
    const fares = {
      ...rows,
      key: ['name', 'day'],
      fields: { ...rows.fields, day: { param: 'day', type: 'date' } },
    }
    const shop = await crawled(t, pages, { type: 'form', url: '/fares', params: window(0) }, fares)
    await app.register({ ...shop.template, discover: { ...shop.template.discover, params: window(1) } })
    shop.change({ [`/fares?day=${day(2)}`]: 500 })
    t.match(await shop.crawl(), { status: 'partial', records: { added: 3, removed: 3 } })
    t.same([...new Set((await shop.records()).map((fare) => fare.day))].sort(), range(1, 4).map(day))
  })

  t.test('options that a form lacks for one crawl cost no record', async (t) => {
    const form = (...cities: string[]) =>
      `<select>${cities.map((city) => `<option>${city}`).join('')}</select>`
    const pages = {
      '/find': form('A', 'B'),
      '/find?city=A': listOf([1, 2, 3]),
      '/find?city=B': listOf([4, 5]),
    }
    const shop = await crawled(
      t,
      pages,
      { type: 'form', url: '/find', params: { city: { select: 'select' } } },
      rows,
    )
    shop.change({ '/find': form('A') })
    t.match(await shop.crawl(), { records: { removed: 0 }, kept: [{ count: 2 }] })
  })
})
