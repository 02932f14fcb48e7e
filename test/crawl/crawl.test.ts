import t from 'tap'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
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

  t.test('a crawl stores typed records with their parents, and names each failed page', async (t) => {
    const site = await mutableSite(t, { ...innPages(5), '/inn/2': 404, '/inn/4': 500 })
    await app.register(innTemplate('plain', site.origin, 5))
    const crawl = await app.crawl('plain')
    t.match(crawl, { status: 'partial', pages: { fetched: 3, failed: 1, skipped: 1, waiting: 0 } })
    t.same(crawl.records, counts({ added: 9 }))
    const [first] = await app.records('plain', 'sort=id')
    t.hasStrict(first, {
      id: 1,
      name: 'Inn 1',
      stars: 2,
      _meta: { url: `${site.origin}/inn/1`, template: 'plain' },
    })
    const rooms = await app.records('plain_rooms', `where[_parent][eq]=${first._id}&sort=price`)
    t.strictSame(
      rooms.map((room) => room.price),
      [51, 81],
    )
    const { pages } = await app.get(`/v1/crawls/${crawl.id}/pages?status=failed`)
    t.match(pages, [{ url: `${site.origin}/inn/4`, cause: /500/, params: { id: 4 } }])
  })

  t.test(
    'crawling again updates by key; unchanged pages write no history, yet advance lastSeen',
    async (t) => {
      const site = await mutableSite(t, innPages(4))
      await app.register(innTemplate('again', site.origin, 4))
      await app.crawl('again')
      const before = await app.records('again', 'sort=id')
      site.pages['/inn/2'] = innPage(2, { stars: 5 })
      const crawl = await app.crawl('again')
      t.match(crawl, { status: 'done', pages: { fetched: 1, unchanged: 3 } })
      t.same(crawl.records, counts({ changed: 1, unchanged: 11 }))
      const after = await app.records('again', 'sort=id')
      t.same(
        after.map((inn) => inn._id),
        before.map((inn) => inn._id),
      )
      t.ok(after[0]._meta.lastSeen > before[0]._meta.lastSeen)
      t.equal(after[1]._meta.firstSeen, before[1]._meta.firstSeen)
      const { changes } = await app.get('/v1/changes?collection=again')
      t.same(
        changes.map((change) => change.kind),
        ['added', 'added', 'added', 'added', 'changed'],
      )
    },
  )

  t.test(
    'a conditional request spares the page and keeps what it led to; a new version reads it again',
    async (t) => {
      const statuses: number[] = []
      const tagged = (html: string) => (request, response) => {
        statuses.push(request.headers['if-none-match'] === '"v1"' ? 304 : 200)
        response.writeHead(statuses.at(-1), { etag: '"v1"', 'content-type': 'text/html' }).end(html)
      }
      const site = await mutableSite(t, {
        '/list/1': tagged(listPage([1, 2], '/list/2')),
        '/list/2': listPage([3]),
      })
      const template = listTemplate('tagged', site.origin)
      await app.register(template)
      await app.crawl('tagged')
      site.pages['/list/2'] = listPage([3, 4])
      t.same((await app.crawl('tagged')).records, counts({ added: 1, unchanged: 3 }))
      await app.register({ ...template, label: 'Tagged' })
      t.equal((await app.crawl('tagged')).pages.fetched, 2)
      t.same(statuses, [200, 304, 200])
    },
  )

  t.test('a field that is not tracked stays current without making history', async (t) => {
    const site = await mutableSite(t, { '/list/1': listPage([1]) })
    await app.register(
      listTemplate('quiet', site.origin, { fields: { name: 'a', validUntil: { css: 'i', track: false } } }),
    )
    await app.crawl('quiet')
    site.pages['/list/1'] = listPage([1], undefined, () => 'Friday')
    t.same((await app.crawl('quiet')).records, counts({ unchanged: 1 }))
    t.match(await app.records('quiet'), [{ validUntil: 'Friday' }])
    t.equal((await app.get('/v1/changes?collection=quiet')).changes.length, 1)
  })

  t.test('of two records with one key the earlier page wins, however late it answers', async (t) => {
    let visit = 0
    const late = (_request, response) =>
      setTimeout(() => response.end(`${listPage([1], undefined, () => 1)}${visit++}`), 700)
    const site = await mutableSite(t, { '/list/1': late, '/list/2': listPage([1, 2], undefined, () => 2) })
    const template = listTemplate('rivals', site.origin)
    template.discover.params.page.to = 2
    await app.register(template)
    const crawl = await app.crawl('rivals')
    t.match(crawl, {
      status: 'partial',
      records: counts({ added: 2, rejected: 1 }),
      problems: [{ message: /same key/, field: 'price' }],
    })
    t.match(await app.records('rivals', 'sort=name'), [{ price: 1 }, { price: 2 }])
    const { next } = await app.get('/v1/changes?collection=rivals')
    t.same((await app.crawl('rivals')).records, counts({ unchanged: 2, rejected: 1 }))
    t.same((await app.get(`/v1/changes?collection=rivals&cursor=${next}`)).changes, [])
  })

  t.test(
    'a detail page completes its record, is checked though the list is unchanged, and may fail',
    async (t) => {
      const site = await mutableSite(t, { '/list/1': listPage([1, 2, 3]), ...innPages(3) })
      const detail = { link: 'a', fields: { stars: { css: '.stars', type: 'integer' } } }
      await app.register(listTemplate('detailed', site.origin, { detail }))
      t.same((await app.crawl('detailed')).records, counts({ added: 3 }))
      t.equal((await app.get('/v1/changes?collection=detailed')).changes.length, 3)
      site.pages['/inn/1'] = innPage(1, { stars: 5 })
      t.same((await app.crawl('detailed')).records, counts({ changed: 1, unchanged: 2 }))
      Object.assign(site.pages, {
        '/inn/2': 500,
        '/inn/3': 'Checking your browser',
        '/list/1': listPage([1, 2, 3], undefined, () => 7),
      })
      t.match(await app.crawl('detailed'), { status: 'partial', pages: { failed: 2 } })
      t.same(
        (await app.records('detailed', 'sort=name')).map(({ stars, price }) => [stars, price]),
        [
          [5, 7],
          [3, 7],
          [4, 7],
        ],
      )
    },
  )

  t.test('paging that repeats its last page for ever stops, without duplicates, and says why', async (t) => {
    const pages = range(1, 99).map((page) => [
      `/list/${page}`,
      listPage([Math.min(page, 3)], `/list/${page + 1}`),
    ])
    const site = await mutableSite(t, Object.fromEntries(pages))
    await app.register(listTemplate('endless', site.origin, { key: undefined }))
    t.match(await app.crawl('endless'), {
      status: 'done',
      pages: { fetched: 4 },
      records: { added: 3 },
      stoppedBecause: /repeats/,
    })
  })

  t.test('rows without a key that differ only in their detail page stay apart', async (t) => {
    const more = (html: string) => html.replace(/Inn \d/g, 'More')
    const site = await mutableSite(t, {
      '/list/1': more(listPage([1, 2], '/list/2')),
      '/list/2': more(listPage([3, 4])),
      ...innPages(4),
    })
    await app.register(
      listTemplate('alike', site.origin, {
        key: undefined,
        fields: { link: 'a' },
        detail: { link: 'a', fields: { name: 'h1' } },
      }),
    )
    t.same((await app.crawl('alike')).records, counts({ added: 4 }))
  })

  t.test('maxPages holds exactly', async (t) => {
    const site = await mutableSite(t, innPages(30))
    await app.register({ ...innTemplate('limited', site.origin, 30), fetch: { maxPages: 7 } })
    t.match(await app.crawl('limited'), { status: 'done', pages: { fetched: 7 }, stoppedBecause: /maxPages/ })
    t.equal(site.requests.filter((path) => path.startsWith('/inn')).length, 7)
  })

  t.test('maxDepth holds exactly, though a long way to a page answers before the short one', async (t) => {
    const page = (name: string, ...links: string[]) =>
      `<h1>${name}</h1>${links.map((link) => `<a href="/${link}">go</a>`)}`
    const site = await mutableSite(t, {
      '/': page('start', 'slow', 'a'),
      '/slow': (_request, response) => setTimeout(() => response.end(page('slow', 'goal')), 700),
      '/a': page('a', 'b'),
      '/b': page('b', 'goal'),
      '/goal': page('goal', 'last'),
      '/last': page('last', 'beyond'),
      '/beyond': page('beyond'),
    })
    const discover = { type: 'links', start: [`${site.origin}/`], maxDepth: 3 }
    await app.register({ name: 'deep', discover, extract: [{ collection: 'deep', fields: { name: 'h1' } }] })
    t.match(await app.crawl('deep'), { stoppedBecause: /maxDepth/ })
    t.same(
      (await app.records('deep', 'sort=name')).map(({ name }) => name),
      ['a', 'b', 'goal', 'last', 'slow', 'start'],
    )
  })

  t.test('a cancelled crawl stops, and the next of its template waits its turn', async (t) => {
    const site = await mutableSite(t, { ...innPages(2), '/inn/2': () => {} })
    await app.register(innTemplate('stuck', site.origin, 2))
    const first = await app.post('/v1/crawls', { template: 'stuck' })
    await eventually(async () => (await app.get(`/v1/crawls/${first.id}`)).pages.fetched === 1)
    const second = await app.post('/v1/crawls', { template: 'stuck' })
    t.equal((await app.get(`/v1/crawls/${second.id}`)).status, 'queued')
    site.pages['/inn/2'] = innPage(2)
    t.equal((await app.post(`/v1/crawls/${first.id}/cancel`)).status, 'cancelled')
    t.match(await app.ended(second.id), { status: 'done', records: { added: 3, unchanged: 3 } })
    t.equal((await app.call('POST', `/v1/crawls/${first.id}/cancel`)).body.code, 'crawl_conflict')
  })

  t.test('a site that is down fails the crawl with the cause', async (t) => {
    const site = await mutableSite(t, { '/inn/1': 500 })
    await app.register(innTemplate('down', site.origin, 1))
    t.match(await app.crawl('down'), { status: 'failed', stoppedBecause: /500/ })
  })

  t.test('only the latest crawls keep their lists of pages', async (t) => {
    const site = await mutableSite(t, innPages(1))
    await app.register(innTemplate('often', site.origin, 1))
    const ids = []
    for (const _ of range(1, 11)) ids.push((await app.crawl('often')).id)
    await eventually(async () => (await app.call('GET', `/v1/crawls/${ids[0]}/pages`)).status === 404)
    t.equal((await app.get(`/v1/crawls/${ids[1]}/pages`)).pages.length, 1)
    t.equal((await app.get(`/v1/crawls/${ids[0]}`)).status, 'done')
  })
})
