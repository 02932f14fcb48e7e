import t from 'tap'
import { startApp } from '../support/app.ts'
import { runCommand } from '../support/command.ts'
import { serve } from '../support/site.ts'

const pages = {
  rates: '<p><b>2027-03-01</b><i>USD</i><u>1.25</u><p><b>2027-03-01</b><i>CNY</i><u>8</u>',
  west: '<h1>Lux</h1><p><b>Double</b><i>USD</i><u>150</u><p><b>Suite</b><i>EUR</i><u>300</u>',
  east: '<h1>Ming</h1><p><b>Double</b><u>800</u>',
}
const { origin } = await serve(t, (request, response) => {
  const page = pages[request.url.split('/')[1]]
  response.writeHead(page ? 200 : 404, { 'content-type': 'text/html' }).end(page)
})
const templateOf = (name, ...extract) => ({
  name,
  locale: 'en-US',
  discover: { type: 'sequence', url: `${origin}/${name}/{page}`, params: { page: { from: 1, to: 1 } } },
  extract,
})
const code = { css: 'i', type: 'currency' }
const siteOf = (name, price, others = {}) =>
  templateOf(
    name,
    { collection: 'hotels', key: ['name'], fields: { name: 'h1' } },
    {
      collection: 'rooms',
      parent: 'hotels',
      each: 'p',
      key: ['type'],
      fields: { type: 'b', price: { css: 'u', type: 'number', ...price }, ...others },
    },
  )

const app = await startApp(t)
const patch = (name, body) => app.call('PATCH', `/v1/collections/${name}`, body)
const exportRooms = (options: string) =>
  runCommand(`export rooms ${options}`.split(' '), { DATA: app.settings.dataFolder })
const readPrices = async () =>
  (await app.records('rooms', 'currency=eur&sort=price')).map(({ _converted }) => _converted.price)
for (const template of [
  templateOf('rates', {
    collection: 'rates',
    each: 'p',
    key: ['code'],
    fields: { day: { css: 'b', type: 'date' }, code, rate: { css: 'u', type: 'number' } },
  }),
  siteOf('west', { currency: 'cur' }, { cur: code }),
  siteOf('east', { currency: 'CNY' }),
]) {
  await app.register(template)
  await app.crawl(template.name)
}

t.test('a currency and rates that cannot work are refused with their cause', async (t) => {
  await t.rejects(
    app.register(siteOf('bad', { currency: 'curr' }, { cur: code })),
    /price.currency.*neither an ISO code/,
  )
  await t.rejects(
    app.register(siteOf('bad', { currency: 'type' })),
    /must be one value with `type: currency`/,
  )
  await t.rejects(app.register(siteOf('bad', { currency: 'EUR', list: true })), /needs `type: number`/)
  await t.rejects(readPrices(), /needs rates/)
  await t.rejects(app.records('rooms', 'currency=euro'), /ISO code/)
  t.match(await patch('rates', { exchangeRates: { base: 'EUR', quote: 'code', rate: 'day', date: 'day' } }), {
    status: 400,
    text: /exchangeRates.rate.*must be one number/,
  })
})

t.test("each site's prices are converted from its own currency", async (t) => {
  await patch('rates', { exchangeRates: { base: 'EUR', quote: 'code', rate: 'rate', date: 'day' } })
  t.strictSame(await readPrices(), [100, 120, 300])
  t.match(
    await app.get('/v1/collections/rooms/export?currency=USD&where[price][lt]=130'),
    /type,price,price_USD,.*\r\nDouble,800,125,[^\n]*\n$/,
  )
})

t.test('the command exports in one currency', async (t) => {
  const { stdout } = await exportRooms('--currency eur --sort price --where {"price":{"lt":150}}')
  t.match(stdout.split('\r\n'), {
    length: 4,
    0: /type,price,price_EUR,/,
    1: /^Double,800,100,/,
    2: /^Double,150,120,/,
  })
  t.match(await exportRooms('--currency euro'), { code: 1, stdout: /^$/, stderr: /currency.*ISO code/ })
})

t.test("GraphQL's links keep the currency of their query", async (t) => {
  const { euros, stored } = await app.graphql(`
    fragment cheap on hotels_Record { rooms(where: {price: {lt: 200}}) { _converted parent { rooms(sort: "price", limit: 1) { _converted } } } }
    {
      euros: hotels(currency: "EUR", sort: "rooms.price") { unconverted ratesDate records { ...cheap } }
      stored: hotels(sort: "-rooms.price") { records { ...cheap } }
    }`)
  const priced = (price) => ({
    rooms: [{ _converted: { price }, parent: { rooms: [{ _converted: { price } }] } }],
  })
  t.strictSame(euros, { unconverted: 0, ratesDate: '2027-03-01', records: [priced(100), priced(120)] })
  t.match(stored.records, [{ rooms: { length: 0 } }, { rooms: [{ _converted: null }] }])
  const [{ _id }] = await app.records('hotels', 'where[name]=Ming')
  t.strictSame(await app.graphql(`{ hotelsById(id: "${_id}", currency: "EUR") { rooms { _converted } } }`), {
    hotelsById: { rooms: [{ _converted: { price: 100 } }] },
  })
})

t.test('an amount with no rate is counted as soon as it is stored', async (t) => {
  const count = async (route) => (await app.get(`/v1/collections/rooms/${route}?currency=EUR`)).unconverted
  t.strictSame([await count('search'), await count('records')], [0, 0])
  const before = pages.west
  pages.west = before.replace('EUR', 'JPY')
  await app.crawl('west')
  t.strictSame([await count('search'), await count('records')], [1, 1])
  const { headers } = await app.call('GET', '/v1/collections/rooms/export?currency=EUR&where[price][lt]=150')
  t.equal(headers.get('gleanery-unconverted'), '1')
  t.match(await exportRooms('--currency EUR'), { code: 0, stderr: /no rate.*: 1\n/ })
  pages.west = before
  await app.crawl('west')
  t.strictSame([await count('search'), await count('records')], [0, 0])
})

t.test('money stays money when fields are renamed and a template is deleted', async (t) => {
  t.equal((await patch('rooms', { fields: { cur: { rename: 'unit' } } })).status, 200)
  t.equal((await patch('rates', { fields: { code: { rename: 'quote' } } })).status, 200)
  t.strictSame(await readPrices(), [100, 120, 300])
  t.ok((await app.call('DELETE', '/v1/templates/east')).status < 300)
  t.strictSame(await readPrices(), [100, 120, 300])
})
