import { auditServer } from 'graphql-http'
import t from 'tap'
import { openStore } from '../../../src/store/store.ts'
import { startApp } from '../../support/app.ts'
import { keys } from '../../support/client.ts'
import { textRanges } from '../../support/heavy.ts'
import { serveInns } from '../../support/inns.ts'
import { collectionOf, stocker } from '../../support/records.ts'

const app = await startApp(t)
const site = await serveInns(t)
const roomsNumbering = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, room) => [`Room ${room}`, 1]))
site.inns[0].rooms = roomsNumbering(300)
site.inns[1].rooms = roomsNumbering(1001)
await app.register(site.template())
await app.crawl('inns')

async function refusalOf(query) {
  const { data, errors } = await app.post('/graphql', { query })
  return {
    data,
    messages: errors?.map(({ message, extensions }) => `${extensions.code}: ${message}`).join('\n'),
  }
}

t.test('the graphql-http audit passes every MUST and SHOULD', async (t) => {
  const fetchFn = (url, options = {}) =>
    fetch(url, { ...options, headers: { ...options.headers, authorization: `Bearer ${keys.admin}` } })
  const results = await auditServer({ url: `${app.origin}/graphql`, fetchFn })
  t.ok(results.filter(({ name }) => name.startsWith('MUST')).length >= 13)
  t.same(
    results
      .filter(({ name, status }) => status !== 'ok' && !name.startsWith('MAY'))
      .map(({ name, reason }) => `${name}: ${reason}`),
    [],
  )
})

t.test('a mutation never runs by GET', async (t) => {
  const query = encodeURIComponent('query Look { __typename } mutation Drop { deleteTemplate(name: "inns") }')
  for (const method of ['GET', 'HEAD'])
    t.equal((await app.call(method, `/graphql?query=${query}&operationName=Drop`)).status, 405)
  t.match(await app.get(`/graphql?query=${query}&operationName=Look`), { data: { __typename: 'Query' } })
  t.equal((await app.get('/v1/templates/inns')).version, 1)
})

t.test('a document past a limit is refused before it runs', async (t) => {
  const deep = `{ inns { records { ${'rooms { parent { '.repeat(4)} name ${'} }'.repeat(4)} } } }`
  const aliased = `{ ${Array.from({ length: 31 }, (_, index) => `a${index}: inns { total }`).join(' ')} }`
  t.match(await refusalOf(deep), { data: undefined, messages: /^query_invalid: .*depth limit of 10/ })
  t.match(await refusalOf(aliased), { data: undefined, messages: /limit of 30/ })
  t.match(await refusalOf(`{ inns { ${'total '.repeat(2000)} } }`), {
    data: undefined,
    messages: /2000 tokens/,
  })
  t.match(await refusalOf('{"kind": "Document", "definitions": [null]}'), {
    messages: /^query_invalid: .*not JSON/,
  })
  t.match(await refusalOf('{ ...a } fragment a on Query { ...a }'), { messages: /within itself/ })
})

t.test('a page past its size is refused, and never cut short', async (t) => {
  t.match(await refusalOf('{ inns(limit: 1001) { total } }'), { messages: /^query_invalid: limit/ })
  t.match(await refusalOf('{ inns { records { rooms(limit: 1001) { type } } } }'), {
    messages: /^query_invalid: limit/,
  })
  t.match(await refusalOf('{ inns(q: "harbour") { records { rooms { type } } } }'), {
    messages: /^too_large: A record has more than 1000 rooms/,
  })
})

t.test('links that multiply stop at the limit of work', async (t) => {
  const query =
    '{ inns(q: "paris") { records { rooms { parent { rooms { parent { rooms { type } } } } } } } }'
  t.same(await refusalOf(query), {
    data: null,
    messages: 'too_large: The request needs more than 50000 records; ask for less at once',
  })
})

t.test('conditions are counted over the whole request, wherever a variable is used', async (t) => {
  const ask = (uses) =>
    app.post('/graphql', {
      query: `query($where: inns_Where) { ${Array.from({ length: uses }, (_, n) => `a${n}: inns(where: $where) { total }`).join(' ')} }`,
      variables: { where: textRanges('name') },
    })
  t.match(await ask(6), { data: { a5: { total: 0 } }, errors: undefined })
  t.match(await ask(7), {
    data: null,
    errors: [{ message: /more than 300 conditions/, extensions: { code: 'too_large' } }],
  })
})

t.test('a document that is costly to validate or compile is refused first', async (t) => {
  const doubling = Array.from(
    { length: 40 },
    (_, n) => `fragment f${n} on Query { ...f${n + 1} ...f${n + 1} }`,
  )
  t.match(await refusalOf(`{ ...f0 } ${doubling.join(' ')} fragment f40 on Query { __typename }`), {
    messages: /^query_invalid: .*limit of 2000 fields/,
  })
  t.match(await refusalOf(`{ inns { ${'total '.repeat(1900)} } }`), {
    messages: /^query_invalid: .*limit of 100 times/,
  })
  const variables = { where: { or: Array.from({ length: 20_000 }, () => ({})) } }
  const query = 'query($where: inns_Where) { inns(where: $where) { total } }'
  const { body } = await app.call('POST', '/graphql', { query, variables }, { key: keys.read })
  t.match(body.errors, [{ message: /limit of 20000 values/ }])
})

t.test('an answer that repeats a large value is refused before it is written', async (t) => {
  const store = await openStore(app.settings)
  t.teardown(() => store.close())
  const { define, put } = stocker(store)
  await define(
    collectionOf('books', { text: 'string' }),
    collectionOf('reviews', { stars: 'integer' }, 'books'),
  )
  await put('books', [{ _id: 'book', text: 'x'.repeat(600_000) }])
  await put(
    'reviews',
    Array.from({ length: 100 }, (_, n) => ({ _id: `review${n}`, _parent: 'book' })),
  )
  await app.server.services.catalog.refresh()
  const query = (limit) => `{ reviewsRecords(limit: ${limit}) { records { parent { text } } } }`
  t.equal((await app.graphql(query(3))).reviewsRecords.records.length, 3)
  t.same(await refusalOf(query(100)), {
    data: null,
    messages: 'too_large: The request needs more than 32 MB of records; ask for less at once',
  })
})

t.test('a page that is built in turns is whole and in order, as in REST', async (t) => {
  const response = await fetch(`${app.origin}/v1/collections/rooms/records?limit=1000`, {
    headers: { authorization: `Bearer ${keys.admin}` },
  })
  t.match(response.headers.get('content-type'), /^application\/json/)
  const ids = (await response.json()).records.map(({ _id }) => ({ _id }))
  t.equal(new Set(ids.map(({ _id }) => _id)).size, 1000)
  t.same(await app.post('/graphql', { query: '{ roomsRecords(limit: 1000) { records { _id } } }' }), {
    data: { roomsRecords: { records: ids } },
  })
})
