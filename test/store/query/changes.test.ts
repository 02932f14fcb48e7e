import t from 'tap'
import { collectionOf, stockedStore } from '../../support/records.ts'
import { onBothDatabases } from '../../support/store.ts'

const hotels = collectionOf('hotels', { city: 'string' })
const rooms = collectionOf('rooms', { price: 'number' }, 'hotels')
const told = ({ changes }) => changes.map(({ kind, _id }) => `${kind} ${_id}`)

onBothDatabases(t, async (t, engine) => {
  const { queries, put, remove } = await stockedStore(t, engine, hotels, rooms)
  await put('hotels', [{ _id: 'ritz', city: 'Paris', _meta: { template: 'other' } }])
  // As it was before the field was retyped.
  await put('rooms', [{ _id: 'suite', _parent: 'ritz', price: 'from 500' }], { crawl: 1, at: 1000 })
  await put('rooms', [{ _id: 'suite', _parent: 'ritz', price: 350 }], { crawl: 2, at: 2000 })
  await remove(['suite', 'ritz'], { crawl: 3, at: 3000 })

  t.test('a removed record keeps its versions', async (t) => {
    const first = await queries.history('rooms', 'suite', { limit: 2 })
    t.same(first.versions, [
      {
        kind: 'added',
        at: '1970-01-01T00:00:01.000Z',
        crawl: '1',
        fields: { price: 'from 500' },
        previous: null,
      },
      {
        kind: 'changed',
        at: '1970-01-01T00:00:02.000Z',
        crawl: '2',
        fields: { price: 350 },
        previous: { price: 'from 500' },
      },
    ])
    t.match(await queries.history('rooms', 'suite', { cursor: first.next }), {
      versions: [{ kind: 'removed' }],
      next: null,
    })
    await t.rejects(queries.history('hotels', 'suite'), { code: 'not_found' })
  })

  t.test('the feed is narrowed by collection, template and where', async (t) => {
    t.same(told(await queries.changes({ template: 'other' })), ['added ritz', 'removed ritz'])
    const where = { price: { gt: '300' }, parent: { city: 'Paris' } }
    t.same(told(await queries.changes({ collection: 'rooms', where })), ['changed suite', 'removed suite'])
    await t.rejects(queries.changes({ where }), { code: 'query_invalid', message: /needs a `collection`/ })
  })

  t.test('a cursor can be polled for ever', async (t) => {
    const first = await queries.changes({ collection: 'rooms', limit: 2 })
    const second = await queries.changes({ collection: 'rooms', limit: 2, cursor: first.next })
    t.same([told(first), first.more], [['added suite', 'changed suite'], true])
    t.same([told(second), second.more], [['removed suite'], false])
    t.same(await queries.changes({ cursor: second.next }), { changes: [], next: second.next, more: false })
    t.equal((await queries.changes({ cursor: 'now' })).next, second.next)

    await put('rooms', [{ _id: 'suite', price: 1 }])
    t.same(told(await queries.changes({ cursor: second.next })), ['added suite'])
    for (const cursor of ['999', 'x']) await t.rejects(queries.changes({ cursor }), { code: 'query_invalid' })
  })
})

onBothDatabases(t, async (t, engine) => {
  const spas = collectionOf('spas', { open: 'boolean', depths: 'number[]', codes: 'string[]' })
  const { queries, put } = await stockedStore(t, engine, spas)
  await put('spas', [{ _id: 'baden', open: 1, depths: ['shallow'], codes: [7] }])

  t.test('the feed reads what history holds from before a retyping alike on each database', async (t) => {
    const matching = async (where) => told(await queries.changes({ collection: 'spas', where }))
    t.same(await matching({ open: true }), [])
    t.same(await matching({ depths: { gt: 2 } }), [])
    t.same(await matching({ codes: '7' }), ['added baden'])
  })
})
