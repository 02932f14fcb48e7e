import t from 'tap'
import { startSampleSites } from '../../src/demo/sites/server.ts'
import { sampleTemplates } from '../../src/demo/templates.ts'
import { compileTemplate } from '../../src/extract/compile.ts'
import { check } from '../template/support.ts'

const { origin, close } = await startSampleSites()
t.teardown(close)
const [hotels, flights, rates] = (await sampleTemplates(origin)).map(check)

async function read(template, path, params = {}) {
  const url = new URL(path, origin).href
  const text = await (await fetch(url)).text()
  return compileTemplate(template).read({ url, text, kind: 'html', params }, { links: true })
}

t.test('the templates point at the running sites, one for each discovery model', async (t) => {
  t.same(
    [hotels, flights, rates].map(({ discover }) => discover.type),
    ['sequence', 'form', 'links'],
  )
  for (const { discover } of [hotels, flights, rates])
    t.ok(String(discover.url ?? discover.start).startsWith(origin))
})

t.test('a hotel of each city is read whole, with its rooms', async (t) => {
  const currencies = []
  for (let id = 1; id <= 7; id++) {
    const {
      records: [hotel, ...rooms],
      problems,
    } = await read(hotels, `/hotels/${id}.html`, { id })
    t.same(problems, [])
    t.notOk(Object.values(hotel.values).includes(null), hotel.values.name)
    currencies.push(rooms.find(({ values }) => values.price).values.currency)
  }
  t.same(currencies, ['EUR', 'CNY', 'GBP', 'VND', 'EUR', 'CNY', 'VND'])
})

t.test('a search gives flights, or says that there are none', async (t) => {
  const search = (params) => read(flights, `/flights/search?${new URLSearchParams(params)}`, params)
  const { records, problems } = await search({ origin: 'PEK', destination: 'SIN', date: '2027-03-04' })
  t.same(problems, [])
  t.match(records[0].values, { number: /^[A-Z]{2}\d{3}$/, date: '2027-03-04', minutes: 385, currency: 'USD' })
  t.same((await search({ origin: 'PEK', destination: 'DAD', date: '2027-03-04' })).emptyGroups, [0])
})

t.test('the bank links to its latest rates', async (t) => {
  const latest = (await read(rates, '/bank/')).links.find((link) => link.includes('/rates/'))
  const { records, problems } = await read(rates, latest)
  t.same(problems, [])
  t.equal(records.length, 8)
  t.match(records[7].values, { code: 'INR', cash: null, sell: Number, day: latest.slice(-15, -5) })
})

t.test('gaps and odd addresses are not found', async (t) => {
  for (const path of [
    '/hotels/11.html',
    '/hotels/?page=x',
    '/flights/search?origin=PEK&destination=SIN&date=<b>',
    '/bank/rates/x',
    '//',
  ])
    t.equal((await fetch(origin + path)).status, 404, path)
})
