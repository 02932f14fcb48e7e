import { sql } from 'kysely'
import t from 'tap'
import { readIndexHealth } from '../../src/search/index/health.ts'
import { loadIndexState, saveIndexState } from '../../src/search/index/state.ts'
import { IndexSync } from '../../src/search/index/sync.ts'
import { connectMeili } from '../../src/search/meili/client.ts'
import { openStore, sqliteFilePath } from '../../src/store/store.ts'
import { eventually } from '../support/client.ts'
import { needsMeili, recordingLog, runMeili } from '../support/meili.ts'
import { freePort } from '../support/postgres.ts'
import { collectionOf, idsOf, queriesOn, stockedStore, stocker } from '../support/records.ts'
import { onBothDatabases, scratchFolder } from '../support/store.ts'
import { indexing, proxyTo } from './engines.ts'

const hotels = collectionOf('hotels', { name: 'string', stars: 'integer' })
const inn = { _id: 'inn', name: 'Garden Inn', stars: 2 }
const palace = { _id: 'palace', name: 'Garden Palace', stars: 5 }

async function seen(queries, request = {}) {
  const answer = await queries.search('hotels', { q: 'garden', sort: 'stars', ...request })
  return `${answer.engine}: ${answer.total} ${idsOf(answer)}`
}

t.test('with Meilisearch', needsMeili(), async (t) => {
  const { endpoint } = await runMeili(t)
  const { client } = connectMeili(endpoint, 10_000)
  const uidsOf = async (store) => {
    const { prefix } = await loadIndexState(store)
    const all = Object.keys((await client.getStats()).indexes)
    return all.filter((uid) => uid.startsWith(prefix) && !uid.endsWith('_mark'))
  }
  async function started(t, engine = 'sqlite', meili = endpoint) {
    const stocked = await stockedStore(t, engine, hotels)
    const indexer = indexing(t, stocked.store, meili)
    await stocked.put('hotels', [palace, inn])
    await indexer.caughtUp()
    return { ...stocked, indexer, queries: await queriesOn(t, stocked.store, meili) }
  }

  onBothDatabases(t, async (t, engine) => {
    const { queries, indexer, put, remove, touch } = await started(t, engine)
    t.equal(await seen(queries), 'meilisearch: 2 inn,palace')

    await put('hotels', [{ ...inn, stars: 6 }])
    t.match(await seen(queries), /2 palace,inn$/, 'a write is seen at once')
    await remove(['palace'])
    t.match(await seen(queries), /1 inn$/)
    await eventually(async () => (await seen(queries)) === 'meilisearch: 1 inn')

    const { total: tasks } = await client.tasks.getTasks()
    await touch(['inn'], { at: Date.UTC(2030, 0) })
    await indexer.caughtUp()
    t.equal((await client.tasks.getTasks()).total, tasks, 'an unchanged record is not sent')
    const { records } = await queries.search('hotels', { q: 'garden', sort: 'stars' })
    t.equal(records[0]._meta.lastSeen, '2030-01-01T00:00:00.000Z', 'yet its lastSeen is current')
  })

  t.test('a new index holds the records that a crawl rewrites while it is built', async (t) => {
    const { store, put, crawl } = await stockedStore(t, 'sqlite', hotels)
    await put('hotels', [palace, inn])
    const head = await store.counter('seq')
    await crawl(1, 'running')
    await put('hotels', [{ ...inn, stars: 3 }], { crawl: 1 })
    await new IndexSync(client, store, recordingLog(), async () => {}).round(head)
    t.equal(await seen(await queriesOn(t, store, endpoint)), 'meilisearch: 2 inn,palace')
  })

  t.test('the index may lag behind a running crawl, but shows no record that does not match', async (t) => {
    const { queries, indexer, put, crawl, store } = await started(t)
    await indexer.stop()
    await crawl(1, 'running')
    await put('hotels', [{ ...inn, stars: 6 }], { crawl: 1 })
    t.equal(await seen(queries), 'meilisearch: 2 palace,inn')
    t.equal(await seen(queries, { where: { stars: { lt: 6 } } }), 'meilisearch: 1 palace')

    await crawl(1, 'done')
    await put('hotels', [{ _id: 'lodge', name: 'Garden Lodge', stars: 1 }], { crawl: 1 })
    t.equal(await seen(queries), 'store: 3 lodge,palace,inn', 'after the crawl, it may not')
    await indexing(t, store, endpoint).caughtUp()
    t.equal(await seen(queries), 'meilisearch: 3 lodge,palace,inn')
  })

  t.test('a new field brings a new index, and the old one answers until then', async (t) => {
    const { queries, indexer, define, drop, store } = await started(t)
    const [old] = await uidsOf(store)
    await indexer.stop()
    await define(collectionOf('hotels', { name: 'string', stars: 'integer', city: 'string' }))
    t.equal(await seen(queries), 'meilisearch: 2 inn,palace')
    t.equal(await seen(queries, { sort: 'city' }), 'store: 2 palace,inn')

    await indexing(t, store, endpoint).caughtUp()
    t.equal(await seen(queries, { sort: 'city' }), 'meilisearch: 2 palace,inn')
    await eventually(async () => !(await uidsOf(store)).includes(old))
    await drop('hotels')
    await eventually(async () => (await uidsOf(store)).length === 0)
  })

  for (const [harm, apply] of Object.entries({
    deleted: (uid) => client.deleteIndex(uid),
    emptied: (uid) => client.index(uid).deleteAllDocuments(),
  })) {
    t.test(`an index that is ${harm} is reported and rebuilt`, async (t) => {
      const { queries, indexer, store } = await started(t)
      await apply((await uidsOf(store))[0]).waitTask()
      await indexer.caughtUp()
      t.equal(await seen(queries), 'meilisearch: 2 inn,palace')
      t.match(indexer.log.entries, [{ collection: 'hotels', msg: /search index failed/ }])
    })
  }

  t.test('a task that fails is reported, and its records are sent again', async (t) => {
    let spoils = false
    const proxy = await proxyTo(t, endpoint, {
      request(body) {
        if (!spoils || !body.includes('"seq"')) return body
        spoils = false
        return '[{"num":"not an id"}]'
      },
    })
    const { queries, indexer, put } = await started(t, 'sqlite', proxy)
    spoils = true
    await put('hotels', [{ ...inn, stars: 6 }])
    await indexer.caughtUp()
    t.equal(await seen(queries), 'meilisearch: 2 palace,inn')
    t.match(indexer.log.entries, [{ cause: /not an id/ }])
  })

  t.test('a restored backup is not answered from the index of its future', async (t) => {
    const { store, indexer, put } = await started(t)
    const dataFolder = scratchFolder()
    await sql`vacuum into ${sqliteFilePath(dataFolder)}`.execute(store.db)
    await put('hotels', [{ ...inn, name: 'Harbour Inn' }])
    await indexer.caughtUp()
    await indexer.stop()

    const restored = await openStore({ dataFolder })
    t.teardown(() => restored.close())
    const queries = await queriesOn(t, restored, endpoint)
    t.equal(await seen(queries), 'store: 2 inn,palace')
    await indexing(t, restored, endpoint).caughtUp()
    t.equal(await seen(queries), 'meilisearch: 2 inn,palace')
  })

  t.test("a copy of the store leaves the live server's indexes alone", async (t) => {
    for (const isBehind of [false, true]) {
      const live = await started(t)
      const dataFolder = scratchFolder()
      await sql`vacuum into ${sqliteFilePath(dataFolder)}`.execute(live.store.db)
      if (isBehind) await live.put('hotels', [{ ...inn, stars: 3 }])
      await live.indexer.caughtUp()
      const uids = await uidsOf(live.store)

      const copy = await openStore({ dataFolder })
      const indexer = indexing(t, copy, endpoint)
      await stocker(copy).remove(['inn'])
      await indexer.caughtUp()
      t.equal(await seen(await queriesOn(t, copy, endpoint)), 'meilisearch: 1 palace')
      await indexer.stop()
      await copy.close()
      await live.indexer.caughtUp()
      t.equal(await seen(live.queries), 'meilisearch: 2 inn,palace')
      t.same([await uidsOf(live.store), live.indexer.log.entries], [uids, []])
    }
  })

  t.test('indexes of an earlier format are rebuilt, and deleted after a day without use', async (t) => {
    for (const isUsed of [false, true]) {
      const { store, indexer, queries } = await started(t)
      await indexer.stop()
      const [old] = await uidsOf(store)
      const { owner, former, ...released } = await loadIndexState(store)
      await saveIndexState(store, { ...released, format: 2 })
      const upgraded = indexing(t, store, endpoint)
      await upgraded.caughtUp()
      await upgraded.stop()
      t.equal(await seen(queries), 'meilisearch: 2 inn,palace')
      t.notSame(await uidsOf(store), [old])

      const state = await loadIndexState(store)
      state.former[0].leftAt -= 25 * 60 * 60_000
      await saveIndexState(store, state)
      if (isUsed)
        await client
          .index(`${released.prefix}mark`)
          .addDocuments([{ id: 0, mark: 'later' }])
          .waitTask()
      await indexing(t, store, endpoint).caughtUp()
      await client.createIndex(`after_${isUsed}`).waitTask()
      t.equal(old in (await client.getStats()).indexes, isUsed)
    }
  })

  t.test("behind another application's task, the indexer waits and the store answers", async (t) => {
    let isBusy = false
    const made = new Set()
    const proxy = await proxyTo(t, endpoint, {
      answer(path, answer) {
        if (path.endsWith('/settings') && path.includes('hotels')) made.add(path)
        if (!isBusy || !path.startsWith('/tasks')) return answer
        // A key for `gleanery_*` is shown no task of another application.
        return answer.results ? { results: [] } : { ...answer, status: 'enqueued', finishedAt: null }
      },
    })
    const { store, put } = await stockedStore(t, 'sqlite', hotels)
    await put('hotels', [palace, inn])
    isBusy = true
    const indexer = indexing(t, store, proxy)
    const queries = await queriesOn(t, store, proxy)
    await indexer.caughtUp()
    await indexer.caughtUp()
    t.equal(await seen(queries), 'store: 2 inn,palace')
    t.match(await readIndexHealth(store), { stuck: false, cause: /busy with the tasks of others/ })
    t.match(await readIndexHealth(store, Date.now() + 60_000), { stuck: true })

    isBusy = false
    await eventually(async () => (await seen(queries)) === 'meilisearch: 2 inn,palace')
    await indexer.caughtUp()
    t.equal(made.size, 1, 'one index was built')
    t.strictSame(await readIndexHealth(store), { stuck: false })
  })

  t.test('a Meilisearch that is killed as it indexes loses nothing, and keeps nobody waiting', async (t) => {
    const meili = await runMeili(t)
    let kills = 0
    const proxy = await proxyTo(t, meili.endpoint, {
      answer(path, answer) {
        if (kills > 0 && /hotels.*documents/.test(path)) {
          kills--
          process.kill(meili.pid(), 'SIGKILL')
        }
        return answer
      },
    })
    const { queries, indexer, put } = await started(t, 'sqlite', proxy)
    kills = 2
    await put(
      'hotels',
      Array.from({ length: 2000 }, (_, n) => ({ _id: `h${n}`, name: `Garden ${n}`, stars: 9 })),
    )
    await indexer.caughtUp()
    t.match(await seen(queries, { limit: 2 }), /: 2002 inn,palace$/)
    await eventually(async () => (await seen(queries, { limit: 2 })) === 'meilisearch: 2002 inn,palace')
    t.equal(kills, 0)
  })

  t.test('a missing index fails no search that shares its request', async (t) => {
    const { queries, indexer, store, define } = await started(t)
    await define(collectionOf('rooms', { type: 'string' }))
    await indexer.caughtUp()
    await indexer.stop()
    t.equal(await seen(queries), 'meilisearch: 2 inn,palace')
    t.equal((await queries.search('rooms', {})).engine, 'meilisearch')
    await client.deleteIndex((await uidsOf(store)).find((uid) => uid.includes('rooms'))).waitTask()
    const answers = await Promise.all(['rooms', 'hotels'].map((name) => queries.search(name, { q: 'inn' })))
    t.match(answers, [{ engine: 'store' }, { engine: 'meilisearch', total: 1 }])
  })

  t.test('two stores share one Meilisearch', async (t) => {
    const [first, second] = [await started(t), await started(t)]
    await second.remove(['inn'])
    await second.indexer.caughtUp()
    t.equal(await seen(first.queries), 'meilisearch: 2 inn,palace')
    t.equal(await seen(second.queries), 'meilisearch: 1 palace')
  })

  t.test('where Meilisearch is down or refuses the key, the store answers and nothing waits', async (t) => {
    for (const [meili, cause] of [
      [{ url: `http://127.0.0.1:${await freePort()}` }, /ECONNREFUSED/],
      [{ ...endpoint, key: 'wrong' }, /invalid_api_key/],
    ]) {
      const { queries, indexer } = await started(t, 'sqlite', meili)
      t.equal(await seen(queries), 'store: 2 inn,palace')
      t.equal(await queries.engine(), 'store')
      t.match(indexer.log.entries, [{ cause }])
    }
  })
})
