import t from 'tap'
import { compileIsPast } from '../../src/crawl/policy/expiry.ts'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { counts, mutableSite, range } from '../support/mutable-site.ts'
import { onBothDatabases } from '../support/store.ts'

const DAY_MS = 86_400_000
const day = (offset: number) => new Date(Date.now() + offset * DAY_MS).toISOString().slice(0, 10)
const page = (days: Record<string, string>, next?: string) =>
  `<ul>${Object.entries(days)
    .map(([name, when]) => `<li><a href="/${name}">${name}</a> <time>${when}</time> <u>Stalls</u></li>`)
    .join('')}</ul>${next ? `<a class="next" href="${next}">Next</a>` : ''}`
const shows = (ids: number[], when: string) => Object.fromEntries(ids.map((id) => [`show${id}`, when]))

t.test('a date lasts until its day ends in the time zone, and a datetime until its instant', async (t) => {
  const now = Date.parse('2027-03-04T16:30:00Z')
  t.equal(compileIsPast(undefined)('2027-03-04', now), false)
  t.equal(compileIsPast('Asia/Shanghai')('2027-03-04', now), true)
  t.equal(compileIsPast('Asia/Shanghai')('2027-03-05', now), false)
  t.equal(compileIsPast('Asia/Shanghai')('2027-03-04T16:29:00.000Z', now), true)
  t.equal(compileIsPast('Asia/Shanghai')('2027-03-04T16:31:00.000Z', now), false)
  t.equal(compileIsPast(undefined)(null, now), false)
})

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })
  let made = 0
  async function setUp(t, pages, extra = {}, type = 'date') {
    const site = await mutableSite(t, pages)
    const name = `shows${++made}`
    const group = {
      collection: name,
      each: 'li',
      key: ['name'],
      expires: 'when',
      fields: { name: 'a', when: { css: 'time', type } },
      ...extra,
    }
    const template = {
      name,
      locale: 'en-US',
      fetch: { retries: 0 },
      discover: {
        type: 'sequence',
        url: `${site.origin}/{n}`,
        params: { n: { from: 1, to: 1 } },
        next: 'a.next',
      },
      extract: [group] as object[],
    }
    async function crawl() {
      await app.register(template)
      return app.crawl(name)
    }
    const names = async () => (await app.records(name)).map((show) => show.name).sort()
    return { site, name, template, group, crawl, names }
  }

  t.test('past rows are not stored, nor their children, and paging goes on through them', async (t) => {
    const pages = Object.fromEntries(
      range(1, 5).map((n) => [
        `/${n}`,
        page(shows([n], day(n < 5 ? -2 : 2)), n < 5 ? `/${n + 1}` : undefined),
      ]),
    )
    const { name, template, crawl, names } = await setUp(
      t,
      { ...pages, '/show5': '<p>Hall</p>' },
      { detail: { link: 'a', fields: { hall: 'p' } } },
    )
    template.extract.push({
      collection: `${name}_seats`,
      parent: name,
      each: 'u',
      fields: { seat: ':scope' },
    })
    t.match(await crawl(), {
      status: 'done',
      records: counts({ added: 2 }),
      pages: { fetched: 6, failed: 0 },
    })
    t.match(await crawl(), { status: 'done', records: counts({ unchanged: 2 }) })
    t.same(await names(), ['show5'])
  })

  for (const accumulate of [false, true]) {
    t.test(`stored records expire with no crawl, and are no loss (accumulate: ${accumulate})`, async (t) => {
      const past = shows(range(1, 20), day(-2))
      const { site, name, template, group, crawl, names } = await setUp(
        t,
        { '/1': page(past) },
        { accumulate, expires: undefined },
      )
      template.extract.push({
        collection: `${name}_seats`,
        parent: name,
        each: 'u',
        accumulate,
        fields: { seat: ':scope' },
      })
      t.match(await crawl(), { records: { added: 40 } })
      await app.register({
        ...template,
        extract: [Object.assign(group, { expires: 'when' }), template.extract[1]],
      })
      await eventually(async () => (await names()).length === 0)
      t.same(await app.records(`${name}_seats`), [])
      const { changes } = await app.get(`/v1/changes?collection=${name}&limit=100`)
      t.equal(changes.filter(({ kind }) => kind === 'removed').length, 20)
      site.pages['/1'] = page({})
      t.match(await crawl(), { status: 'done', records: counts({}), pages: { failed: 0 } })
      site.pages['/1'] = page(past)
      t.match(await crawl(), { status: 'done', records: counts({}) })
    })
  }

  t.test('a datetime expires as the time passes', async (t) => {
    const soon = (_request, response) => {
      const rows = { early: new Date(Date.now() + 3000).toISOString(), late: `${day(2)}T12:00:00Z` }
      response.writeHead(200, { 'content-type': 'text/html' }).end(page(rows))
    }
    const { crawl, names } = await setUp(t, { '/1': soon }, {}, 'datetime')
    await crawl()
    await eventually(async () => (await names()).length === 1)
    t.same(await names(), ['late'])
  })

  t.test('a record follows its date, into the past and back', async (t) => {
    const { site, name, crawl, names } = await setUp(
      t,
      { '/1': page(shows([1, 2], day(2))) },
      { accumulate: true },
    )
    await crawl()
    const before = await app.records(name)
    site.pages['/1'] = page({ show1: day(-2), show2: day(2) })
    t.match(await crawl(), { status: 'done', records: counts({ removed: 1, unchanged: 1 }), secondLooks: 1 })
    t.same(await names(), ['show2'])
    site.pages['/1'] = page({ show1: day(5), show2: day(2) })
    t.match(await crawl(), { records: counts({ added: 1, unchanged: 1 }) })
    t.same(
      (await app.records(name)).map(({ _id }) => _id),
      before.map(({ _id }) => _id),
    )
  })

  t.test('a date on the detail page expires its record, even while that page fails', async (t) => {
    const detail = { link: 'a', fields: { ends: { css: 'p', type: 'date' } } }
    const pages = {
      '/1': page(shows([1, 2], day(2))),
      '/show1': `<p>${day(3)}</p>`,
      '/show2': `<p>${day(-3)}</p>`,
    }
    const { site, group, crawl, names } = await setUp(t, pages, { detail, expires: undefined })
    await crawl()
    Object.assign(group, { expires: 'ends' })
    t.match(await crawl(), { status: 'done' })
    t.same(await names(), ['show1'])
    site.pages['/show2'] = 500
    t.match(await crawl(), { records: { added: 0 } })
  })

  t.test('`expires` must name one date or datetime', async (t) => {
    for (const [expires, message] of [
      ['wen', /not a field.*when/],
      ['name', /one date or datetime/],
    ]) {
      const { template } = await setUp(t, {}, { expires })
      const { body } = await app.call('PUT', `/v1/templates/${template.name}`, template)
      t.match(body.issues, [{ path: 'extract[0].expires', message }])
    }
  })
})
