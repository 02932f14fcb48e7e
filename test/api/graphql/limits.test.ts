import { auditServer } from 'graphql-http'
import t from 'tap'
import { startApp } from '../../support/app.ts'
import { keys } from '../../support/client.ts'
import { serveInns } from '../../support/inns.ts'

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
