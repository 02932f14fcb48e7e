import t from 'tap'
import { startApp } from '../support/app.ts'
import { mutableSite, range } from '../support/mutable-site.ts'
import {
  chain,
  chained,
  counted,
  document,
  itemPages,
  items,
  openShop,
  pricesOf,
  redirect,
  row,
  rows,
  table,
} from '../support/shop.ts'

const app = await startApp(t)
const listOf = (ids: number[], next?: string) =>
  table(
    ids.map((id) => row(id)),
    next,
  )
const firstCrawl = async (t, pages, group: object = rows, discover: object = chained) =>
  (await openShop(t, app, pages, discover, group)).crawl()

for (const [what, pages, group, cause] of [
  [
    'its only page is skipped',
    { '/robots.txt': 'User-agent: *\nDisallow: /', '/list/1': listOf([1]) },
    rows,
    /robots\.txt/,
  ],
  ['nothing matches', { '/list/1': document('<p>Welcome</p>') }, rows, /Nothing matched.*`empty`/],
  [
    'every record is rejected',
    { '/list/1': listOf([1, 2]) },
    { ...rows, fields: { ...rows.fields, name: '.title' } },
    /key field name is missing/,
  ],
  [
    'every row is a placeholder',
    { '/list/1': table(range(1, 9).map(() => row(1, { name: 'Loading…', price: '$0.00' }))) },
    rows,
    /fetch\.render/,
  ],
] as const) {
  t.test(`a crawl fails with the cause when ${what}`, async (t) => {
    const crawl = await firstCrawl(t, pages, group)
    t.match(crawl, { status: 'failed', stoppedBecause: cause, records: { added: 0 } })
    t.notMatch(await app.get('/metrics'), `last_good_crawl_timestamp_seconds{template="${crawl.template}"}`)
  })
}

t.test('a block page is a failed page on a first crawl too', async (t) => {
  const challenge = '<title>Just a moment...</title><h1>Just a moment...</h1>'
  t.match(await firstCrawl(t, { ...chain(range(1, 30)), '/list/2': challenge }), {
    status: 'partial',
    stoppedBecause: /block page/,
  })
  const pages = { ...itemPages([1, 2]), '/item/3': challenge }
  t.match(await firstCrawl(t, pages, items, counted(3)), { status: 'partial', records: { added: 2 } })
})

t.test('a page of accumulating records that has lost them is reported once', async (t) => {
  const shop = await openShop(t, app, chain(range(1, 30)), chained, { ...rows, accumulate: true })
  await shop.crawl()
  shop.change({ '/list/3': table([]) })
  for (const status of ['partial', 'done']) t.match(await shop.crawl(), { status })
})

t.test('an API that calls a gap an error is not taken for a failing one', async (t) => {
  const pages = {
    '/item/1': '{"name": "Boot"}',
    '/item/2': '{"error": "Not found"}',
    '/item/3': '{"error": "Rate limit exceeded"}',
  }
  const group = { fields: { name: { json: 'name' } } }
  t.match(await firstCrawl(t, pages, group, counted(2)), { status: 'done' })
  t.match(await firstCrawl(t, pages, group, counted(3)), { status: 'partial' })
})

t.test('a site that says that it has nothing is done', async (t) => {
  t.match(await firstCrawl(t, { '/list/1': document('<p>No shoes</p>') }, { ...rows, empty: 'No shoes' }), {
    status: 'done',
  })
})

t.test('every matched row is counted, and a key that rows share makes the crawl partial', async (t) => {
  const page = (price: number, next?: string) =>
    table(
      [
        ...range(1, 10).map((id) => row(id, { price: `$${price + id}` })),
        row(1, { price: `$${price + 1}` }),
        row(2, { price: '$1' }),
      ],
      next,
    )
  const pages = Object.fromEntries(
    range(1, 4).map((n) => [`/list/${n}`, page(n * 100, n < 4 ? `/list/${n + 1}` : undefined)]),
  )
  t.match(await firstCrawl(t, pages), {
    status: 'partial',
    stoppedBecause: /34 rows were rejected.*same key/,
    pages: { fetched: 4 },
    records: { added: 10, rejected: 34 },
    duplicates: 4,
  })
})

t.test('pages that a required field tells from the wanted ones are no fault', async (t) => {
  const pages = { '/': document('<h1>Home</h1><a href="/item/1">One</a>'), ...itemPages([1]) }
  const group = { fields: { name: 'h1', price: { ...items.fields.price, required: true } } }
  t.match(await firstCrawl(t, pages, group, { type: 'links', start: '/' }), {
    status: 'done',
    records: { added: 1, rejected: 1 },
  })
})

for (const [pager, status] of [
  ['<a class="next" href="#">Next</a>', 'partial'],
  [`<a class="next" href="javascript:__doPostBack('pager','2')">Next</a>`, 'partial'],
  ['<button class="next">More</button>', 'partial'],
  ['<a class="next disabled" href="#">Next</a>', 'done'],
  ['<li class="disabled"><a class="next" href="#">Next</a></li>', 'done'],
  ['<span class="next">Next</span>', 'done'],
]) {
  t.test(`the pager ${pager} leaves a crawl ${status}`, async (t) => {
    const crawl = await firstCrawl(
      t,
      { '/list/1': listOf([1, 2]).replace('</body>', `${pager}</body>`) },
      rows,
      { ...chained, next: '.next' },
    )
    t.match(crawl, { status, stoppedBecause: status === 'done' ? null : /cannot be followed/ })
  })
}

t.test('a link that does nothing ends a chain whose other pages lead on', async (t) => {
  t.match(await firstCrawl(t, { ...chain(range(1, 20)), '/list/2': listOf([11], '#') }), { status: 'done' })
})

t.test('a start page on another host is named', async (t) => {
  const other = await mutableSite(t, { '/': document('<a href="/item/1">One</a>'), ...itemPages([1]) })
  const crawl = await firstCrawl(
    t,
    { '/': redirect(`${other.origin}/`) },
    { fields: { name: 'h1' } },
    { type: 'links', start: '/' },
  )
  t.match(crawl, { status: 'failed', stoppedBecause: `redirects to ${other.origin}/` })
})

for (const [format, feed] of [
  [
    'RSS',
    (urls) =>
      `<rss><channel><link>/about</link>${urls.map((url) => `<item><link><![CDATA[${url}]]></link></item>`).join('')}</channel></rss>`,
  ],
  [
    'Atom',
    (urls) =>
      `<feed><link href="/about"/>${urls.map((url) => `<entry><link rel="edit" href="/edit"/><link href="${url}"/></entry>`).join('')}</feed>`,
  ],
] as const) {
  t.test(`an ${format} feed serves as a sitemap`, async (t) => {
    const pages = {
      '/': document(''),
      '/robots.txt': 'Sitemap: /feed',
      '/feed': feed(['/item/1', '/item/2']),
      ...itemPages([1, 2]),
    }
    const shop = await openShop(
      t,
      app,
      pages,
      { type: 'links', start: '/', sitemap: true },
      { fields: { name: 'h1', price: items.fields.price } },
    )
    t.match(await shop.crawl(), { status: 'done', pages: { fetched: 3 } })
    t.same(await shop.prices(), pricesOf([1, 2]))
  })
}

t.test('a value or a record past the size limit costs only itself', async (t) => {
  const long = 'x'.repeat(900_000)
  const fields = { ...rows.fields, ...Object.fromEntries(range(1, 5).map((n) => [`text${n}`, '.text'])) }
  const withText = (id: number, text: string) => row(id, { before: `<td class="text">${text}</td>` })
  const crawl = await firstCrawl(
    t,
    { '/list/1': table([withText(1, long + long), withText(2, long), withText(3, 'short')]) },
    { ...rows, fields },
  )
  t.match(crawl, {
    status: 'partial',
    records: { added: 2, rejected: 1 },
    problems: [{ message: /a value may have 1000000/ }],
  })
})
