import t from 'tap'
import { startApp } from '../support/app.ts'
import { range } from '../support/mutable-site.ts'
import {
  chain,
  chained,
  counted,
  document,
  itemPage,
  itemPages,
  items,
  nameOf,
  openShop,
  priceOf,
  pricesOf,
  redirect,
  row,
  rows,
  table,
} from '../support/shop.ts'

const app = await startApp(t)
const [twelve, thirty] = [range(1, 12), range(1, 30)]
const listOf = (ids: number[], next?: string, options = (_id: number) => ({})) =>
  table(
    ids.map((id) => row(id, options(id))),
    next,
  )
const each = (ids: number[], answer) => Object.fromEntries(ids.map((id) => [`/item/${id}`, answer(id)]))
const byName = { key: ['name'], fields: { name: 'h1', price: items.fields.price } }
async function crawled(t, pages, discover: object = chained, group: object = rows) {
  const shop = await openShop(t, app, pages, discover, group)
  t.equal((await shop.crawl()).status, 'done')
  return shop
}

t.test('a page that others come to redirect to keeps its own record', async (t) => {
  const shop = await crawled(
    t,
    { ...itemPages(twelve), '/': listOf(twelve) },
    { type: 'links', start: '/', match: ['/item/'] },
    byName,
  )
  shop.change(each([1, 2, 3], () => redirect('/item/4', 301)))
  for (const _ of range(1, 3)) t.match(await shop.crawl(), { status: 'done' })
  t.same(await shop.prices(), pricesOf(range(4, 12)))
})

t.test(
  'one id that redirects to a category of the same layout gives no record, unlike one that has a slug',
  async (t) => {
    const slug = `/shoes/${nameOf(6).toLowerCase().replace(/ \d+/, '').replace(' ', '-')}`
    const pages = {
      ...itemPages(twelve),
      '/item/5': redirect('/c/boots'),
      '/c/boots': itemPage(99).replace(nameOf(99), 'Boots'),
      '/item/6': redirect(slug),
      [slug]: itemPage(6),
    }
    const shop = await crawled(t, pages, counted(12), items)
    t.same(await shop.prices(), pricesOf(twelve.filter((id) => id !== 5)))
  },
)

t.test('a sequence ends at its "not found" pages while the real ones are blocked', async (t) => {
  const notice = itemPage(1).replace(nameOf(1), 'Lehte ei leitud')
  const shop = await openShop(
    t,
    app,
    { ...each(range(13, 900), () => notice), ...each(twelve, () => '<h1>Just a moment</h1>') },
    { ...counted(), stopAfterMisses: 20 },
    items,
  )
  t.match(await shop.crawl(), { status: 'failed', records: { added: 0 } })
  t.ok(shop.requests.length < 150, `${shop.requests.length} requests`)
})

t.test('new rows whose prices are not read hold the crawl', async (t) => {
  const shop = await crawled(t, { '/list/1': listOf(twelve) })
  shop.change({ '/list/1': listOf(range(1, 16), undefined, (id) => (id > 12 ? { priceClass: 'cost' } : {})) })
  t.match(await shop.crawl(), { status: 'held', problems: [{ field: 'price', count: 4 }] })
  t.same(await shop.prices(), pricesOf(twelve))
})

t.test("a notice of words alone, among the site's menus, is gone by the second crawl", async (t) => {
  const shop = await crawled(t, itemPages(twelve), counted(12), items)
  shop.change(each(range(1, 8), () => document('<h1>Otsisime igalt poolt</h1>')))
  t.match(await shop.crawl(), { status: 'partial', records: { removed: 0, changed: 0 } })
  t.match(await shop.crawl(), { status: 'done', records: { removed: 8, changed: 0 } })
})

t.test('a product may be called "Page Not Found"', async (t) => {
  const shop = await crawled(
    t,
    { ...itemPages(twelve), '/item/5': itemPage(5).replace(nameOf(5), 'Page Not Found: A Novel') },
    counted(12),
    items,
  )
  t.equal(await shop.count(), 12)
})

for (const [what, page] of [
  ["another product's page", itemPage(4)],
  [
    'a notice that it is no longer available',
    itemPage(4).replace(nameOf(4), 'This product is no longer available'),
  ],
  [
    "a related product's price before its own",
    itemPage(5).replace('<p class="price">', '<aside><b class="price">$77</b></aside>$&'),
  ],
]) {
  t.test(`a page that shows ${what} overwrites nothing`, async (t) => {
    const shop = await crawled(t, itemPages(twelve), counted(12), items)
    shop.change({ '/item/5': page })
    t.match(await shop.crawl(), { status: 'partial' })
    t.same(await shop.prices(), pricesOf(twelve))
  })
}

t.test('a page that has only lost its required price loses its record at once', async (t) => {
  const shop = await crawled(t, itemPages(twelve), counted(12), {
    ...items,
    fields: { ...items.fields, price: { ...items.fields.price, required: true } },
  })
  shop.change({
    '/item/5': itemPage(5).replace('$105', ''),
    '/item/6': itemPage(6).replace('$106', 'Sold out'),
  })
  t.match(await shop.crawl(), { status: 'done', records: { removed: 2 } })
})

t.test("a form that ignores its parameter stores no search's results as another's", async (t) => {
  const pages = {
    '/find?city=A': listOf(range(1, 8)),
    '/find?city=B': listOf(range(11, 14)),
    '/find?city=C': listOf(range(21, 24)),
  }
  const group = { ...rows, key: ['name', 'city'], fields: { ...rows.fields, city: { param: 'city' } } }
  const shop = await crawled(
    t,
    pages,
    { type: 'form', url: '/find', params: { city: ['A', 'B', 'C'] } },
    group,
  )
  shop.change({ '/find?city=B': listOf(range(1, 8)), '/find?city=C': listOf(range(1, 8)) })
  t.match(await shop.crawl(), { status: 'partial', records: { added: 0, removed: 0 } })
})

t.test(
  'an error message removes nothing, even beside the sign of no results or some of the rows',
  async (t) => {
    for (const page of [
      document('<p>Something went wrong. No shoes</p>'),
      listOf(range(1, 8)).replace('</table>', '$&Fatal error: Uncaught PDOException'),
    ]) {
      const shop = await crawled(t, { '/list/1': listOf(twelve) }, chained, { ...rows, empty: 'No shoes' })
      shop.change({ '/list/1': page })
      t.match(await shop.crawl(), { records: { removed: 0 } })
    }
  },
)

t.test(
  'a next link that the selector no longer matches costs no record, however long that lasts',
  async (t) => {
    const shop = await crawled(t, chain(range(1, 15)))
    shop.change({ '/list/1': listOf(range(1, 10), '/list/2').replace('"next"', '"forward"') })
    for (const _ of range(1, 4))
      t.match(await shop.crawl(), { status: 'partial', stoppedBecause: /pager/, records: { removed: 0 } })
  },
)

t.test('nor does a pager that has gone while its pages answer with an error', async (t) => {
  const shop = await crawled(t, chain(thirty))
  shop.change({ '/list/1': listOf(range(1, 10)), '/list/2': 400, '/list/3': 400 })
  for (const _ of range(1, 2)) t.match(await shop.crawl(), { status: 'partial', records: { removed: 0 } })
  t.match(await app.post(`/v1/crawls/${(await shop.crawl()).id}/accept`), { records: { removed: 20 } })
})

t.test('links that are the key may all move', async (t) => {
  const group = { ...rows, key: ['link'], fields: { ...rows.fields, link: { css: 'a', attr: 'href' } } }
  const shop = await crawled(t, { '/list/1': listOf(twelve) }, chained, group)
  shop.change({ '/list/1': listOf(twelve).replaceAll('/item/', '/product/') })
  t.match(await shop.crawl(), { status: 'done', records: { added: 12, removed: 12 } })
})

t.test('rows that change their class as they move to other pages are not lost', async (t) => {
  const shop = await crawled(t, chain(thirty))
  const pages = Object.entries(chain([...range(101, 110), ...thirty]))
  const redesign = (html: string) =>
    [3, 13].reduce((page, id) => page.replace(row(id), row(id, { rowClass: 'card' })), html)
  shop.change(Object.fromEntries(pages.map(([path, html]) => [path, redesign(html)])))
  for (const _ of range(1, 3)) t.match(await shop.crawl(), { status: 'partial', records: { removed: 0 } })
})

t.test('a numbered page that repeats the one before hides the entries that have moved to it', async (t) => {
  const shop = await crawled(t, chain(thirty), {
    type: 'sequence',
    url: '/list/{n}',
    params: { n: { from: 1, to: 3 } },
  })
  const later = chain(range(6, 30))
  shop.change({ ...later, '/list/2': later['/list/1'] })
  t.match(await shop.crawl(), { records: { removed: 0 } })
})

t.test('a list that breaks off is noticed although the page ends as usual', async (t) => {
  const shop = await crawled(t, chain(thirty))
  const page = listOf(range(21, 30))
  shop.change({ '/list/3': `${page.slice(0, page.indexOf('$125') + 3)}</body></html>` })
  t.match(await shop.crawl(), { status: 'partial', records: { removed: 0, changed: 0 } })
})

const rates = (headers: string[]) => ({
  '/list/1': table([
    `<tr>${headers.map((header) => `<th>${header}</th>`).join('')}</tr>`,
    ...twelve.map(
      (id) =>
        `<tr class="item"><td>${nameOf(id)}</td>${headers
          .slice(1)
          .map((header) => `<td>${priceOf(id) + header.length - 3}</td>`)
          .join('')}</tr>`,
    ),
  ]),
})

t.test('a column that is picked by position must stay where it is', async (t) => {
  const shop = await crawled(t, rates(['Name', 'Buy', 'Sell']), chained, {
    ...rows,
    fields: { name: 'td', price: { css: 'td:nth-child(2)', type: 'number' } },
  })
  shop.change(rates(['Name', 'Buy', 'Middle', 'Sell']))
  t.match(await shop.crawl(), { status: 'done' })
  shop.change(rates(['Name', 'Sell', 'Buy']))
  t.match(await shop.crawl(), { status: 'held', stoppedBecause: /"buy" has moved/ })
  t.same(await shop.prices(), pricesOf(twelve))
})

for (const [what, options] of [
  ['a currency beside the amount changes', (id) => ({ before: '<td>€</td>', price: `${id + 90}` })],
  [
    'some prices fall to nothing',
    (id) => ({ before: '<td>$</td>', price: id > 4 ? `${priceOf(id)}` : '0.00' }),
  ],
  [
    'an instalment comes before the price',
    (id) => ({
      before: `<td>$</td><td class="price">${Math.round(priceOf(id) / 3)}</td>`,
      price: `${priceOf(id)}`,
    }),
  ],
  [
    'two prices stand side by side',
    (id) => ({ before: '<td>$</td>', price: id > 4 ? `${priceOf(id)}` : '140 or 95' }),
  ],
] as const) {
  t.test(`a crawl is held when ${what}`, async (t) => {
    const shop = await crawled(t, {
      '/list/1': listOf(twelve, undefined, (id) => ({ before: '<td>$</td>', price: `${priceOf(id)}` })),
    })
    shop.change({ '/list/1': listOf(twelve, undefined, options) })
    t.match(await shop.crawl(), { status: 'held', stoppedBecause: /accept the crawl/ })
    t.same(await shop.prices(), pricesOf(twelve))
  })
}

t.test('a new currency is accepted for all pages of a chain at once', async (t) => {
  const shop = await crawled(t, chain(thirty))
  shop.change(
    Object.fromEntries(
      Object.entries(chain(thirty)).map(([path, html]) => [path, html.replaceAll('$1', '€')]),
    ),
  )
  t.match(await app.post(`/v1/crawls/${(await shop.crawl()).id}/accept`), {
    status: 'done',
    records: { changed: 30 },
  })
})

t.test('a sale may begin and end', async (t) => {
  const group = {
    ...rows,
    fields: { ...rows.fields, oldPrice: { css: 'del', type: 'number' }, badge: '.badge' },
  }
  const sale = (id: number) =>
    id > 15
      ? {}
      : { before: '<td class="badge">Sale</td>', price: `<del>$${priceOf(id)}</del> <ins>$${id + 20}</ins>` }
  const shop = await crawled(t, { '/list/1': listOf(thirty) }, chained, group)
  shop.change({ '/list/1': listOf(thirty, undefined, sale) })
  t.match(await shop.crawl(), { status: 'done', problemCount: 0 })
  t.equal((await shop.prices())[nameOf(10)], 30)
  shop.change({ '/list/1': listOf(thirty) })
  t.match(await shop.crawl(), { status: 'done', records: { changed: 15 } })
})

t.test('a row that moves to another section of its page has left the list', async (t) => {
  const section = (id: string, ids: number[]) =>
    `<table id="${id}">${ids.map((each) => row(each)).join('')}</table>`
  const page = (past: number) => ({
    '/list/1': document(section('coming', range(past + 1, 12)) + section('past', range(1, past))),
  })
  const shop = await crawled(t, page(0), chained, { ...rows, each: '#coming tr' })
  shop.change(page(4))
  t.match(await shop.crawl(), { status: 'done', records: { removed: 4 } })
})
