import { range } from 'es-toolkit'
import t from 'tap'
import { startApp } from '../../support/app.ts'
import { runCommand } from '../../support/command.ts'
import { serveInns } from '../../support/inns.ts'
import { needsPostgres } from '../../support/postgres.ts'
import { collectionOf } from '../../support/records.ts'
import { createKey, startStockedApp } from './support.ts'

const app = await startStockedApp(t)
const site = await serveInns(t)
await app.register(site.template())
await app.crawl('inns')

const request = {
  name: 'Oslo',
  collections: ['inns'],
  actions: ['search'],
  where: { inns: { city: 'Oslo' } },
}
const search = (key: string, server = app) =>
  server.call('GET', '/v1/collections/inns/search', undefined, { key })
const namesOf = ({ records }) => records.map(({ name, type }) => name ?? type)

t.test('a key is shown once, stored as a hash, listed and revoked', async (t) => {
  const { status, body } = await app.call('POST', '/v1/keys', request)
  const { key, ...listed } = body
  t.same([status, (await search(key)).body.total], [201, 2])
  t.match(listed, request)
  t.same(await app.get('/v1/keys'), { keys: [listed] })
  const rows = await app.store.db.selectFrom('scoped_keys').selectAll().execute()
  t.notOk(JSON.stringify(rows).includes(key.slice(3)))
  for (const wrong of [rows[0].hash, `gk_${rows[0].hash}`, listed.id, `${key}x`])
    t.equal((await search(wrong)).status, 401)
  t.same((await app.call('GET', '/v1/me', undefined, { key })).body, {
    role: 'scoped',
    limits: { collections: ['inns'], actions: ['search'] },
  })

  t.equal((await app.call('DELETE', `/v1/keys/${listed.id}`)).status, 204)
  t.match((await search(key)).body, { status: 401, detail: /revoked/ })
  t.equal((await app.call('DELETE', `/v1/keys/${listed.id}`)).status, 404)
})

t.test('a key can be revoked by its own text', async (t) => {
  const { key } = await createKey(app, request)
  t.equal((await app.call('DELETE', `/v1/keys/${key}`)).status, 204)
  t.equal((await search(key)).status, 401)
})

t.test('GraphQL and the command do the same', async (t) => {
  const { createKey: made } = await app.graphql(
    'mutation { createKey(name: "a", collections: ["inns"], actions: [search], where: {inns: {city: "Paris"}}) { id key } }',
  )
  t.equal((await search(made.key)).body.total, 1)
  const run = (...args: string[]) => runCommand(['keys', ...args], { DATA: app.settings.dataFolder })
  const options = ['-c', 'inns,rooms', '-a', 'search', '--where', JSON.stringify(request.where)]
  const { id, key } = JSON.parse(
    (await run('create', 'b', ...options, '--expires-at', '2999-01-01T01:00+01:00')).stdout,
  )
  t.equal((await search(key)).body.total, 2)
  t.same((await app.graphql('{ scopedKeys { name expiresAt } }')).scopedKeys, [
    { name: 'a', expiresAt: null },
    { name: 'b', expiresAt: '2999-01-01T00:00:00.000Z' },
  ])
  await app.graphql(`mutation { revokeKey(id: "${made.id}") }`)
  t.match(JSON.parse((await run('list')).stdout), { id, collections: ['inns', 'rooms'] })
  t.equal((await run('revoke', id)).code, 0)
  t.same([(await search(key)).status, (await search(made.key)).status], [401, 401])
  t.match(await run('create', 'c', '-c', 'inns', '-a', 'serch'), { code: 1, stderr: /actions\[0\].*search/ })
})

t.test('limits that would not do what was meant are refused, with their place', async (t) => {
  const faults: [object, RegExp][] = [
    [{ collections: ['ins'] }, /^collections\[0\].*"inns"/],
    [{ collections: [] }, /^collections/],
    [{ actions: ['admin'] }, /^actions\[0\]/],
    [{ where: { city: { eq: 'Oslo' } } }, /^where\.city: is not one of the key's collections/],
    [{ where: { inns: { citty: 'Oslo' } } }, /^where\.inns\.citty.*"city"/],
    [{ where: { inns: null } }, /^where\.inns/],
    [{ where: { inns: { city: undefined } } }, /^where\.inns: tests nothing/],
    [{ where: { inns: { city: { eq: undefined } } } }, /^where\.inns\.city: tests nothing/],
    [{ where: { inns: { or: [{ city: 'Oslo' }, {}] } } }, /^where\.inns\.or\[1\]: tests nothing/],
    [{ where: { inns: { and: [] } } }, /^where\.inns\.and: tests nothing/],
    [{ where: { inns: '' } }, /^where\.inns/],
    [{ actions: ['changes'], where: { inns: { rooms: { some: {} } } } }, /^where\.inns\.rooms.*change feed/],
    [{ expiresAt: '2999-01-01 10:00' }, /^expiresAt: must be a time with its zone/],
    [{ expiresAt: '2020-01-01T00:00:00Z' }, /^expiresAt: is in the past/],
  ]
  for (const [change, detail] of faults)
    t.match((await app.call('POST', '/v1/keys', { ...request, ...change })).body, { status: 400, detail })
})

t.test('a key ends at its time', async (t) => {
  const end = Date.now() + 3_600_000
  const { key } = await createKey(app, { ...request, expiresAt: new Date(end).toISOString() })
  t.equal((await search(key)).status, 200)
  t.capture(Date, 'now', () => end)
  t.equal((await search(key)).status, 401)
})

t.test('revoking stops an export that is under way', async (t) => {
  await app.define(collectionOf('texts', { text: 'string' }))
  await app.put(
    'texts',
    range(3000).map((number) => ({ _id: `t${number}`, text: 'a'.repeat(10_000) })),
  )
  const { id, key } = await createKey(app, { collections: ['texts'] })
  const response = await fetch(`${app.origin}/v1/collections/texts/export`, {
    headers: { authorization: `Bearer ${key}` },
  })
  await app.call('DELETE', `/v1/keys/${id}`)
  t.equal(response.status, 200)
  await t.rejects(response.arrayBuffer())
})

t.test('a key is made and revoked at once for every server of a cluster', needsPostgres(), async (t) => {
  const one = await startStockedApp(t, { engine: 'postgres' })
  const other = await startStockedApp(t, { databaseUrl: one.settings.databaseUrl })
  await one.define(collectionOf('inns', { city: 'string' }))
  const { id, key } = await createKey(one, request)
  t.equal((await search(key, other)).status, 200)
  await one.call('DELETE', `/v1/keys/${id}`)
  t.equal((await search(key, other)).status, 401)
})

t.test('a page on any origin may use a scoped key, unless origins are listed', async (t) => {
  const origin = 'https://guide.example'
  const allowed = async (server, method: string, key: string | null, headers = {}) =>
    (
      await server.call(method, '/v1/collections', undefined, { key, headers: { origin, ...headers } })
    ).headers.get('access-control-allow-origin')
  const preflight = {
    'access-control-request-method': 'GET',
    'access-control-request-headers': 'authorization',
  }
  const { key } = await createKey(app, request)
  t.equal(await allowed(app, 'OPTIONS', null, preflight), '*')
  t.equal(await allowed(app, 'GET', key), '*')
  t.equal(await allowed(app, 'GET', 'gk_revoked'), '*', 'so the page can read its refusal')
  for (const other of [app.settings.adminKey, app.settings.readKey, null])
    t.equal(await allowed(app, 'GET', other), null)
  const listing = await startApp(t, { corsOrigins: ['https://shop.example'] })
  t.equal(await allowed(listing, 'OPTIONS', null, preflight), null)
})

t.test('a hidden record hides those under it, also once its collection is renamed', async (t) => {
  const lands = collectionOf('lands', { name: 'string' })
  const towns = collectionOf('towns', { name: 'string' }, 'lands')
  const parks = collectionOf('parks', { name: 'string' }, 'towns')
  await app.define(lands, towns, parks)
  for (const name of ['open', 'shut']) {
    await app.put('lands', [{ _id: `${name}-land`, name }])
    await app.put('towns', [{ _id: `${name}-town`, _parent: `${name}-land`, name }])
    await app.put('parks', [{ _id: `${name}-park`, _parent: `${name}-town`, name }])
  }
  const { get } = await createKey(app, {
    collections: ['lands', 'parks'],
    where: { lands: { name: 'open' } },
  })
  t.same(namesOf(await get('/v1/collections/parks/records')), ['open'])

  const template = (collection: string) => {
    const { extract, ...rest } = site.template()
    const [inns, rooms] = extract
    return {
      ...rest,
      name: 'huts',
      extract: [
        { ...inns, collection },
        { ...rooms, collection: 'bunks', parent: collection },
      ],
    }
  }
  await app.register(template('huts'))
  await app.crawl('huts')
  const oslo = await createKey(app, { collections: ['huts', 'bunks'], where: { huts: request.where.inns } })
  t.equal((await oslo.call('GET', '/v1/collections/bunks/records')).status, 200)
  t.equal((await app.call('PUT', '/v1/templates/huts', template('cabins'))).status, 200)
  t.match(await oslo.get('/v1/collections/bunks/records'), { status: 403, detail: /huts.*renamed/ })
})

t.test('a filter may test what the key cannot see, and does not choose its children', async (t) => {
  const byParent = await createKey(app, {
    collections: ['rooms'],
    where: { rooms: { parent: { city: 'Paris' } } },
  })
  t.same(namesOf(await byParent.get('/v1/collections/rooms/records')), ['Single', 'Double'])
  t.match(await byParent.get('/v1/collections/rooms/records?include=parent'), { detail: /has no parent/ })
  t.notMatch(JSON.stringify(await byParent.get('/v1/collections/rooms')), /"parent"/)

  const { get } = await createKey(app, {
    collections: ['inns', 'rooms'],
    actions: ['records'],
    where: { inns: { rooms: { some: { type: 'Suite' } } }, rooms: { price: { lt: 400 } } },
  })
  const { records } = await get('/v1/collections/inns/records?include=rooms')
  t.same(
    records.map(({ name, rooms }) => [name, namesOf({ records: rooms })]),
    [['Garden Court', ['Double', 'Single']]],
  )
})

t.test(
  'money is converted by rates that the key cannot list, and its filter tests stored amounts',
  async (t) => {
    const fares = collectionOf('fares', { price: 'number' })
    Object.assign(fares.fields[0], { currencies: { site: 'USD' } })
    const exchangeRates = { base: 'EUR', quote: 'USD', rate: 'rate', date: 'day' }
    await app.define(fares, { ...collectionOf('rates', { rate: 'number', day: 'date' }), exchangeRates })
    await app.put('rates', [{ _id: 'usd', rate: 2, day: '2020-01-01' }])
    await app.put(
      'fares',
      [80, 150].map((price) => ({ _id: `f${price}`, price })),
    )
    const { get } = await createKey(app, { collections: ['fares'], where: { fares: { price: { lt: 100 } } } })
    t.match(await get('/v1/collections/fares/search?currency=EUR'), {
      total: 1,
      records: [{ _converted: { price: 40 } }],
    })
    t.equal((await get('/v1/collections/rates/search')).status, 404)
  },
)

t.test('`crawl` is for templates whose collections the key sees whole', async (t) => {
  await app.register(site.template('lodges', 'beds'))
  const foreign = await app.crawl('lodges')
  const { call, get } = await createKey(app, { collections: ['inns', 'rooms', 'lodges'], actions: ['crawl'] })
  const { status, body } = await call('POST', '/v1/crawls', { template: 'inns', params: { id: 1 } })
  t.equal(status, 202)
  t.match((await call('GET', `/v1/crawls/${body.id}/events`)).text, /"status":"done"/)
  t.same(
    (await get('/v1/crawls')).crawls.map(({ template }) => template),
    ['inns', 'inns'],
  )
  t.same((await get('/v1/crawls?template=lodges')).crawls, [])
  for (const [method, suffix] of [
    ['GET', ''],
    ['GET', '/events'],
    ['POST', '/cancel'],
  ])
    t.equal((await call(method, `/v1/crawls/${foreign.id}${suffix}`)).status, 404)
  t.match(
    (await call('POST', '/graphql', { query: `{ crawl(id: "${foreign.id}") { id } }` })).text,
    /not_found/,
  )
  for (const template of ['lodges', 'absent'])
    t.equal((await call('POST', '/v1/crawls', { template })).status, 403)
  const filtered = await createKey(app, { collections: ['inns', 'rooms'], where: request.where })
  t.equal((await filtered.call('POST', '/v1/crawls', { template: 'inns' })).status, 403)
  t.same((await filtered.get('/v1/crawls')).crawls, [])
})

t.test('`crawl` does not let a key choose the site', async (t) => {
  const { port } = new URL(site.origin)
  await app.register({
    name: 'mirrors',
    discover: {
      type: 'form',
      url: `http://{host}:${port}/inn/{id}`,
      params: { host: ['127.0.0.1'], id: [1, 2] },
    },
    extract: [{ collection: 'mirrors', fields: { name: 'h1' } }],
  })
  const { call } = await createKey(app, { collections: ['mirrors'] })
  const start = (params) => call('POST', '/v1/crawls', { template: 'mirrors', params })
  t.match((await start({ host: 'localhost' })).body, { status: 403, detail: /params.host/ })
  t.equal((await app.ended((await start({ id: 2 })).body.id)).records.added, 1)
})

t.test('an edit never widens a filter', async (t) => {
  const edit = (name: string, fields) => app.call('PATCH', `/v1/collections/${name}`, { fields })
  const byCity = await createKey(app, {
    collections: ['lodges'],
    where: { lodges: { city: 'Paris', stars: 4 } },
  })
  const where = { lodges: { beds: { none: { type: 'Single' } } } }
  const byBeds = await createKey(app, { collections: ['lodges'], actions: ['search'], where })
  const path = '/v1/collections/lodges/search'
  const { next } = await byCity.get('/v1/changes')
  await edit('lodges', { city: { rename: 'town' } })
  await edit('beds', { type: { rename: 'kind' } })
  t.same(
    [namesOf(await byCity.get(path)), namesOf(await byBeds.get(path))],
    [['Garden Inn'], ['Harbour House']],
  )
  t.match(await byCity.get(`/v1/changes?cursor=${next}`), {
    changes: { length: 1, 0: { fields: { town: 'Paris' } } },
  })

  await edit('lodges', { stars: { type: 'string' } })
  t.match(await byCity.get(`/v1/changes?cursor=${next}`), { status: 400, detail: /start again/ })
  const again = await byCity.get('/v1/changes')
  t.same([...new Set(again.changes.map(({ fields }) => fields.name))], ['Garden Inn'])

  await edit('lodges', { town: null })
  t.match(await byCity.get(path), { status: 403, detail: /no longer fits/ })
  await app.call('DELETE', '/v1/templates/lodges?records=true')
  t.match(await byCity.get(`/v1/changes?cursor=${again.next}`), { status: 400, detail: /start again/ })
  t.same((await byCity.get('/v1/changes')).changes, [])
})
