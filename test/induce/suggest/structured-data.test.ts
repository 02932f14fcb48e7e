import t from 'tap'
import { best, pageOf, recordsOf, suggestChecked } from './support.ts'

const script = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`
const json = (value) => pageOf(JSON.stringify(value), '/api', 'json')
const product = (name, price) => ({
  '@context': 'https://schema.org',
  '@type': 'Product',
  name,
  offers: { '@type': 'Offer', price, priceCurrency: 'EUR' },
})
const SITE = { '@type': 'WebSite', name: 'Acme' }

t.test('a JSON-LD item is found by its type, wherever its script stands', async (t) => {
  const { records, template } = best(`<html lang="de">${script(SITE)}${script(product('Anvil', '1.085'))}`)
  t.strictSame(records, [{ type: 'Product', name: 'Anvil', offersPrice: 1.085, offersPriceCurrency: 'EUR' }])
  t.match(recordsOf(template, pageOf(script(product('Rope', '2')) + script(SITE))), {
    length: 1,
    0: { name: 'Rope' },
  })
})

t.test('the items of a graph are records by type, whether a member is one object or several', async (t) => {
  const events = [
    { '@type': 'Event', name: 'Fair', performer: { name: 'Ada' } },
    { '@type': 'Event', name: 'Ball', performer: [{ name: 'Bo' }, { name: 'Cy' }] },
  ]
  t.same(
    best(script({ '@graph': [SITE, ...events] })).records.map(({ performerName }) => performerName),
    [['Ada'], ['Bo', 'Cy']],
  )
})

t.test("one item's key is never a field that other pages' items may share", async (t) => {
  const { group } = best(
    script({ '@type': 'Offer', '@id': '#offer', availability: 'https://schema.org/InStock', color: 'red' }),
  )
  t.equal(group.key, undefined)
})

t.test('broken JSON-LD is reported, and the rest is still read', async (t) => {
  const { candidates, message } = suggestChecked([
    pageOf(`<script type="application/ld+json">{"a": oops}</script>${script(product('Anvil', 3))}`),
  ])
  t.match(message, /JSON is not valid/)
  t.equal(candidates[0].records[0].name, 'Anvil')
})

t.test('microdata keeps the properties of inner items apart, and follows itemref', async (t) => {
  const { records } = best(
    `<div itemscope itemtype="https://schema.org/Product" itemref="far">
      <div itemprop="brand" itemscope><span itemprop="name">Acme</span></div><h1 itemprop="name">Anvil</h1>
      <img itemprop="image" src="/a.jpg"><meta itemprop="sku" content="A-1"></div><p id="far" itemprop="color">black</p>`,
    'structured',
  )
  t.strictSame(records, [
    { brandName: 'Acme', name: 'Anvil', image: 'https://www.acme.example/a.jpg', sku: 'A-1', color: 'black' },
  ])
})

t.test('repeated OpenGraph tags are a list', async (t) => {
  const meta = (property, content) => `<meta property="${property}" content="${content}">`
  const { records } = best(
    meta('og:title', 'Anvil') + meta('article:tag', 'iron') + meta('article:tag', 'tools'),
  )
  t.strictSame(records, [{ title: 'Anvil', tag: ['iron', 'tools'] }])
})

t.test('the largest array of a JSON reply comes first', async (t) => {
  const inns = [1, 2, 3].map((id) => ({
    id,
    'full name': `Inn ${id}`,
    place: { city: 'Oslo' },
    ...(id === 2 && { tags: ['spa'] }),
  }))
  const { records, group } = best(json({ meta: { links: [{ rel: 'self' }] }, data: { inns } }))
  t.strictSame(records[1], { id: 2, fullName: 'Inn 2', placeCity: 'Oslo', tags: ['spa'] })
  t.match(group, { collection: 'acme_inns', json: '$.data.inns[*]', key: ['id'] })
})

t.test('an object whose keys are codes is a series too', async (t) => {
  t.same(best(json({ base: 'EUR', rates: { USD: 1.08, GBP: 0.85, JPY: 160 } })).records[2], {
    id: 'JPY',
    value: 160,
  })
})

t.test('the repeated elements of an XML feed are records', async (t) => {
  const feed =
    '<Rates><Rate code="USD"><Value>1.08</Value></Rate><Rate code="GBP"><Value>0.85</Value></Rate></Rates>'
  t.strictSame(best(pageOf(feed, '/feed', 'xml')).records, [
    { code: 'USD', value: 1.08 },
    { code: 'GBP', value: 0.85 },
  ])
})

t.test('a microdata item that marks no properties is known by its text', async (t) => {
  const person = 'itemscope itemtype="https://schema.org/Person"'
  const book = `<div itemscope><b itemprop="name">Emma</b> by <i itemprop="author" ${person}>Jane Austen</i></div>`
  t.strictSame(best(book, 'structured').records, [{ name: 'Emma', author: 'Jane Austen' }])
  t.strictSame(best(`<i ${person}>Jane Austen</i>`, 'structured').records, [{ text: 'Jane Austen' }])
})

t.test('a comment before JSON-LD does not hide its outer item', async (t) => {
  const item = '{"@type": "Event", "name": "Fair", "place": {"name": "Oslo"}}'
  for (const comment of ['// A note\n', '/* A note */', '<!-- A note -->']) {
    const { records } = best(`<script type="application/ld+json">${comment}${item}</script>`)
    t.strictSame(records, [{ type: 'Event', name: 'Fair', placeName: 'Oslo' }])
  }
})
