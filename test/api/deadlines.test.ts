import t from 'tap'
import { openStore } from '../../src/store/store.ts'
import { startApp } from '../support/app.ts'
import { keys } from '../support/client.ts'
import { spawnServer } from '../support/command.ts'
import { textRanges } from '../support/heavy.ts'
import { collectionOf, stocker } from '../support/records.ts'
import { emptyLocation, onBothDatabases } from '../support/store.ts'

t.setTimeout(300_000)

const where = textRanges('text')
const heavy = `where=${encodeURIComponent(JSON.stringify(where))}`
const HEAVY_GRAPHQL = {
  query:
    'query($where: books_Where) { a: books(where: $where) { total } b: booksRecords(where: $where) { total } }',
  variables: { where },
}

/** Folding these texts takes so long that a query of many ranges on them needs about a minute. */
async function storeOfBooks(engine) {
  const location = await emptyLocation(engine)
  const store = await openStore(location)
  const { define, put } = stocker(store)
  await define(collectionOf('books', { year: 'integer', text: 'string' }))
  await put(
    'books',
    Array.from({ length: 1000 }, (_, year) => ({ _id: `b${year}`, year, text: 'é'.repeat(20_000) })),
  )
  await store.close()
  return location
}

function sendHeavy(origin, signal?) {
  const headers = { authorization: `Bearer ${keys.read}`, 'content-type': 'application/json' }
  return Promise.allSettled([
    fetch(`${origin}/graphql`, { method: 'POST', headers, body: JSON.stringify(HEAVY_GRAPHQL), signal }),
    ...['records', 'search', 'export'].map((route) =>
      fetch(`${origin}/v1/collections/books/${route}?${heavy}`, { headers, signal }),
    ),
  ])
}

onBothDatabases(t, async (t, engine) => {
  t.setTimeout(300_000)
  const location = await storeOfBooks(engine)

  t.test('every kind of query ends at its deadline, with a clear error', async (t) => {
    const app = await startApp(t, { ...location, queryTimeoutMs: 100 })
    for (const path of [
      `/v1/collections/books/records?${heavy}`,
      `/v1/collections/books/search?${heavy}`,
      `/v1/collections/books/series?field=year&${heavy}`,
      `/v1/changes?collection=books&${heavy}`,
      `/v1/collections/books/export?${heavy}`,
      `/v1/collections/books/export?format=xlsx&${heavy}`,
    ]) {
      t.match(await app.call('GET', path), {
        status: 504,
        body: { code: 'query_timeout', detail: /stopped after (0\.1|1) s.*GLEANERY_QUERY_TIMEOUT_MS/ },
      })
    }
    t.match(await app.post('/graphql', HEAVY_GRAPHQL), {
      data: null,
      errors: [{ extensions: { code: 'query_timeout' } }],
    })
  })

  t.test('queries stop when their clients leave, and SIGTERM is obeyed while others run', async (t) => {
    const settings = { DATA: location.dataFolder, DATABASE_URL: location.databaseUrl ?? '' }
    const server = await spawnServer(t, { ...settings, QUERY_TIMEOUT_MS: '3600000' })
    const asReader = (path) => server.call('GET', path, undefined, { key: keys.read })
    const leave = new AbortController()
    const left = sendHeavy(server.origin, leave.signal)
    t.equal((await asReader('/v1/collections/books/records/b7')).body.year, 7)
    t.same(await server.get('/v1/templates'), { templates: [] })
    await new Promise((resolve) => setTimeout(resolve, 1500))
    leave.abort()
    await left

    // This one needs the slow lanes, which the others would hold for minutes.
    const lighter = encodeURIComponent(JSON.stringify({ or: where.or.slice(0, 1) }))
    t.equal((await asReader(`/v1/collections/books/search?where=${lighter}`)).body.total, 0)

    const cutOff = sendHeavy(server.origin)
    await asReader('/v1/collections/books/records/b8')
    t.match(await server.stop(), { code: 0 })
    await cutOff
  })
})
