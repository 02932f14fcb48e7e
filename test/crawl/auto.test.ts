import t from 'tap'
import { BUY, cards, framed, productLd } from '../extract/auto/support.ts'
import { startApp } from '../support/app.ts'
import { mutableSite, range } from '../support/mutable-site.ts'

const app = await startApp(t)
const NAMES = 'Amber Birch Cedar Delta Ember Fjord'.split(' ')
const ids = range(0, NAMES.length - 1)
const dollarPage = (id: number, offer = `<p class="price">$${20 + id}.50</p>${BUY}`) =>
  framed(`<h1>${NAMES[id]} Tent</h1><p>SKU: A-10${id}</p>${offer}`)
const euroPage = (id: number) =>
  `<html lang="de"><h1>Zelt ${NAMES[id]}</h1>${productLd({ price: 30 + id, priceCurrency: 'EUR' }, { name: `Zelt ${NAMES[id]}`, sku: `A-10${id}` })}</html>`
const pagesOf = (write: (id: number) => string) =>
  Object.fromEntries(ids.map((id) => [`/p/${id}`, write(id)]))

/** Two shops that use the same SKUs, watched by one template. */
async function watch(t, name: string) {
  const shops = [
    await mutableSite(
      t,
      pagesOf((id) => dollarPage(id)),
    ),
    await mutableSite(t, pagesOf(euroPage)),
  ]
  const start = shops.flatMap(({ origin, pages }) => Object.keys(pages).map((path) => origin + path))
  await app.register({
    name,
    fetch: { retries: 0 },
    discover: { type: 'links', start, maxDepth: 0 },
    extract: [{ collection: name, auto: 'product' }],
  })
  t.equal((await app.crawl(name)).status, 'done')
  return { pages: shops[0].pages, read: () => app.records(name, 'sort=name') }
}

t.test('one template follows the prices and the stock of several shops', async (t) => {
  const { pages, read } = await watch(t, 'watched')
  const before = await read()
  t.equal(before.length, 12)
  t.match(
    [before[0], before[6]],
    [
      { price: 20.5, currency: 'USD', sku: 'A-100' },
      { price: 30, currency: 'EUR', sku: 'A-100' },
    ],
  )

  pages['/p/0'] = dollarPage(0, `<del>$20.50</del> <b>$18.00</b>${BUY}`)
  pages['/p/1'] = dollarPage(1, '<p>Sold out</p>')
  pages['/p/2'] = dollarPage(2, '<del>$22.50</del><p>Sold out</p>')
  t.equal((await app.crawl('watched')).status, 'done')
  t.match(await read(), [
    { _id: before[0]._id, price: 18 },
    { _id: before[1]._id, price: null, availability: 'OutOfStock' },
    { _id: before[2]._id, price: null, availability: 'OutOfStock' },
  ])
})

t.test('a block page or a price that can no longer be read costs no stored value', async (t) => {
  const { pages, read } = await watch(t, 'guarded')
  for (const id of [0, 1, 2]) pages[`/p/${id}`] = dollarPage(id, `<i>$99.00</i> <i>$${20 + id}.50</i>${BUY}`)
  pages['/p/3'] = '<html><h1>Access denied</h1></html>'
  t.equal((await app.crawl('guarded')).status, 'held')
  t.same(
    (await read()).slice(0, 4).map(({ price }) => price),
    [20.5, 21.5, 22.5, 23.5],
  )
})

t.test('a whole shop gives its products, by its links or by the detail pages of a list', async (t) => {
  const list = `<h1>Tents</h1><ul>${ids.map((id) => `<li><a href="/p/${id}">${NAMES[id]}</a> $${20 + id}.50</li>`).join('')}</ul>`
  const { origin } = await mutableSite(t, {
    '/': framed(list),
    '/cart': framed(`<h1>Cart</h1>${cards(0)}`),
    ...pagesOf((id) => dollarPage(id)),
  })
  const discover = { type: 'links', start: `${origin}/` }
  await app.register({ name: 'whole', discover, extract: [{ collection: 'whole', auto: 'product' }] })
  t.equal((await app.crawl('whole')).status, 'done')
  t.equal((await app.records('whole')).length, ids.length)

  const detail = {
    link: 'a',
    fields: { sku: { auto: 'product.sku' } },
    extract: [{ collection: 'offers', auto: 'product' }],
  }
  const rows = { collection: 'rows', each: 'li', key: ['name'], fields: { name: 'a' }, detail }
  await app.register({ name: 'listed', discover: { ...discover, maxDepth: 0 }, extract: [rows] })
  t.equal((await app.crawl('listed')).status, 'done')
  t.match(await app.records('rows', 'sort=name'), [{ name: 'Amber', sku: 'A-100' }])
  t.match(await app.records('offers', 'sort=name'), [{ name: 'Amber Tent', price: 20.5 }])
})

t.test("from a product's URL, the first suggestion crawls the shop's products", async (t) => {
  const links = ids.map((id) => `<a href="/p/${id}">${NAMES[id]}</a>`).join('')
  const { origin } = await mutableSite(
    t,
    pagesOf((id) => `<nav>${links}</nav>${dollarPage(id)}`),
  )
  const { candidates } = await app.post('/v1/suggest', { pages: [{ url: `${origin}/p/0` }] })
  const [{ template, records }] = candidates
  t.match(records, [{ name: 'Amber Tent', price: 20.5, currency: 'USD' }])
  t.same(template.extract, [{ collection: template.extract[0].collection, auto: 'product' }])
  await app.register(template)
  t.equal((await app.crawl(template.name)).status, 'done')
  t.equal((await app.records(template.extract[0].collection)).length, ids.length)
})
