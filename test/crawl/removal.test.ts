import t from 'tap'
import { startApp } from '../support/app.ts'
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

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  const total = async (collection: string) => (await app.records(collection)).length

  /** Twenty inns on two list pages, crawled once. */
  async function twoLists(t, name: string, adjust = (_template) => {}) {
    const site = await mutableSite(t, {
      '/list/1': listPage(range(1, 10), '/list/2'),
      '/list/2': listPage(range(11, 20)),
    })
    const template = listTemplate(name, site.origin)
    adjust(template)
    await app.register(template)
    await app.crawl(name)
    return site.pages
  }

  t.test('a gone page takes its record and children, which return with their ids and history', async (t) => {
    const site = await mutableSite(t, innPages(4))
    await app.register(innTemplate('gone', site.origin, 4))
    await app.crawl('gone')
    const [inn] = await app.records('gone', 'sort=id')
    Object.assign(site.pages, { '/inn/1': 410, '/inn/2': innPage(2, { rooms: { Single: 52 } }) })
    t.match(await app.crawl('gone'), { status: 'done', records: counts({ removed: 4, unchanged: 8 }) })
    t.equal((await app.call('GET', `/v1/collections/gone/records/${inn._id}`)).status, 404)
    site.pages['/inn/1'] = innPage(1)
    t.same((await app.crawl('gone')).records, counts({ added: 3, unchanged: 8 }))
    const { versions } = await app.get(`/v1/collections/gone/records/${inn._id}/history`)
    t.same(
      versions.map(({ kind }) => kind),
      ['added', 'removed', 'added'],
    )
  })

  t.test('a list page that fails keeps all records, even one that moved to it', async (t) => {
    const pages = await twoLists(t, 'moved')
    Object.assign(pages, { '/list/1': listPage(range(1, 9), '/list/2'), '/list/2': 503 })
    t.match(await app.crawl('moved'), { status: 'partial', records: { removed: 0 } })
    t.equal(await total('moved'), 20)
    pages['/list/2'] = listPage(range(10, 19))
    t.match(await app.crawl('moved'), { status: 'done', records: counts({ removed: 1, unchanged: 19 }) })
  })

  t.test('the same holds for list pages that are found by number', async (t) => {
    const pages = await twoLists(t, 'numbered', ({ discover }) =>
      Object.assign(discover, { next: undefined, params: { page: { from: 1, to: 2 } } }),
    )
    Object.assign(pages, { '/list/1': listPage(range(1, 9)), '/list/2': 503 })
    await app.crawl('numbered')
    await app.crawl('numbered', { page: 1 })
    t.equal(await total('numbered'), 20)
  })

  t.test('a crawl that a limit cuts short removes nothing', async (t) => {
    let template
    const pages = await twoLists(t, 'cut', (given) => {
      template = given
    })
    pages['/list/1'] = listPage(range(1, 9), '/list/2')
    await app.register({ ...template, fetch: { maxPages: 1 } })
    t.match(await app.crawl('cut'), { status: 'done', records: { removed: 0 } })
  })

  t.test(
    'a block page is a failed page, and its records stay as they were until an admin accepts it',
    async (t) => {
      const site = await mutableSite(t, innPages(12))
      await app.register(innTemplate('blocked', site.origin, 12))
      await app.crawl('blocked')
      Object.assign(site.pages, {
        '/inn/1': '<p>Checking your browser</p>',
        '/inn/2': '<h1>Checking your browser</h1>',
      })
      const crawl = await app.crawl('blocked')
      t.match(crawl, { status: 'partial', pages: { failed: 2 }, records: counts({ unchanged: 30 }) })
      t.match((await app.records('blocked', 'sort=id'))[1], { name: 'Inn 2', stars: 3 })
      t.match(await app.post(`/v1/crawls/${crawl.id}/accept`), {
        status: 'done',
        records: { changed: 1, removed: 5 },
      })
    },
  )

  t.test(
    'pages that a complete crawl no longer reaches lose their records, but not behind a block page',
    async (t) => {
      const site = await mutableSite(t, {
        '/': '<a href="/a">a</a><a href="/b">b</a><a href="/broken">c</a>',
        '/a': listPage(range(1, 8)),
        '/b': listPage([9, 10]),
        ...innPages(10),
      })
      await app.register({
        name: 'linked',
        discover: { type: 'links', start: [`${site.origin}/`], match: ['/inn/'] },
        extract: [{ collection: 'linked', fields: { name: 'h1' } }],
      })
      await app.crawl('linked')
      site.pages['/b'] = 'Checking your browser'
      t.match(await app.crawl('linked'), { pages: { failed: 2 }, records: { removed: 0 } })
      Object.assign(site.pages, { '/b': listPage([9]), '/inn/10': 404 })
      t.match(await app.crawl('linked'), { pages: { failed: 1 }, records: { removed: 1 } })
    },
  )

  t.test(
    'a search that shows the `empty` text loses its results, on all its pages, and no others',
    async (t) => {
      const site = await mutableSite(t, {
        '/find?to=OSL': listPage(range(1, 6), '/more'),
        '/more': listPage(range(7, 12)),
        '/find?to=AMS': listPage([20]),
      })
      const template = listTemplate('searched', site.origin, { empty: 'No flights' })
      await app.register({
        ...template,
        discover: {
          type: 'form',
          url: `${site.origin}/find`,
          params: { to: ['OSL', 'AMS'] },
          next: 'a.next',
        },
      })
      await app.crawl('searched')
      Object.assign(site.pages, { '/find?to=OSL': '<p>No flights</p>', '/find?to=AMS': listPage([21]) })
      t.match(await app.crawl('searched', { to: 'OSL' }), {
        status: 'done',
        records: counts({ removed: 12 }),
      })
      t.match(await app.records('searched'), [{ name: 'Inn 20' }])
    },
  )

  t.test('a crawl within `maxDepth` removes what its pages no longer list', async (t) => {
    const site = await mutableSite(t, { '/': '<a href="/list/1">List</a>', '/list/1': listPage(range(1, 6)) })
    await app.register({
      ...listTemplate('shallow', site.origin),
      discover: { type: 'links', start: [`${site.origin}/`], maxDepth: 1 },
    })
    await app.crawl('shallow')
    site.pages['/list/1'] = listPage(range(1, 5))
    t.match(await app.crawl('shallow'), { stoppedBecause: /maxDepth/, records: { removed: 1 } })
  })

  t.test('searches whose next URL seems to name them, but is the same for all, are reported', async (t) => {
    const site = await mutableSite(t, {
      '/find?to=A': listPage([1], '/more?to=all'),
      '/find?to=B': listPage([2], '/more?to=all'),
      '/more?to=all': listPage([3]),
    })
    const discover = { type: 'form', url: `${site.origin}/find`, params: { to: ['A', 'B'] }, next: 'a.next' }
    await app.register({ ...listTemplate('paged', site.origin), discover })
    t.match(await app.crawl('paged'), { problems: [{ message: /same next page/ }] })
  })

  t.test(
    'a next page that is not there puts off removals once, and a mistyped address removes nothing',
    async (t) => {
      const site = await mutableSite(t, { '/list/1': listPage(range(1, 4)) })
      await app.register(listTemplate('dead', site.origin))
      await app.crawl('dead')
      site.pages['/list/1'] = listPage(range(1, 3), '/list/2')
      t.equal((await app.crawl('dead')).records.removed, 0)
      t.equal((await app.crawl('dead')).records.removed, 1)
      await app.register(listTemplate('dead', `${site.origin}/typo`))
      t.match(await app.crawl('dead'), { status: 'held', records: { removed: 0 } })
    },
  )

  t.test('records that make way for others are removed without alarm', async (t) => {
    const pages = await twoLists(t, 'turnover')
    Object.assign(pages, {
      '/list/1': listPage(range(21, 30), '/list/2'),
      '/list/2': listPage(range(31, 37)),
    })
    t.match(await app.crawl('turnover'), { status: 'done', records: counts({ added: 17, removed: 20 }) })
  })

  t.test('records that accumulate are never removed', async (t) => {
    const site = await mutableSite(t, { '/list/1': listPage(range(1, 6)) })
    await app.register(listTemplate('daily', site.origin, { accumulate: true }))
    await app.crawl('daily')
    site.pages['/list/1'] = listPage(range(7, 12))
    t.match(await app.crawl('daily'), { status: 'done', records: counts({ added: 6 }) })
    t.equal(await total('daily'), 12)
    site.pages['/list/1'] = listPage(range(7, 12)).replaceAll('li>', 'p>')
    t.equal((await app.crawl('daily')).status, 'held', 'but their collapse is noticed')
  })
})
