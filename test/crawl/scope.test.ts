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

  /** A crawl, with the pages that it requested. */
  async function crawl(site, request) {
    const from = site.requests.length
    const ended = await app.ended((await app.post('/v1/crawls', request)).id)
    const paths = site.requests.slice(from)
    return { ...ended, paths: paths.filter((path) => path !== '/robots.txt').sort() }
  }

  t.test('a retry reads only the failed pages, and is no baseline', async (t) => {
    const site = await mutableSite(t, { ...innPages(12), '/inn/3': 500, '/inn/8': 503 })
    await app.register(innTemplate('again', site.origin, 12))
    const first = await app.crawl('again')
    Object.assign(site.pages, innPages(12))
    const retry = await crawl(site, { template: 'again', retry: first.id })
    t.match(retry, { status: 'done', retry: first.id, records: counts({ added: 6 }) })
    t.same(retry.paths, ['/inn/3', '/inn/8'])
    t.equal((await app.records('again')).length, 12)
    t.equal((await app.crawl('again')).health[0].recordsBefore, 10)

    const refusal = async (request) =>
      (await app.call('POST', '/v1/crawls', { template: 'again', ...request })).text
    t.match(await refusal({ retry: retry.id }), 'has no failed pages')
    t.match(await refusal({ retry: '999' }), 'There is no crawl')
    t.match(await refusal({ retry: first.id, urls: [site.origin] }), 'cannot be combined')
    t.match(await refusal({ urls: ['inn/3'] }), 'urls[0]')

    const { key } = await app.post('/v1/keys', {
      name: 'k',
      collections: ['again', 'again_rooms'],
      actions: ['crawl'],
    })
    const asKey = (request) => app.call('POST', '/v1/crawls', { template: 'again', ...request }, { key })
    t.equal((await asKey({ urls: [`${site.origin}/inn/1`] })).status, 403)
    t.match(await app.ended((await asKey({ retry: first.id })).body.id), { status: 'done' })
  })

  t.test('urls refreshes known, new and gone pages, and leaves the others', async (t) => {
    const site = await mutableSite(t, innPages(12))
    await app.register(innTemplate('given', site.origin, 12))
    await app.crawl('given')
    Object.assign(site.pages, { '/inn/2': innPage(2, { rooms: { Single: 60 } }), '/inn/20': innPage(20) })
    for (const id of [4, 5]) delete site.pages[`/inn/${id}`]
    const result = await crawl(site, {
      template: 'given',
      urls: [2, 4, 20].map((id) => `${site.origin}/inn/${id}`),
    })
    t.match(result, { status: 'done', records: counts({ added: 3, changed: 1, unchanged: 1, removed: 4 }) })
    t.same([...new Set(result.paths)], ['/inn/2', '/inn/20', '/inn/4'])
    t.same(
      (await app.records('given', 'sort=id')).map(({ id }) => id),
      [1, 2, 3, ...range(5, 12), 20],
    )
  })

  t.test('a page of a list is read without the rest, and removes nothing', async (t) => {
    const site = await mutableSite(t, {
      '/list/1': listPage(range(1, 6), '/list/2'),
      '/list/2': 500,
      '/list/3': listPage(range(13, 18)),
    })
    await app.register(listTemplate('paged', site.origin, { empty: '.none' }))
    const first = await app.crawl('paged')
    site.pages['/list/2'] = listPage(range(7, 12), '/list/3')
    const retry = await crawl(site, { template: 'paged', retry: first.id })
    t.match(retry, { status: 'partial', stoppedBecause: /no crawl has read.*list\/3/ })
    t.same(retry.paths, ['/list/2'])
    await app.crawl('paged')

    const request = { template: 'paged', urls: [`${site.origin}/list/1`] }
    site.pages['/list/1'] = listPage(range(0, 5), '/list/2')
    const moved = await crawl(site, request)
    t.match(moved, { status: 'done', records: counts({ added: 1, unchanged: 5 }), kept: [{ count: 1 }] })
    t.same([moved.paths, moved.kept.length], [['/list/1'], 1])
    site.pages['/list/1'] = '<p class="none">No inns</p>'
    await crawl(site, request)
    t.equal((await app.records('paged')).length, 12)
  })

  t.test('a detail page alone completes its stored record', async (t) => {
    const site = await mutableSite(t, { ...innPages(6), '/list/1': listPage(range(1, 6)), '/inn/2': 500 })
    const detail = { link: 'a', fields: { street: '.street' } }
    await app.register(listTemplate('detailed', site.origin, { detail }))
    const first = await app.crawl('detailed')
    site.pages['/inn/2'] = innPage(2)
    const retry = await crawl(site, { template: 'detailed', retry: first.id })
    t.match(retry, { status: 'done', records: counts({ changed: 1 }) })
    t.same(retry.paths, ['/inn/2'])
    site.pages['/inn/3'] = innPage(3).replace('Mill Lane', 'Mill Road')
    const given = await crawl(site, { template: 'detailed', urls: [`${site.origin}/inn/3`] })
    t.same(given.paths, ['/inn/3'])
    t.match((await app.records('detailed', 'sort=price')).slice(1, 3), [
      { price: 20, street: '2 Mill Lane' },
      { price: 30, street: '3 Mill Road' },
    ])
  })
})
