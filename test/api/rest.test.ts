import t from 'tap'
import { stringify } from 'yaml'
import { startApp } from '../support/app.ts'
import { serveInns } from '../support/inns.ts'

const app = await startApp(t)
const site = await serveInns(t)
await app.register(site.template())
const crawl = await app.crawl('inns')

const as = (type) => ({ headers: { 'content-type': type } })
const namesAt = async (path) =>
  (await app.get(`/v1/collections/inns/${path}`)).records.map(({ name }) => name)

t.test('a template is created, replaced, rolled back and deleted', async (t) => {
  const template = site.template('lodges', 'beds')
  const created = await app.call('POST', '/v1/templates', stringify(template), as('application/yaml'))
  t.same([created.status, created.headers.get('location')], [201, '/v1/templates/lodges'])
  t.equal((await app.call('POST', '/v1/templates', template)).body.code, 'template_exists')

  const replaced = await app.call('PUT', '/v1/templates/lodges', { ...created.body, label: 'Lodges' })
  t.same([replaced.status, replaced.body.version], [200, 2])
  const rolledBack = await app.post('/v1/templates/lodges/rollback', { version: 1 })
  t.same([rolledBack.version, rolledBack.label], [3, undefined])
  const { versions } = await app.get('/v1/templates/lodges/versions')
  t.same(
    versions.map(({ origin }) => origin),
    ['rollback', 'edit', 'edit'],
  )

  await app.crawl('lodges')
  t.equal((await app.call('DELETE', '/v1/templates/lodges?records=true')).status, 204)
  t.same(
    (await app.get('/v1/templates')).templates.map(({ name }) => name),
    ['inns'],
  )
  t.same(
    (await app.get('/v1/collections')).collections.map(({ name }) => name),
    ['inns', 'rooms'],
  )
})

t.test("a template's format comes from its content type, or else from its bytes", async (t) => {
  const yaml = stringify(site.template())
  const check = (body, type) => app.call('POST', '/v1/templates/check', body, as(type))
  for (const type of ['text/yaml; charset=utf-8', 'application/x-yaml', 'application/x-www-form-urlencoded'])
    t.equal((await check(yaml, type)).body.name, 'inns', type)
  t.equal((await check(Buffer.from(`\ufeff${yaml}`, 'utf16le'), 'application/yaml')).body.name, 'inns')
  t.equal((await check(yaml, 'application/json')).body.code, 'template_invalid')
  t.equal((await check(yaml, 'image/png')).status, 415)
  t.equal((await check('', 'application/json')).status, 400)
  t.match((await check(`${yaml}shedule: daily\n`, 'application/yaml')).body.issues, [
    { path: 'shedule', message: /schedule/, line: yaml.split('\n').length },
  ])
})

t.test('`where` means the same in brackets, as JSON and in a body', async (t) => {
  const where = { or: [{ stars: { gte: 5 } }, { city: { in: ['Paris'] } }] }
  const expected = ['Garden Court', 'Garden Inn']
  t.same(
    await namesAt('search?where[or][0][stars][gte]=5&where[or][1][city][in][]=Paris&sort=name'),
    expected,
  )
  t.same(await namesAt(`records?where=${encodeURIComponent(JSON.stringify(where))}&sort=name`), expected)
  const posted = await app.post('/v1/collections/inns/search', { where, sort: 'name' })
  t.same(
    posted.records.map(({ name }) => name),
    expected,
  )
})

t.test('no condition of a long query string is dropped', async (t) => {
  const stars = [...Array(500).fill(1), 3].map((value) => `where[stars][in]=${value}`)
  t.same(await namesAt(`records?${stars.join('&')}`), ['Harbour House'])
  t.equal((await app.call('GET', '/v1/collections/inns/records?where[__proto__][eq]=1')).status, 400)
  t.equal((await app.call('GET', '/v1/collections/inns/records?where[constructor][eq]=1')).status, 400)
})

t.test('parameters take their types, and blank ones are absent', async (t) => {
  const found = await app.get(
    '/v1/collections/inns/search?q=garden&highlight=true&limit=1&offset=&facets=city&facets=stars',
  )
  t.match(found, {
    total: 2,
    records: { length: 1 },
    facets: { city: { Oslo: 1, Paris: 1 }, stars: { 4: 1 } },
  })
  t.match(found.records[0]._highlights.name, '<mark>Garden</mark>')
  t.same(await namesAt('search?near[lat]=42.5&near[lng]=2.25&near[radiusM]=1000'), ['Harbour House'])
  t.same((await app.get('/v1/search?q=suite')).collections, { rooms: 1 })
})

t.test('a POST with no body works with any content type or none', async (t) => {
  for (const headers of [
    {},
    as('application/json').headers,
    as('application/x-www-form-urlencoded').headers,
  ]) {
    const { body } = await app.call('POST', '/v1/collections/inns/search', undefined, { headers })
    t.equal(body.total, 3)
    t.equal(
      (await app.call('POST', `/v1/crawls/${crawl.id}/accept`, undefined, { headers })).body.code,
      'crawl_conflict',
    )
  }
})

t.test('a repeated search follows a later write', async (t) => {
  const path = '/v1/collections/rooms/search?where[price][lt]=100'
  const [room] = (await app.get(path)).records
  t.equal((await app.get(path)).records[0].price, 90)
  site.inns[0].rooms.Single = 80
  await app.crawl('inns')
  t.equal((await app.get(path)).records[0].price, 80)

  t.test('and the change shows in the record, its history, the feed and the series', async (t) => {
    const base = `/v1/collections/rooms/records/${room._id}`
    t.equal((await app.get(base)).price, 80)
    t.match((await app.get(`${base}/history`)).versions, [{ kind: 'added' }, { previous: { price: 90 } }])
    t.match((await app.get('/v1/changes?collection=rooms&where[price][eq]=80')).changes, [{ _id: room._id }])
    const { series } = await app.get(`/v1/collections/rooms/series?field=price&record=${room._id}`)
    t.equal(series[0].points.at(-1).last, 80)
  })

  t.test("the feed gives one crawl's changes, and a series the records that words find", async (t) => {
    const [{ id }] = (await app.get('/v1/crawls?limit=1')).crawls
    t.match((await app.get(`/v1/changes?crawl=${id}`)).changes, {
      length: 1,
      0: { _id: room._id, crawl: id },
    })
    t.match((await app.call('GET', '/v1/changes?crawl=last')).body.detail, /crawl.*must be the id of a crawl/)
    const { series } = await app.get('/v1/collections/rooms/series?field=price&q=suite')
    t.match(series[0].points.at(-1), { min: 410, max: 410 })
  })
})

t.test('an export is a download, and a bad one a problem', async (t) => {
  const { text, headers } = await app.call('GET', '/v1/collections/inns/export?where[city][eq]=Paris')
  t.match(text, /name,city.*\nGarden Inn,Paris,4/s)
  t.notMatch(text, /Oslo/)
  t.equal(headers.get('content-disposition'), 'attachment; filename="inns.csv"')
  const refused = await app.call('GET', '/v1/collections/inns/export?format=pdf')
  t.same([refused.status, refused.headers.get('content-disposition')], [400, null])
})

t.test('crawls and their pages are listed by cursor', async (t) => {
  const first = await app.get('/v1/crawls?template=inns&limit=1')
  t.match((await app.get(`/v1/crawls?template=inns&cursor=${first.next}`)).crawls, [{ id: crawl.id }])
  t.equal((await app.get(`/v1/crawls/${first.crawls[0].id}/pages?status=fetched`)).pages.length, 1)
})

t.test('a page is fetched and previewed', async (t) => {
  const { url, text } = await app.post('/v1/fetch', { url: `${site.origin}/inn/2` })
  const { records } = await app.post('/v1/preview', { template: 'inns', url, html: text })
  t.match(records, { inns: [{ name: 'Harbour House' }], rooms: [{ price: 120 }] })
})

t.test('a field is retyped', async (t) => {
  const retyping = { fields: { licence: { type: 'string' } } }
  const { body } = await app.call('PATCH', '/v1/collections/inns', retyping)
  t.equal(body.fields.find(({ name }) => name === 'licence').type, 'string')
})

t.test("a webhook's secret is shown once", async (t) => {
  const created = await app.call('POST', '/v1/webhooks', {
    url: `${site.origin}/hook`,
    events: ['crawl.ended'],
  })
  const path = created.headers.get('location')
  t.match(created.body.secret, /^whsec_/)
  t.equal((await app.get(path)).secret, undefined)
  t.equal((await app.get('/v1/webhooks')).webhooks.length, 1)
  t.equal((await app.call('DELETE', path)).status, 204)
  t.equal((await app.call('GET', path)).status, 404)
})

t.test('metrics count requests by route', async (t) => {
  const labels = 'method="GET",route="/v1/collections/:name/search",status="200"'
  t.match(await app.get('/metrics'), `gleanery_http_request_duration_seconds_count{${labels}}`)
})
