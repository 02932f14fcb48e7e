import t from 'tap'
import { MAX_PAGE_BYTES } from '../../../src/query/limits.ts'
import { seeded } from '../../support/random.ts'
import { collectionOf, idsOf, stockedStore } from '../../support/records.ts'
import { onBothDatabases } from '../../support/store.ts'

const RECORD_BYTES = 600_000
const shelves = collectionOf('shelves', { name: 'string' })
const books = collectionOf('books', { year: 'integer', text: 'string' }, 'shelves')
const random = seeded(1)
// Small records first, so that nothing foretells the large ones.
const all = Array.from({ length: 1200 }, (_, n) => ({
  _id: `b${n}`,
  _parent: n < 1100 ? 'small' : 'large',
  year: random.int(1, 3),
  text: n >= 1100 && n % 5 < 3 ? 'x'.repeat(RECORD_BYTES) : 'short',
}))
const byYear = all.toSorted((a, b) => b.year - a.year).map(({ _id }) => _id)
const fits = (page) => JSON.stringify(page).length < MAX_PAGE_BYTES + 2 * RECORD_BYTES

async function follow(read) {
  const pages = [await read(undefined)]
  while (pages.at(-1).more ?? pages.at(-1).next) pages.push(await read(pages.at(-1).next))
  return pages
}

t.setTimeout(300_000)

onBothDatabases(t, async (t, engine) => {
  const { queries, put } = await stockedStore(t, engine, shelves, books)
  await put('books', all)

  t.test('pages of records end at their size, and miss none', async (t) => {
    const pages = await follow((cursor) => queries.records('books', { sort: '-year', limit: 1000, cursor }))
    t.same(pages.flatMap(idsOf), byYear)
    t.ok(pages.every(fits))
  })

  t.test('so do the pages of an export', async (t) => {
    const pages = []
    for await (const records of queries.recordPages('books', { sort: '-year' })) pages.push({ records })
    t.same(pages.flatMap(idsOf), byYear)
    t.ok(pages.every(fits))
  })

  t.test('so do the pages of the feed', async (t) => {
    const pages = await follow((cursor) => queries.changes({ limit: 1000, cursor }))
    t.same(
      pages.flatMap(({ changes }) => idsOf({ records: changes })),
      idsOf({ records: all }),
    )
    t.ok(pages.every(fits))
  })

  t.test('so do the pages of a history', async (t) => {
    const years = Array.from({ length: 12 }, (_, year) => year)
    for (const year of years) await put('books', [{ _id: 'edited', year, text: 'x'.repeat(RECORD_BYTES) }])
    const pages = await follow((cursor) => queries.history('books', 'edited', { limit: 1000, cursor }))
    t.same(
      pages.flatMap(({ versions }) => versions.map(({ fields }) => fields.year)),
      years,
    )
    t.ok(pages.every(fits))
  })

  t.test('children and parents that are too large for one answer are refused', async (t) => {
    const refusal = { code: 'too_large', message: /32 MB of books/ }
    await t.rejects(queries.children('books', ['large'], 1000), refusal)
    await t.rejects(queries.recordsByIds('books', byYear), refusal)
    t.equal((await queries.children('books', ['large'], 10)).get('large').length, 10)
  })
})
