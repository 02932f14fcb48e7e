import { Readable } from 'node:stream'
import { range } from 'es-toolkit'
import t from 'tap'
import { needsMeili } from '../support/meili.ts'
import { collectionOf, idsOf, stockedStore } from '../support/records.ts'
import { indexedStore } from './engines.ts'

const hotels = collectionOf('hotels', { name: 'string', notes: 'string', rooms: 'integer' })
const rooms = collectionOf('rooms', { price: 'number', notes: 'string' }, 'hotels')

t.test('words keep their typos and ranking in a query that the store completes', needsMeili(), async (t) => {
  const { queries, put, caughtUp } = await indexedStore(t, 'sqlite', hotels, rooms)
  const far = range(600).map((n) => ({ _id: `far${n}`, name: `Lodge ${n}`, notes: 'a garden', rooms: n % 2 }))
  await put('hotels', [...far, { _id: 'best', name: 'Garden', rooms: 1 }])
  await put(
    'rooms',
    ['far0', 'far1', 'best'].map((_parent) => ({ _id: `in ${_parent}`, _parent, price: 1 })),
  )
  await caughtUp()
  const request = { q: 'gadren', where: { rooms: { some: {} } }, distinct: 'rooms' }
  const answer = await queries.search('hotels', request)
  t.strictSame([answer.engine, idsOf(answer)], ['meilisearch', ['best', 'far0']])
  const exported = await Readable.from(queries.recordPages('hotels', request)).toArray()
  t.strictSame(idsOf({ records: exported.flat() }), ['best', 'far0'])
})

t.test('`distinct` does not change what the words mean', async (t) => {
  const { queries, put } = await stockedStore(t, 'sqlite', hotels, rooms)
  const names = ['4050 or 120', '1204050', '120 4050', '120 or 4050']
  await put(
    'hotels',
    names.map((name, n) => ({ _id: `h${n}`, name, rooms: 1 })),
  )
  const all = await queries.search('hotels', { q: '120 4050' })
  t.strictSame(
    idsOf(await queries.search('hotels', { q: '120 4050', distinct: 'rooms' })),
    idsOf(all).slice(0, 1),
  )
})

t.test('a field and a child collection of one name can both be used', async (t) => {
  const { queries, put } = await stockedStore(t, 'sqlite', hotels, rooms)
  await put('hotels', [
    { _id: 'a', rooms: 12 },
    { _id: 'b', rooms: 12 },
  ])
  await put('rooms', [{ _id: 'r', _parent: 'b', price: 5 }])
  const { records } = await queries.records('hotels', {
    where: { rooms: 12, rooms_: { some: {} } },
    sort: 'rooms,rooms.price',
    include: 'rooms',
  })
  t.match(records, { length: 1, 0: { rooms: 12, rooms_: [{ price: 5 }] } })
})

t.test('embedded records are bounded in a response, and an export takes them in parts', async (t) => {
  const { queries, put } = await stockedStore(t, 'sqlite', hotels, rooms)
  await put('hotels', [{ _id: 'h', notes: 'x'.repeat(1_000_000) }])
  await put(
    'rooms',
    range(80).map((n) => ({ _id: `r${n}`, _parent: 'h' })),
  )
  await t.rejects(queries.records('rooms', { include: 'parent' }), { code: 'too_large' })
  await t.rejects(queries.search('rooms', { include: 'parent', limit: 80 }), { code: 'too_large' })
  const pages = await Readable.from(queries.recordPages('rooms', { include: 'parent' })).toArray()
  t.strictSame(
    pages.map((page) => page.filter(({ parent }) => parent).length),
    [20, 20, 20, 20],
  )
})
