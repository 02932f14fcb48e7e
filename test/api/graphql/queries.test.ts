import { readFileSync } from 'node:fs'
import { buildClientSchema, getIntrospectionQuery, parse, validate, validateSchema } from 'graphql'
import t from 'tap'
import { stringify } from 'yaml'
import { sampleTemplates } from '../../../src/demo/templates.ts'
import { startApp } from '../../support/app.ts'
import { serveInns } from '../../support/inns.ts'

const app = await startApp(t)
const site = await serveInns(t)

const errorOf = async (query, variables?) => (await app.post('/graphql', { query, variables })).errors?.[0]

t.test('a template is registered and crawled, and its types appear with no restart', async (t) => {
  t.match(await errorOf('{ inns { total } }'), { message: /Cannot query field "inns"/ })
  const { createTemplate } = await app.graphql(
    'mutation ($template: JSON!) { createTemplate(template: $template) { name version discover } }',
    { template: stringify(site.template()) },
  )
  t.match(createTemplate, { name: 'inns', version: 1, discover: { type: 'sequence' } })
  const { startCrawl } = await app.graphql(
    'mutation { startCrawl(template: "inns", params: {id: [1, 2, 3]}) { id } }',
  )
  await app.ended(startCrawl.id)
  t.same(
    await app.graphql('{ crawls(status: done) { crawls { status records { added } } } inns { total } }'),
    {
      crawls: { crawls: [{ status: 'done', records: { added: 9 } }] },
      inns: { total: 3 },
    },
  )
})

t.test('a search has typed fields, facets and highlights', async (t) => {
  const { inns } = await app.graphql(`{
    inns(q: "garden", where: {stars: {gte: 4}, licence: {gt: 9000000001}}, facets: ["city"], highlight: true) {
      total facets engine
      records { name licence place { lat lng } _highlights _meta { template } rooms(limit: 1) { type } }
    }
  }`)
  t.match(inns, { total: 1, facets: { city: { Oslo: 1 } }, engine: 'store' })
  t.match(inns.records, [
    {
      name: 'Garden Court',
      licence: 9_000_000_003,
      place: { lat: 43.5, lng: 2.25 },
      _highlights: { name: '<mark>Garden</mark> Court' },
      _meta: { template: 'inns' },
      rooms: { length: 1 },
    },
  ])
})

t.test('a query gives the same answers once it has been compiled', async (t) => {
  const query = `query ($where: rooms_Where, $q: String) {
    rooms(q: $q, where: $where, sort: "price") { records { price parent { name } } }
  }`
  const where = { and: [{ or: [{ price: { lt: 200 } }] }], parent: { city: { eq: 'Oslo' } } }
  const records = [
    { price: 120, parent: { name: 'Harbour House' } },
    { price: 180, parent: { name: 'Garden Court' } },
  ]
  for (let run = 0; run < 6; run++)
    t.same((await app.graphql(query, { where, q: null })).rooms.records, records)
  t.match(await errorOf(query, { where: { price: { lt: 'low' } } }), {
    extensions: { code: 'query_invalid' },
  })
  t.match(await errorOf(query, { q: 'x'.repeat(501) }), {
    extensions: { code: 'query_invalid' },
    path: ['rooms'],
  })
})

t.test('each level of links takes one lookup', async (t) => {
  const { queries } = app.server.services
  const { forJob } = queries
  const lookups = []
  t.capture(queries, 'forJob', (job) => {
    const bound = forJob(job)
    lookups.push(
      t.capture(bound, 'children', bound.children),
      t.capture(bound, 'recordsByIds', bound.recordsByIds),
    )
    return bound
  })
  const { inns } = await app.graphql('{ inns(sort: "name") { records { rooms { parent { stars } } } } }')
  t.same(
    inns.records.map(({ rooms }) => rooms.map(({ parent }) => parent.stars)),
    [[5, 5, 5], [4, 4], [3]],
  )
  t.same(
    lookups.map((calls) => calls().length),
    [1, 1],
  )
})

t.test('records are paged, found by id, and followed over time', async (t) => {
  const page =
    'query ($cursor: String) { roomsRecords(sort: "price", limit: 5, cursor: $cursor) { next records { _id price } } }'
  const first = (await app.graphql(page)).roomsRecords
  t.match((await app.graphql(page, { cursor: first.next })).roomsRecords, {
    next: null,
    records: [{ price: 410 }],
  })

  site.inns[0].rooms.Single = 85
  await app.crawl('inns')
  const answer = await app.graphql(
    `query ($id: ID!, $record: String) {
      roomsById(id: $id) { price }
      absent: roomsById(id: "absent") { price }
      roomsHistory(id: $id) { versions { kind previous } }
      roomsSeries(field: "price", interval: month, record: $record) { series { points { last } } }
      changes(collection: "rooms", where: {price: {eq: 85}}) { changes { kind } }
    }`,
    { id: first.records[0]._id, record: first.records[0]._id },
  )
  t.match(answer, {
    roomsById: { price: 85 },
    absent: null,
    roomsHistory: { versions: [{ kind: 'added' }, { kind: 'changed', previous: { price: 90 } }] },
    changes: { changes: [{ kind: 'changed' }] },
  })
  t.equal(answer.roomsSeries.series[0].points.at(-1).last, 85)
})

t.test('an error carries its code and issues', async (t) => {
  t.match(await errorOf('{ crawl(id: "absent") { id } }'), {
    extensions: { code: 'not_found' },
    path: ['crawl'],
  })
  t.match(await errorOf('mutation { putTemplate(template: {name: "a"}) { name } }'), {
    extensions: { code: 'template_invalid', issues: [{ path: 'discover' }] },
  })
})

t.test('no names of collections or fields clash', async (t) => {
  await app.register(site.template('innsRecords', 'stars'))
  await app.register(site.template('Inns', 'Query'))
  const inherited = site.template('constructor', 'crawlPages')
  inherited.extract[0].fields = { name: 'h1', toString: '.absent', constructor: '.city' }
  await app.register(inherited)
  await Promise.all([app.crawl('innsRecords'), app.crawl('constructor')])

  const schema = buildClientSchema(await app.graphql(getIntrospectionQuery()))
  t.same(validateSchema(schema), [])
  const query = `query ($where: constructor_Where) {
    innsRecords { next }
    innsRecords_(q: "harbour") { records { stars stars_ { price } } }
    constructor(where: $where) { records { toString constructor } }
    Inns { total }
    crawlPages_ { total }
  }`
  for (let run = 0; run < 6; run++) {
    const { constructor: odd, ...others } = await app.graphql(query, {
      where: { name: { eq: 'Garden Inn' } },
    })
    t.equal(JSON.stringify(odd.records), '[{"toString":null,"constructor":"Paris"}]')
    t.same(others, {
      innsRecords: { next: null },
      innsRecords_: { records: [{ stars: 3, stars_: [{ price: 120 }] }] },
      Inns: { total: 0 },
      crawlPages_: { total: 6 },
    })
  }
})

t.test('a deleted collection leaves the schema', async (t) => {
  t.same(await app.graphql('mutation { deleteTemplate(name: "Inns", records: true) }'), {
    deleteTemplate: true,
  })
  t.match(await errorOf('{ Inns { total } }'), { message: /Cannot query field/ })
})

t.test("the queries in docs/graphql.md fit the samples' schema", async (t) => {
  for (const name of ['inns', 'innsRecords']) await app.call('DELETE', `/v1/templates/${name}?records=true`)
  for (const template of await sampleTemplates(site.origin)) await app.register(template)
  const schema = buildClientSchema(await app.graphql(getIntrospectionQuery()))
  const page = readFileSync(new URL('../../../docs/graphql.md', import.meta.url), 'utf8')
  const queries = [...page.matchAll(/```graphql\n(.*?)```/gs)].map(([, query]) => query)
  t.ok(queries.length > 0)
  for (const query of queries) t.same(validate(schema, parse(query)).map(String), [])
})
