import assert from 'node:assert/strict'
import { openStore } from '../../src/store/store.ts'
import { keys } from '../../test/support/client.ts'
import { spawnServer } from '../../test/support/command.ts'
import { collectionOf, stocker } from '../../test/support/records.ts'
import { emptyLocation } from '../../test/support/store.ts'
import { usageOf } from '../support/processes.ts'
import { printTable } from '../support/report.ts'

const RECORDS = Number(process.env.LARGE_RECORDS ?? 1000)
const TEXT = 'A long description of a book. '.repeat(20_000)
const AT_ONCE = 4
const MAX_PEAK_MB = 1024

const graphql = (query: string) => `/graphql?query=${encodeURIComponent(query)}`
const PATHS = {
  Records: '/v1/collections/books/records?limit=1000&sort=-year',
  Search: '/v1/collections/books/search?limit=1000',
  Changes: '/v1/changes?limit=1000',
  'GraphQL page': graphql('{ booksRecords(limit: 1000) { records { text } } }'),
  'GraphQL aliases': graphql(
    `{ ${Array.from({ length: 30 }, (_, n) => `a${n}: booksRecords(limit: 1000) { records { text } }`).join(' ')} }`,
  ),
  'GraphQL children': graphql('{ shelvesRecords { records { books { text } } } }'),
  ...Object.fromEntries(
    ['csv', 'jsonl', 'xlsx', 'sql', 'html', 'docx'].map((format) => [
      `Export as ${format}`,
      `/v1/collections/books/export?format=${format}`,
    ]),
  ),
}

/** Records of 600 KB, asked for four times at once in every way. ENGINE=postgres takes PostgreSQL. */
export async function largeRecords(scope) {
  const location = await emptyLocation(process.env.ENGINE)
  const store = await openStore(location)
  const { define, put } = stocker(store)
  await define(
    collectionOf('shelves', { name: 'string' }),
    collectionOf('books', { year: 'integer', text: 'string' }, 'shelves'),
  )
  await put('shelves', [{ _id: 'shelf' }])
  for (let first = 0; first < RECORDS; first += 20) {
    const years = Array.from({ length: 20 }, (_, place) => first + place)
    await put(
      'books',
      years.map((year) => ({ _id: `b${year}`, _parent: 'shelf', year, text: TEXT })),
    )
  }
  await store.close()
  const server = await spawnServer(scope, {
    DATA: location.dataFolder,
    DATABASE_URL: location.databaseUrl ?? '',
  })

  async function download(path: string) {
    const response = await fetch(server.origin + path, { headers: { authorization: `Bearer ${keys.read}` } })
    assert.ok(response.status < 500, `${path}: ${response.status}`)
    let bytes = 0
    for await (const chunk of response.body) bytes += chunk.length
    return bytes
  }

  const rows = []
  for (const [name, path] of Object.entries(PATHS)) {
    const start = performance.now()
    const [bytes] = await Promise.all(Array.from({ length: AT_ONCE }, () => download(path)))
    const { peakMb } = usageOf(server.child.pid, { alone: true })
    rows.push({
      Request: name,
      'MB each': bytes / 2 ** 20,
      Seconds: (performance.now() - start) / 1000,
      'Peak MB so far': peakMb,
    })
  }
  printTable(rows)
  assert.ok(rows.at(-1)['Peak MB so far'] < MAX_PEAK_MB, `memory passed ${MAX_PEAK_MB} MB`)
}
