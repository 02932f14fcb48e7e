import { sql } from 'kysely'
import t from 'tap'
import { parseSelection } from '../../../src/query/selection.ts'
import { ensureIndexFor } from '../../../src/store/query/sort-indexes.ts'
import { collectionOf, idsOf, stockedStore } from '../../support/records.ts'
import { onBothDatabases } from '../../support/store.ts'

const hotels = collectionOf('hotels', { name: 'string', stars: 'integer', constructor: 'string' })
const rooms = collectionOf('rooms', { price: 'number' }, 'hotels')
const many = Array.from({ length: 2500 }, (_, n) => ({
  _id: `r${n}`,
  _parent: `h${n % 2}`,
  price: (n * 7) % 100,
}))
const byPrice = many.toSorted((a, b) => b.price - a.price).map(({ _id }) => _id)

onBothDatabases(t, async (t, engine) => {
  const { store, queries, put, remove } = await stockedStore(t, engine, hotels, rooms)
  const quoted = `Bob's "Inn" \\ %_`
  await put('hotels', [{ _id: 'h0', name: quoted, stars: 3 }, { _id: 'h1', name: 'Ritz' }, { _id: 'h2' }], {
    at: 0,
  })
  await put('rooms', many)
  await remove(['h2'])

  t.test('a record is its fields, flat, with null for those it lacks', async (t) => {
    const seen = '1970-01-01T00:00:00.000Z'
    t.equal(
      JSON.stringify(await queries.record('hotels', 'h1')),
      JSON.stringify({
        _id: 'h1',
        _parent: null,
        name: 'Ritz',
        stars: null,
        constructor: null,
        _meta: { url: 'https://site.example/h1', template: 'site', firstSeen: seen, lastSeen: seen },
      }),
    )
    for (const id of ['h2', 'r1', 'nul\0'])
      await t.rejects(queries.record('hotels', id), { code: 'not_found' })
    await t.rejects(queries.records('inns', {}), { code: 'not_found' })
    t.same([...(await queries.recordsByIds('hotels', ['h0', 'h2', 'r1'])).keys()], ['h0'])
  })

  t.test('a value with quotes and a backslash finds exactly its record', async (t) => {
    t.same(idsOf(await queries.records('hotels', { where: { name: { eq: quoted } } })), ['h0'])
    t.equal(await queries.count('hotels', { name: quoted.toLowerCase() }), 0)
  })

  t.test('each parent gets its own first children', async (t) => {
    const request = { where: { price: { lt: 99 } }, sort: '-price' }
    const families = await queries.children('rooms', ['h0', 'h1', 'h2'], 2, request)
    t.same(Object.fromEntries([...families].map(([id, records]) => [id, idsOf({ records })])), {
      h0: ['r14', 'r114'],
      h1: ['r71', 'r171'],
    })
  })

  t.test('a cursor belongs to its sort', async (t) => {
    const { next } = await queries.records('rooms', { sort: 'price' })
    for (const request of [
      { sort: '-price', cursor: next },
      { sort: 'price', cursor: next.slice(0, 14) },
      { cursor: '?' },
    ])
      await t.rejects(queries.records('rooms', request), { code: 'query_invalid', message: /^cursor/ })
  })

  t.test('an export holds each record once, even one that moves meanwhile', async (t) => {
    const ids = []
    for await (const records of queries.recordPages('rooms', { sort: '-price' })) {
      if (ids.length === 0) await put('rooms', [{ ...many[57], price: -1 }])
      ids.push(...idsOf({ records }))
    }
    t.same(ids, byPrice)
    t.throws(() => queries.recordPages('rooms', { sort: 'size' }), { code: 'query_invalid' })
    await put('rooms', [many[57]])
  })

  t.test('paging goes on past a removed record, and the total is current', async (t) => {
    const first = await queries.records('rooms', { sort: '-price', limit: '30' })
    await remove([byPrice[29]])
    const second = await queries.records('rooms', { sort: '-price', limit: 30, cursor: first.next })
    t.same([first.total, second.total], [2500, 2499])
    t.same([...idsOf(first), ...idsOf(second)], byPrice.slice(0, 60))
  })

  t.test('an index made for a query changes no answer, and refuses no record', async (t) => {
    const request = { where: { name: { eq: 'Ritz' }, stars: { exists: false } }, sort: '-name,stars' }
    const catalogue = engine === 'sqlite' ? sql`sqlite_schema where name` : sql`pg_indexes where indexname`
    const made = async () =>
      (await sql`select 1 from ${catalogue} like 'records_for%'`.execute(store.db)).rows.length
    const selection = parseSelection(request, hotels, [])
    await ensureIndexFor(store, selection, 3)
    t.equal(await made(), 0, 'a small collection needs none')
    await ensureIndexFor(store, selection, 2)
    await ensureIndexFor(store, selection, 2)
    t.equal(await made(), 1)
    await put('hotels', [{ _id: 'long', name: `Ritz${many.map(({ _id }) => _id)}` }])
    t.same(idsOf(await queries.records('hotels', request)), ['h1'])
  })
})
