import { groupBy, range } from 'es-toolkit'
import t from 'tap'
import { CollectionMatcher } from '../../src/crawl/matching/round.ts'
import { countPending } from '../../src/store/matching/state.ts'
import { describeHotel, hotelFields } from '../support/hotels-on-sites.ts'
import { collectionOf, idsOf, stockedStore } from '../support/records.ts'
import { onBothDatabases } from '../support/store.ts'

const collection = { ...collectionOf('hotels', hotelFields), match: true }
const never = new AbortController().signal
const hotel = (site: number, id: number, shown = id) => ({
  _id: `${site}-${id}`,
  _meta: { template: `site${site}` },
  ...describeHotel(shown, site),
})

async function stock(t, engine, count) {
  const stocked = await stockedStore(t, engine, collection)
  await stocked.put(
    'hotels',
    range(3).flatMap((site) => range(count).map((id) => hotel(site, id))),
  )
  async function readEntities(): Promise<Record<string, string>> {
    const entities = {}
    for await (const page of stocked.queries.recordPages('hotels', {}))
      for (const { _id, _entity } of page) entities[_id] = _entity
    return entities
  }
  return { ...stocked, readEntities, restart: () => new CollectionMatcher(stocked.store, never) }
}

const listGroups = (entities) => Object.values(groupBy(Object.keys(entities), (id) => entities[id]))
const realGroups = (count) => range(count).map((id) => range(3).map((site) => `${site}-${id}`))

onBothDatabases(t, async (t, engine) => {
  for (const isRestarted of [false, true]) {
    t.test(`an id stays as members come and go${isRestarted ? ', across restarts' : ''}`, async (t) => {
      const { put, remove, queries, store, readEntities, restart } = await stock(t, engine, 40)
      const matcher = restart()
      async function match() {
        await (isRestarted ? restart() : matcher).runRound(collection)
        t.equal(await countPending(store, collection, 120), 0)
        return readEntities()
      }
      t.equal(await countPending(store, collection, 120), 120)
      const first = await match()
      t.same(listGroups(first), realGroups(40))

      const { next: cursor } = await queries.changes({ cursor: 'now' })
      await put('hotels', [hotel(0, 1, 500)])
      await remove(['0-2', '1-2'])
      t.equal(await countPending(store, collection, 120), 3)
      const second = await match()
      const { '0-1': changed, ...rest } = second
      t.notOk(Object.values(first).includes(changed), 'the founder has left, under a new id')
      t.match(first, rest, 'all others keep theirs')
      const where = { _entity: { eq: first['0-1'] } }
      t.same(idsOf(await queries.records('hotels', { where })), ['1-1', '2-1'])
      t.match((await queries.changes({ cursor })).changes.slice(3), [
        {
          _id: '0-1',
          kind: 'changed',
          reason: 'entity',
          _entity: changed,
          previous: { _entity: first['0-1'] },
        },
      ])
      t.match((await queries.changes({ collection: 'hotels', where, cursor })).changes, [
        { _id: '0-1', kind: 'changed', _entity: first['0-1'] },
        { _id: '0-1', kind: 'removed', reason: 'unmatched' },
      ])
      t.equal((await queries.history('hotels', '0-1')).versions.length, 2, 'history holds only its values')

      await put('hotels', [hotel(0, 1), hotel(0, 2), hotel(1, 900, 2)])
      t.match(await match(), { '0-1': first['0-1'], '0-2': first['0-2'], '1-900': first['0-2'] })
    })
  }

  t.test('a round that dies between two transactions is made good by the next', async (t) => {
    const { store, put, queries, readEntities, restart } = await stock(t, engine, 800)
    async function dieAfterOneWrite() {
      const stop = new AbortController()
      const write = (work) => store.write(work).finally(() => stop.abort())
      await t.rejects(new CollectionMatcher({ ...store, write }, stop.signal).runRound(collection))
      t.ok((await countPending(store, collection, 2400)) > 0)
    }
    await dieAfterOneWrite()
    const halfway = await readEntities()
    await restart().runRound(collection)
    const first = await readEntities()
    t.same(listGroups(first), realGroups(800))
    t.equal(first['2-0'], halfway['2-0'])

    await put(
      'hotels',
      range(800).map((id) => hotel(0, id, 799 - id)),
    )
    await dieAfterOneWrite()
    await restart().runRound(collection)
    const second = await readEntities()
    t.same(
      range(800).map((id) => [second[`0-${799 - id}`], second[`1-${id}`]]),
      range(800).map((id) => [first[`1-${id}`], first[`1-${id}`]]),
    )

    const mirror = {}
    for (let page = { more: true, next: '' }; page.more; ) {
      page = await queries.changes({ cursor: page.next, limit: 1000 })
      for (const { _id, _entity } of page.changes) mirror[_id] = _entity
    }
    t.same(mirror, second, 'the feed has every change')
  })
})
