import t from 'tap'
import { builtInModels } from '../../src/discover/models.ts'
import { seeded } from '../support/random.ts'
import { discoverWith, issuesIn } from './support.ts'

const url = 'http://site.example/s'
const form = (params, more = {}) => ({ type: 'form', url, params, ...more })
const queriesOf = async (t, discover, context = {}) =>
  (await discoverWith(t, discover, context)).urls.map((address) => address.slice(url.length + 1))
const sizeOf = (discover) =>
  builtInModels.get('form').size(discover, { template: {}, createdAt: 0, narrowed: {} })
const routes = [
  { from: 'OSL', to: 'AMS' },
  { from: 'AMS', to: 'RIX' },
]

t.test('every combination of values, lists, counters and routes is sent', async (t) => {
  t.same(await queriesOf(t, form({ routes, adults: { from: 1, to: 2 }, q: 'a&b c' })), [
    'from=OSL&to=AMS&adults=1&q=a%26b+c',
    'from=OSL&to=AMS&adults=2&q=a%26b+c',
    'from=AMS&to=RIX&adults=1&q=a%26b+c',
    'from=AMS&to=RIX&adults=2&q=a%26b+c',
  ])
})

t.test("today is the crawl's first day in the template's zone; records see dates in ISO", async (t) => {
  const discover = form({ day: { fromDate: 'today', days: 2, format: 'DD.MM.YYYY' } })
  const { requests } = await discoverWith(t, discover, { template: { timezone: 'Asia/Shanghai' } })
  t.same(requests, [
    { url: `${url}?day=28.02.2027`, params: { day: '2027-02-28' } },
    { url: `${url}?day=01.03.2027`, params: { day: '2027-03-01' } },
  ])
  t.same(await queriesOf(t, form({ d: { fromDate: 'today-1', toDate: 'today' } })), [
    'd=2027-02-26',
    'd=2027-02-27',
  ])
  t.same(await queriesOf(t, discover, { narrowed: { day: ['2027-05-04'] } }), ['day=04.05.2027'])
})

t.test('narrowing replaces a domain, and picks among routes', async (t) => {
  const discover = form({ routes, cabin: ['Y', 'C'] })
  t.same(await queriesOf(t, discover, { narrowed: { from: ['AMS'], cabin: ['F'] } }), [
    'from=AMS&to=RIX&cabin=F',
  ])
  const narrowed = { from: ['BRN'], to: ['VIE'], cabin: ['Y'] }
  t.same(await queriesOf(t, discover, { narrowed }), ['from=BRN&to=VIE&cabin=Y'])
})

t.test('a stored field is a domain, and an empty one refuses the crawl', async (t) => {
  const discover = form({ city: { collection: 'hotels', field: 'city' } })
  t.same(await queriesOf(t, discover, { valuesOf: async (...names) => names }), ['city=hotels', 'city=city'])
  await t.rejects(queriesOf(t, discover, { valuesOf: async () => [] }), /city has no values/)
})

t.test('a POST carries a form or JSON, less what the address takes', async (t) => {
  const requestOf = async (more) =>
    (
      await discoverWith(t, form({ city: '北京"', rooms: 2 }, more), {
        template: { fetch: { charset: 'gbk' } },
      })
    ).requests[0]
  t.has(await requestOf({ method: 'post', url: `${url}/{rooms}` }), {
    url: `${url}/2`,
    method: 'POST',
    body: 'city=%B1%B1%BE%A9%22',
  })
  t.has(await requestOf({ json: true }), {
    contentType: 'application/json',
    body: '{"city":"北京\\"","rooms":2}',
  })
  const { body } = await requestOf({
    json: { where: [{ rooms: '{rooms}', text: 'in {city}' }], query: '{id}' },
  })
  t.same(JSON.parse(body), { where: [{ rooms: 2, text: 'in 北京"' }], query: '{id}' })
})

t.test('the size is what would be sent, equal pairs left out', async (t) => {
  const { int, shuffle } = seeded(3)
  const cities = () => shuffle(['A', 'B', 'C', 'D', 'E']).slice(int(0, 4))
  for (let round = 0; round < 20; round++) {
    const discover = form(
      { from: cities(), day: { from: 1, to: int(1, 3) }, to: cities() },
      { distinct: ['from', 'to'] },
    )
    const { requests } = await discoverWith(t, discover)
    t.equal(sizeOf(discover), requests.length)
    t.ok(requests.every(({ params }) => params.from !== params.to))
  }
  const many = { from: 1, to: 1e6 }
  t.equal(sizeOf(form({ a: many, b: many }, { distinct: ['a', 'b'] })), 1e6 * (1e6 - 1))
})

t.test('a product past maxPages is refused with its size, also where a domain is looked up', async (t) => {
  const discover = form({ a: { from: 1, to: 60_000 }, b: { collection: 'c', field: 'f' } })
  await t.rejects(queriesOf(t, discover, { valuesOf: async () => [1, 2] }), {
    code: 'crawl_refused',
    message: /120000 requests.*maxPages \(100000\)/,
  })
})

t.test('faults are named with their place', async (t) => {
  for (const [discover, issue] of [
    [form({ a: { from: 1 } }), /^discover.params.a: needs `to`/],
    [form({ a: { fromDate: '4/3/2027' } }), /^discover.params.a.fromDate: must be/],
    [form({ a: { fromDate: '2027-02-30' } }), /^discover.params.a.fromDate/],
    [form({ a: { fromDate: 'today', toDate: 'today-1' } }), /toDate: lies before/],
    [form({ a: { fromDate: 'today', format: 'yyyy-mm-dd' } }), /format: `mm` is minutes/],
    [form({ a: { select: 'select[' } }), /^discover.params.a.select/],
    [form({ routes, to: 'X' }), /to is set twice/],
    [form({ a: 1 }, { distinct: ['a', 'b'] }), /^discover.distinct: b is not a parameter/],
    [form({ a: 1 }, { json: { b: '{b}' } }), /^discover.json: has no {a}/],
  ]) {
    t.match(issuesIn(discover), [issue])
  }
})

t.test('a stored address can be the whole request', async (t) => {
  const discover = form({ link: { collection: 'hotels', field: 'site' } }, { url: '{link}' })
  t.same(await queriesOf(t, discover, { valuesOf: async () => [`${url}?id=1&a=%20`] }), ['id=1&a=%20'])
})
