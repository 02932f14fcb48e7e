import { readFileSync } from 'node:fs'
import { range } from 'es-toolkit'
import t from 'tap'
import { type SearchResult, searchClient } from '../../src/instantsearch/index.ts'
import { launchChromium, needsChromium } from '../support/browser.ts'
import { eventually } from '../support/client.ts'
import { collectionOf } from '../support/records.ts'
import { serve } from '../support/site.ts'
import { createKey, startStockedApp } from './keys/support.ts'

const root = new URL('../../', import.meta.url)
const HOSTILE = `Garden <img src=x onerror="reportError('run')"> & 'Spa'`

const app = await startStockedApp(t, { rateLimit: 0 })
await app.define(
  collectionOf('hotels', { name: 'string', city: 'string', stars: 'integer', tags: 'string[]' }),
  collectionOf('rooms', { type: 'string', price: 'number' }, 'hotels'),
)
await app.put('hotels', [
  ...range(240).map((n) => ({ _id: `h${n}`, name: `Inn ${n}`, city: `Town ${n % 120}`, stars: 1 + (n % 3) })),
  ...range(3).map((n) => ({ _id: `p${n}`, name: `Palace ${n}`, city: 'Paris', stars: 3 + n })),
  { _id: 'hostile', name: HOSTILE, city: '-Zürich: Old <b>Town</b>', stars: 2, tags: ['quiet', 'garden'] },
  { _id: 'bare', name: 'Bare', stars: 1 },
  { _id: 'hidden', name: 'Secret Garden', city: 'Zug', stars: 9 },
])
await app.put('rooms', [
  { _id: 'r1', _parent: 'p0', type: 'Double', price: 99.5 },
  { _id: 'r2', _parent: 'h0', type: 'Double', price: 80 },
])
const { key } = await createKey(app, {
  collections: ['hotels', 'rooms'],
  actions: ['search'],
  where: { hotels: { stars: { lt: 9 } } },
})

t.test("the manual's page works with the real widgets, from another origin", needsChromium(), async (t) => {
  const [, example] = /```html\n(.*?)```/s.exec(readFileSync(new URL('docs/instantsearch.md', root), 'utf8'))
  const site = await serve(t, ({ url }, response) => {
    if (!url.endsWith('.js')) {
      const html = example.replace('http://127.0.0.1:4000', app.origin).replace('gk_...', key)
      return response.writeHead(200, { 'content-type': 'text/html' }).end(html)
    }
    const file = new URL(url.replace(/^\/(node_modules\/gleanery\/)?/, ''), root)
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(readFileSync(file))
  })
  t.ok(example.includes(import.meta.resolve('gleanery/instantsearch').slice(root.href.length)))
  const browser = await launchChromium(t)
  const page = await browser.newPage()
  page.setDefaultTimeout(90_000)
  page.on('pageerror', (error) => t.fail(String(error)))
  await page.goto(site.origin)

  /** Waits until the first of these elements have these texts. */
  async function shows(selector: string, ...texts: string[]) {
    const read = async () => (await page.locator(selector).allTextContents()).slice(0, texts.length)
    await eventually(async () => (await read()).join() === texts.join(), `${selector} to show ${texts}`, 60)
    t.strictSame(await read(), texts)
  }
  const [hits, cities] = ['#hits li', '#city label']

  await shows(hits, 'Inn 0, Town 0', 'Inn 1, Town 1')
  await page.getByLabel('Page 2', { exact: true }).click()
  await shows(hits, 'Inn 10, Town 10')
  await page.getByLabel(/Last Page, Page 25/).click()
  await shows(hits, 'Palace 0, Paris')

  await page.selectOption('#sort select', 'hotels:-stars,name')
  await shows(hits, 'Palace 2, Paris', 'Palace 1, Paris')

  t.equal(await page.getAttribute('#stars .ais-RangeInput-input--max', 'placeholder'), '5')
  await page.fill('#stars .ais-RangeInput-input--max', '4')
  await page.click('#stars button')
  await shows(hits, 'Palace 1, Paris', 'Inn 101, Town 101')

  // The other values keep their counts, so that several can be ticked.
  await page.locator(cities, { hasText: 'Paris' }).click()
  await shows(hits, 'Palace 1, Paris', 'Palace 0, Paris')
  await shows(cities, 'Paris2', 'Town 02')

  await page.fill('#city input[type=search]', 'zu')
  await shows(cities, '-Zürich: Old <b>Town</b>1')
  await page.fill('#city input[type=search]', 'zurich ol')
  await shows('#city mark', 'Zürich', 'Ol')
  await page.locator(cities).first().click()
  await shows(hits, 'Palace 1, Paris', 'Palace 0, Paris', `${HOSTILE}, -Zürich: Old <b>Town</b>`)

  await page.fill('#search input', 'gard')
  await shows(hits, `${HOSTILE}, -Zürich: Old <b>Town</b>`)
  await shows('#hits mark', 'Gard')
  t.strictSame([await page.locator(hits).count(), await page.locator('img, b').count()], [1, 0])
})

const client = searchClient({ url: `${app.origin}/`, key })
const search = async (indexName: string, params) =>
  (await client.search([{ indexName, params }])).results[0] as SearchResult<object>

t.test("filters may be negated, alternatives, of a parent or Gleanery's own", async (t) => {
  for (const [indexName, params, ids] of [
    ['hotels', { query: 'bare', facetFilters: ['city:-Paris'] }, ['bare']],
    ['hotels', { facetFilters: ['city:Paris', 'stars:-4'], tagFilters: '' }, ['p0', 'p2']],
    ['hotels', { numericFilters: [['stars=4', 'stars > 4']], distinct: false }, ['p1', 'p2']],
    ['hotels:stars', { facetFilters: ['city:Paris'], offset: 1, length: 1 }, ['p1']],
    ['rooms', { facetFilters: [['parent.city:Paris']], numericFilters: ['price<=99.5'] }, ['r1']],
    ['hotels:rooms.price', { where: { rooms: { some: { type: 'Double' } } } }, ['h0', 'p0']],
  ] as [string, object, string[]][])
    t.strictSame(
      (await search(indexName, params)).hits.map(({ objectID }) => objectID),
      ids,
    )
})

t.test('every field has a highlight, which is escaped where its tags are HTML', async (t) => {
  t.match(
    (await search('hotels', { query: 'garden', highlightPreTag: '<em>', highlightPostTag: '</em>' })).hits,
    [
      {
        _highlightResult: {
          name: { value: /^<em>Garden<\/em> &lt;img/, matchLevel: 'full' },
          city: { value: /&lt;b&gt;/, matchLevel: 'none' },
          tags: [{ value: /^quiet$/ }, { value: '<em>garden</em>' }],
        },
      },
    ],
  )
})

t.test('what cannot be searched fails with its cause', async (t) => {
  await t.rejects(search('hotels', { filters: 'stars > 3' }), /`filters` is not supported/)
  await t.rejects(search('hotels', { restrictSearchableAttributes: ['name'] }), /is not supported/)
  await t.rejects(search('hotels', { facetFilters: ['Paris'] }), /is not like/)
  await t.rejects(search('hotels:-strs', {}), {
    message: /Did you mean "stars"/,
    cause: { code: 'query_invalid' },
  })
})
