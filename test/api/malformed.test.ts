import t from 'tap'
import { startApp } from '../support/app.ts'
import { serveInns } from '../support/inns.ts'
import { seeded } from '../support/random.ts'

const ROUNDS = Number(process.env.GLEANERY_TEST_ROUNDS ?? 200)

const app = await startApp(t)
const site = await serveInns(t)
await app.register(site.template())
const crawl = await app.crawl('inns')
const [room] = await app.records('rooms')

// None is an address, so that nothing can be fetched but the test's own site.
const ODD_VALUES = [
  ...[null, true, 0, -1, 1.5, 1e21, 2 ** 31, [], {}, [[]], [null], { eq: {} }, { constructor: 1 }],
  ...[
    '',
    ' ',
    '0',
    '-',
    '*',
    ',',
    '%',
    '"\\',
    "'; --",
    '\0',
    '\ud800',
    '東京',
    '..',
    'toString',
    '__proto__',
  ],
  ...['2027-02-30', '0000-01-01', 'W10', 'e30', 'x'.repeat(1100)],
]

const where = { or: [{ price: { gte: 100 } }, { parent: { city: { in: ['Oslo'] } } }] }
const search = { q: 'double', where, sort: '-price', facets: 'type', highlight: true, limit: 5, offset: 0 }
const series = {
  field: 'price',
  interval: 'day',
  from: '2020-01-01',
  timezone: 'UTC',
  where,
  groupBy: 'type',
}
const rooms = ['v1', 'collections', 'rooms']

const REQUESTS = [
  { method: 'GET', path: [...rooms, 'search'], query: search },
  { method: 'POST', path: [...rooms, 'search'], body: search },
  {
    method: 'POST',
    path: ['v1', 'collections', 'inns', 'search'],
    body: { near: { lat: 1, lng: 2, radiusM: 3 } },
  },
  { method: 'GET', path: ['v1', 'search'], query: { q: 'garden', limit: 3 } },
  { method: 'GET', path: [...rooms, 'records'], query: { where, sort: 'price', limit: 1, cursor: '' } },
  { method: 'GET', path: [...rooms, 'records', room._id, 'history'], query: { limit: 1, cursor: '' } },
  { method: 'GET', path: [...rooms, 'series'], query: series },
  { method: 'GET', path: [...rooms, 'export'], query: { format: 'jsonl', where, sort: 'type' } },
  {
    method: 'GET',
    path: ['v1', 'changes'],
    query: { collection: 'rooms', template: 'inns', where, cursor: 'now' },
  },
  {
    method: 'GET',
    path: ['v1', 'crawls'],
    query: { template: 'inns', status: 'done', limit: 1, cursor: '' },
  },
  { method: 'GET', path: ['v1', 'crawls', crawl.id, 'pages'], query: { status: 'fetched', cursor: '' } },
  { method: 'POST', path: ['v1', 'crawls'], body: { template: 'inns', params: { id: [1] } } },
  { method: 'PUT', path: ['v1', 'templates', 'lodges'], body: site.template('lodges', 'beds') },
  { method: 'POST', path: ['v1', 'templates', 'inns', 'rollback'], body: { version: 9 } },
  { method: 'PATCH', path: ['v1', 'collections', 'inns'], body: { fields: { stars: { type: 'integer' } } } },
  {
    method: 'POST',
    path: ['v1', 'preview'],
    body: { template: site.template(), html: '<h1>a', params: { id: 1 } },
  },
  { method: 'POST', path: ['v1', 'suggest'], body: { pages: [{ html: '<li>a<li>b<li>c' }] } },
  {
    method: 'POST',
    path: ['v1', 'learn'],
    body: { examples: [{ html: '<h1>a', records: [{ name: 'a' }] }], locale: 'en', name: 'a' },
  },
  {
    method: 'POST',
    path: ['v1', 'webhooks'],
    body: { url: site.origin, events: ['records.changed'], template: 'inns', collection: 'rooms', where },
  },
  {
    method: 'POST',
    path: ['graphql'],
    body: {
      query:
        'query Rooms($where: rooms_Where, $limit: Int) { rooms(where: $where, limit: $limit) { total } }',
      variables: { where, limit: 1 },
      operationName: 'Rooms',
    },
  },
]

/** Replaces one value somewhere inside, or the name of one. */
function spoiled(value, random) {
  const names = value && typeof value === 'object' ? Object.keys(value) : []
  if (names.length === 0 || random.chance(0.1)) return random.pick(ODD_VALUES)
  const name = random.pick(names)
  if (Array.isArray(value)) return value.with(Number(name), spoiled(value[name], random))
  const { [name]: inner, ...others } = value
  return random.chance(0.15)
    ? { ...others, [JSON.stringify(random.pick(ODD_VALUES)).replaceAll('"', '')]: inner }
    : { ...value, [name]: spoiled(inner, random) }
}

const written = (value) =>
  encodeURIComponent((typeof value === 'string' ? value : JSON.stringify(value)).toWellFormed())

t.test('no malformed request fails the server', async (t) => {
  const random = seeded(1)
  const failures = []
  for (let round = 0; round < ROUNDS; round++) {
    const request = { ...random.pick(REQUESTS) }
    const part = random.chance(0.1) ? 'path' : request.body ? 'body' : 'query'
    request[part] = spoiled(request[part], random)
    const query = Object.entries(request.query ?? {})
      .slice(0, 20)
      .map((pair) => pair.map(written).join('='))
    const url = `/${[request.path].flat().map(written).join('/')}?${query.join('&')}`
    const { status, text } = await app.call(request.method, url, JSON.stringify(request.body))
    if (status >= 500 || text.includes('"code":"internal"'))
      failures.push({ url, body: JSON.stringify(request.body) })
  }
  t.same(failures, [])
})
