import t from 'tap'
import { startApp } from '../support/app.ts'
import { counts, mutableSite } from '../support/mutable-site.ts'
import { onBothDatabases } from '../support/store.ts'

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  const site = await mutableSite(t)

  /** Crawls one text, retypes it step by step, and checks that a new crawl then finds nothing to change. */
  async function retyped(t, text: string, rule: object, ...steps: object[]) {
    const name = `c${t.name.replace(/\W/g, '').slice(0, 40)}`
    site.pages[`/${name}`] = `<h1>Offer</h1><p>${text}</p>`
    await app.register({
      name,
      locale: 'de-DE',
      timezone: 'Europe/Berlin',
      discover: { type: 'links', start: `${site.origin}/${name}` },
      extract: [{ collection: name, fields: { title: 'h1', value: { css: 'p', ...rule } } }],
    })
    await app.crawl(name)
    for (const value of steps)
      t.equal(
        (await app.call('PATCH', `/v1/collections/${name}`, { fields: { value }, force: true })).status,
        200,
      )
    const [{ value }] = await app.records(name)
    t.same((await app.crawl(name)).records, counts({ unchanged: 1 }))
    return value
  }

  t.test("an instant becomes the site's day, not that of UTC", async (t) => {
    t.equal(await retyped(t, '03.04.2026 00:30', { type: 'datetime' }, { type: 'date' }), '2026-04-03')
  })

  t.test("an instant becomes the site's time of day", async (t) => {
    t.equal(await retyped(t, '03.04.2026 00:30', { type: 'datetime' }, { type: 'time' }), '00:30:00')
  })

  t.test("a date's format is kept, so day and month are not swapped", async (t) => {
    const rule = { type: 'datetime', format: 'MM/dd/yyyy HH:mm' }
    t.equal(await retyped(t, '03/04/2026 12:00', rule, { type: 'date' }), '2026-03-04')
  })

  t.test('a new format is for the site, and does not empty stored dates', async (t) => {
    const step = { type: 'datetime', format: 'dd.MM.yyyy' }
    t.equal(await retyped(t, '03.04.2026', { type: 'date' }, step), '2026-04-02T22:00:00.000Z')
  })

  t.test('a number keeps its size through text and back', async (t) => {
    t.equal(await retyped(t, '1,234', { type: 'number' }, { type: 'string' }, { type: 'number' }), 1.234)
  })

  t.test('a place survives text and back', async (t) => {
    const place = await retyped(t, '-3.25, 100', { type: 'geo' }, { type: 'string' }, { type: 'geo' })
    t.same(place, { lat: -3.25, lng: 100 })
  })

  t.test('a list with no item left is null', async (t) => {
    t.equal(await retyped(t, 'many', { list: true }, { type: 'integer' }), null)
  })
})
