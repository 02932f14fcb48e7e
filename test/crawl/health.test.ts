import t from 'tap'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import {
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

  /** Twelve inns, crawled once, whose pages are then rewritten. */
  async function redesigned(t, name: string, rewrite: (html: string) => string | number, repair = 'off') {
    const site = await mutableSite(t, innPages(12))
    await app.register({ ...innTemplate(name, site.origin, 12), repair })
    await app.crawl(name)
    for (const id of range(1, 12)) site.pages[`/inn/${id}`] = rewrite(innPage(id))
    return app.crawl(name)
  }
  const stars = async (name: string) => (await app.records(name, 'sort=id')).map((inn) => inn.stars)
  const trueStars = range(1, 12).map((id) => 1 + (id % 5))
  const renameStars = (html: string) => html.replace('class="stars"', 'class="grade"')

  t.test('a field that collapses holds the crawl and keeps the values, until that is accepted', async (t) => {
    const crawl = await redesigned(t, 'faded', renameStars)
    t.match(crawl, {
      status: 'held',
      stoppedBecause: /faded\.stars/,
      collapses: [{ field: 'stars', samplePages: [/\/inn\//] }],
    })
    t.match(crawl.health[0], { records: 12, recordsBefore: 12 })
    t.same(crawl.health[0].fields.at(-1), { field: 'stars', fillRate: 0, fillRateBefore: 1 })
    t.same(await stars('faded'), trueStars)

    const second = await app.crawl('faded')
    t.equal(second.status, 'held', 'unchanged pages are as broken as they were')
    t.equal((await app.call('POST', `/v1/crawls/${crawl.id}/accept`)).body.code, 'crawl_conflict')
    t.match(await app.post(`/v1/crawls/${second.id}/accept`), { status: 'done', records: { changed: 12 } })
    t.same(
      await stars('faded'),
      trueStars.map(() => null),
    )
    t.equal((await app.crawl('faded')).status, 'done')
  })

  for (const [name, what, rewrite] of [
    ['roomless', 'records that vanish', (html) => html.replace(/<table>.*<\/table>/, '')],
    ['walled', 'a block page on the whole site', () => '<h1>Access denied</h1>'],
    ['relocated', 'a site whose pages have all moved', () => 404],
  ] as const) {
    t.test(`${what}: the crawl is held and nothing is lost`, async (t) => {
      t.match(await redesigned(t, name, rewrite), { status: 'held', records: { removed: 0, changed: 0 } })
      t.same(await stars(name), trueStars)
      t.equal((await app.records(`${name}_rooms`)).length, 24)
    })
  }

  t.test('a block page that fills every field overwrites nothing, while new names are taken', async (t) => {
    const site = await mutableSite(t, innPages(12))
    const extract = [{ collection: 'worded', fields: { name: 'h1', text: 'p' } }]
    await app.register({ ...innTemplate('worded', site.origin, 12), extract, repair: 'off' })
    await app.crawl('worded')
    for (const id of range(1, 5)) site.pages[`/inn/${id}`] = `<h1>Just a moment</h1><p>Ray ${id}`
    t.match(await app.crawl('worded'), {
      status: 'held',
      records: { changed: 0 },
      collapses: [{ field: 'name', message: /"Just a moment"/ }],
    })
    for (const id of range(1, 5)) site.pages[`/inn/${id}`] = `<h1>Lodge ${id}</h1><p>${id} High Street`
    t.match(await app.crawl('worded'), { status: 'done', records: { changed: 5 } })
  })

  t.test('a crawl that missed most pages does not lower the bar for the next', async (t) => {
    const site = await mutableSite(t, {
      '/list/1': listPage([10], '/list/2'),
      '/list/2': listPage(range(1, 9)),
    })
    await app.register({ ...listTemplate('outage', site.origin), repair: 'off' })
    await app.crawl('outage')
    site.pages['/list/2'] = 403
    t.equal((await app.crawl('outage')).status, 'partial')
    site.pages['/list/2'] = listPage(range(1, 9), undefined, () => '')
    t.match(await app.crawl('outage'), { status: 'held', collapses: [{ field: 'price' }] })
  })

  t.test('an accepted loss of a value that the page still shows counts as a change', async (t) => {
    const ids = range(1, 30)
    const site = await mutableSite(t, { '/list/1': listPage(ids) })
    await app.register(listTemplate('moved', site.origin))
    await app.crawl('moved')
    site.pages['/list/1'] = listPage(ids).replace('<i>120</i>', '<b>120</b>')
    const { id, ...crawl } = await app.crawl('moved')
    t.match(crawl, { status: 'partial', records: { changed: 0, unchanged: 30 } })
    t.match(await app.post(`/v1/crawls/${id}/accept`), { records: { changed: 1, unchanged: 29 } })
  })

  t.test('one value that is emptied is an ordinary change', async (t) => {
    const crawl = await redesigned(t, 'single', (html) =>
      html.includes('Inn 3<') ? renameStars(html) : html,
    )
    t.match(crawl, { status: 'done', records: { changed: 1 } })
    t.equal((await stars('single'))[2], null)
  })

  t.test('a repair is offered with a preview, accepted in one call, and can be rolled back', async (t) => {
    const crawl = await redesigned(t, 'mended', renameStars, 'offer')
    t.equal(crawl.repair, 'offered')
    const { preview } = await app.get(`/v1/crawls/${crawl.id}/repair`)
    t.match(
      preview.find((row) => row.collection === 'mended'),
      { before: { stars: null }, after: { stars: Number } },
    )
    const accepted = await app.post(`/v1/crawls/${crawl.id}/repair`)
    t.equal(accepted.template.version, 2)
    t.match(await app.ended(accepted.crawl.id), { status: 'done', records: { changed: 0, unchanged: 36 } })
    t.match(await app.post('/v1/templates/mended/rollback', { version: 1 }), {
      version: 3,
      extract: [{ fields: { stars: { css: '.stars' } } }],
    })
  })

  t.test('`repair: auto` mends the template and crawls again by itself', async (t) => {
    t.equal((await redesigned(t, 'healed', renameStars, 'auto')).repair, 'applied')
    const [crawl] = await eventually(async () => {
      const { crawls } = await app.get('/v1/crawls?template=healed')
      return crawls[0].endedAt && crawls
    })
    t.match(crawl, { status: 'done', version: 2 })
    t.same(await stars('healed'), trueStars)
  })

  t.test('no repair is offered for a value that is gone', async (t) => {
    const crawl = await redesigned(t, 'beyond', (html) => html.replace(/<p>Stars.*?<\/p>/, ''), 'auto')
    t.match(crawl, { status: 'held', repair: 'none' })
    t.equal((await app.call('GET', `/v1/crawls/${crawl.id}/repair`)).status, 404)
  })
})
