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

t.test('a dependent date follows each value of the other, in its format, also when narrowed', async (t) => {
  const discover = form({
    out: { param: 'in', addDays: 2 },
    in: { fromDate: 'today', days: 3, step: 2, format: 'dd.MM' },
    month: { param: 'out', format: 'M' },
  })
  const { requests } = await discoverWith(t, discover)
  t.same(requests[0].params, { in: '2027-02-27', out: '2027-03-01', month: '2027-03-01' })
  t.same(await queriesOf(t, discover), ['in=27.02&out=01.03&month=3', 'in=01.03&out=03.03&month=3'])
  t.equal(sizeOf(discover), 2)
  t.same(await queriesOf(t, discover, { narrowed: { in: ['2027-12-31'] } }), ['in=31.12&out=02.01&month=1'])
  t.same(await queriesOf(t, discover, { narrowed: { in: ['2027-05-01'], out: ['2027-06-09'] } }), [
    'out=09.06&in=01.05&month=6',
  ])
  await t.rejects(queriesOf(t, discover, { narrowed: { in: ['soon'] } }), /out needs a day in in: "soon"/)
})

t.test('values in a raw body are escaped for its type', async (t) => {
  const q = `a"<b>&]]> é`
  for (const [contentType, body, sent] of [
    ['text/xml', '<q n="{n}">{q}</q>', '<q n="2">a&quot;&lt;b&gt;&amp;]]&gt; é</q>'],
    [undefined, '<q><![CDATA[{q}]]>{n}</q>', '<q><![CDATA[a"<b>&]]]]><![CDATA[> é]]>2</q>'],
    ['application/json', '{"a":"\\"{q}","b":{q},"n":{n}}', JSON.stringify({ a: `"${q}`, b: q, n: 2 })],
    [undefined, 'n={n}&n=3&q={q}', 'n=2&n=3&q=a%22%3Cb%3E%26%5D%5D%3E%20%C3%A9'],
    ['text/plain', '{q} {n}', `${q} 2`],
  ]) {
    const { requests } = await discoverWith(t, form({ q, n: 2 }, { body, contentType }))
    t.match(requests, [{ url, method: 'POST', contentType: contentType ?? String }])
    t.equal(requests[0].body, sent)
  }
})

t.test('faulty bodies and dependent parameters are refused', async (t) => {
  for (const [discover, message] of [
    [form({ a: 1 }, { body: '<a/>' }), /never be sent/],
    [form({ a: 1 }, { body: '<a>{a}{b}</a>' }), /\{b\} is not a parameter/],
    [form({ a: 1 }, { body: '{a}', method: 'GET' }), /with GET/],
    [form({ a: 1 }, { body: '{a}', contentType: 'xml' }), /media type/],
    [form({ a: { param: 'b' }, b: { param: 'a' } }), /must come first/],
    [form({ a: { param: 'c' } }), /c is not a parameter/],
    [form({ a: ['4 May'], b: { param: 'a', addDays: 1 } }), /is not a date/],
  ])
    t.match(JSON.stringify(issuesIn(discover)), message)
})
