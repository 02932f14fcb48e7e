import { range } from 'es-toolkit'
import t from 'tap'
import { CollectionMatcher } from '../../src/crawl/matching/round.ts'
import { pruneHistory } from '../../src/crawl/prune-history.ts'
import { readSettings } from '../../src/settings.ts'
import { advanceWebhook, insertWebhook } from '../../src/store/webhooks.ts'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { describeHotel, hotelFields } from '../support/hotels-on-sites.ts'
import { innPage, innPages, innTemplate, mutableSite } from '../support/mutable-site.ts'
import { seeded } from '../support/random.ts'
import { collectionOf, stockedStore } from '../support/records.ts'
import { onBothDatabases } from '../support/store.ts'

const never = new AbortController().signal
const day = (number: number) => Date.UTC(2026, 0, number, 12)
const rooms = collectionOf('rooms', { price: 'number' })
const refusal = { code: 'query_invalid', message: /pruned/ }

const listRows = (store, table) => store.db.selectFrom(table).selectAll().execute()

/** A copy of the rooms' prices, which the feed keeps. */
function createCopy(queries, where?) {
  const copy = { prices: {}, cursor: '' }
  return Object.assign(copy, {
    async readPage(limit: number) {
      const { changes, next, more } = await queries.changes({
        collection: 'rooms',
        where,
        cursor: copy.cursor,
        limit,
      })
      for (const { kind, _id, fields } of changes)
        if (kind === 'removed') delete copy.prices[_id]
        else copy.prices[_id] = fields.price
      copy.cursor = next
      return more
    },
    async follow() {
      while (await this.readPage(3));
      return copy.prices
    },
  })
}

onBothDatabases(t, async (t, engine) => {
  t.test('through random changes, the feed and series stay right, and the store stops growing', async (t) => {
    const random = seeded(5)
    const [pruned, whole] = [await stockedStore(t, engine, rooms), await stockedStore(t, engine, rooms)]
    const cheap = { price: { lt: 50 } }
    const followers = [createCopy(pruned.queries), createCopy(pruned.queries, cheap)]
    const prices = {}
    for (const crawl of range(1, 21)) {
      // Rooms come, go for good, and now and then return.
      const ids = range(crawl, crawl + 8)
        .filter(() => random.chance(0.8))
        .map((id) => `r${id}`)
      const gone = Object.keys(prices).filter((id) => !ids.includes(id))
      const changed = ids.filter((id) => !(id in prices) || random.chance(0.4))
      for (const id of gone) delete prices[id]
      for (const id of changed) prices[id] = random.int(1, 100)
      const when = { crawl, at: day(crawl) + 1 }
      for (const stock of [pruned, whole]) {
        await stock.crawl(crawl, 'done', day(crawl))
        await stock.put(
          'rooms',
          changed.map((_id) => ({ _id, price: prices[_id] })),
          when,
        )
        await stock.touch(ids, when)
        await stock.remove(gone, when)
      }
      await pruneHistory(pruned.store, day(crawl - 2), never)
      const cheapPrices = Object.fromEntries(Object.entries<number>(prices).filter(([, price]) => price < 50))
      const readers =
        crawl % 4 ? followers : [...followers, createCopy(pruned.queries), createCopy(pruned.queries, cheap)]
      for (const [index, reader] of readers.entries())
        t.same(await reader.follow(), index % 2 ? cheapPrices : prices)
    }
    const kept = await pruned.queries.series('rooms', { field: 'price' })
    t.equal(kept.prunedUntil, new Date(day(17) + 1).toISOString())
    t.same(kept.series, (await whole.queries.series('rooms', { field: 'price', from: '2026-01-18' })).series)
    t.equal(kept.series[0].points.length, 3)
    t.ok((await listRows(pruned.store, 'records')).length <= 12)
    t.ok(
      (await listRows(pruned.store, 'changes')).length < (await listRows(whole.store, 'changes')).length / 3,
    )
  })

  t.test('a cursor is refused once pruning has passed it, and no sooner', async (t) => {
    const { store, put, remove, queries } = await stockedStore(t, engine, rooms)
    await put(
      'rooms',
      [
        { _id: 'a', price: 1 },
        { _id: 'b', price: 1 },
      ],
      { at: day(1) },
    )
    const [early, idle, fresh] = range(3).map(() => createCopy(queries))
    await early.follow()
    for (const price of [2, 3]) await put('rooms', [{ _id: 'a', price }], { at: day(price) })
    const { next: cursor } = await queries.history('rooms', 'a', { limit: 1 })
    await idle.follow()
    await pruneHistory(store, day(9), never)

    await t.rejects(early.follow(), refusal)
    await t.rejects(queries.history('rooms', 'a', { cursor }), refusal)
    t.match((await queries.history('rooms', 'a')).versions, { length: 1, 0: { fields: { price: 3 } } })
    t.same(await idle.follow(), { a: 3, b: 1 })
    await fresh.readPage(1)
    await remove(['b'], { at: day(4) })
    t.same(await idle.follow(), { a: 3 })
    await pruneHistory(store, day(9), never)
    await t.rejects(fresh.follow(), refusal, 'it holds a record whose removal may have gone')
    t.same(await idle.follow(), { a: 3 })
  })

  t.test('what a webhook has yet to be sent is kept', async (t) => {
    const { store, put, queries } = await stockedStore(t, engine, rooms)
    for (const [id, events] of [
      ['late', ['records.changed']],
      ['other', ['crawl.ended']],
    ] as const) {
      const row = { id, definition: JSON.stringify({ events }), secret: '', after_seq: 0, created_at: 0 }
      await store.write((writer) => insertWebhook(writer, row))
    }
    for (const price of [1, 2, 3]) await put('rooms', [{ _id: 'a', price }], { at: day(price) })
    async function countAfterPruning() {
      await pruneHistory(store, day(9), never)
      return (await queries.history('rooms', 'a')).versions.length
    }
    t.equal(await countAfterPruning(), 3)
    await store.write((writer) => advanceWebhook(writer, 'late', 0, 2))
    t.equal(await countAfterPruning(), 2)
  })

  t.test('entities outlast pruning, and matching hears of every removal', async (t) => {
    const hotels = { ...collectionOf('hotels', hotelFields), match: true }
    const { store, put, remove, queries } = await stockedStore(t, engine, hotels)
    const hotel = (site, id) => ({
      _id: `${site}-${id}`,
      _meta: { template: `site${site}` },
      ...describeHotel(id, site),
    })
    const matcher = new CollectionMatcher(store, never)
    await put(
      'hotels',
      [0, 1].flatMap((site) => range(10).map((id) => hotel(site, id))),
    )
    await matcher.runRound(hotels)
    await remove(['0-2'])
    await put('hotels', [{ ...hotel(1, 1), price: 7 }])
    await pruneHistory(store, Date.now() + 1, never)
    await matcher.runRound(hotels)
    await pruneHistory(store, Date.now() + 1, never)

    t.equal((await listRows(store, 'match_pairs')).filter(({ status }) => status === 'linked').length, 9)
    await t.rejects(queries.history('hotels', '0-2'), { code: 'not_found' })
    const toEntities = (records) => Object.fromEntries(records.map(({ _id, _entity }) => [_id, _entity]))
    t.same(
      toEntities((await queries.changes({})).changes),
      toEntities((await queries.records('hotels', { limit: 100 })).records),
    )
  })

  t.test('a server prunes by its setting, and a record that it has forgotten can return', async (t) => {
    const [app, site] = [await startApp(t, { engine, historyMaxAgeMs: 1 }), await mutableSite(t, innPages(5))]
    await app.register(innTemplate('inns', site.origin, 5))
    await app.crawl('inns')
    const before = await app.records('inns', 'sort=id')
    const getHistory = ({ _id }) => app.call('GET', `/v1/collections/inns/records/${_id}/history`)
    site.pages['/inn/2'] = 404
    await app.crawl('inns')
    site.pages['/inn/1'] = innPage(1, { name: 'Lighthouse' })
    await app.crawl('inns')
    await eventually(async () => (await getHistory(before[1])).status === 404, 'the removed inn to go')
    await eventually(
      async () => (await getHistory(before[0])).body.versions.length === 1,
      'the old name to go',
    )

    site.pages['/inn/2'] = innPage(2)
    t.match(await app.crawl('inns'), { status: 'done', records: { added: 3 } })
    t.same(
      (await app.records('inns', 'sort=id')).map(({ _id }) => _id),
      before.map(({ _id }) => _id),
    )
  })
})

t.test('the age is off by default, and needs its unit', async (t) => {
  const read = (age?: string) => readSettings({ GLEANERY_HISTORY_MAX_AGE: age }).historyMaxAgeMs
  t.same([read(), read('90d'), read('2h')], [undefined, 90 * 86_400_000, 7_200_000])
  for (const age of ['90', '0d', '3 months']) t.throws(() => read(age), { message: /such as 90d/ })
})
