import { statSync } from 'node:fs'
import { DatabaseSync } from '@photostructure/sqlite'
import { sql } from 'kysely'
import t from 'tap'
import { parseSelection } from '../../../src/query/selection.ts'
import { QueryCache } from '../../../src/store/query/cache.ts'
import { dialects } from '../../../src/store/query/dialect.ts'
import { readPage } from '../../../src/store/query/records.ts'
import { ensureIndexFor } from '../../../src/store/query/sort-indexes.ts'
import { addQueryFunctions } from '../../../src/store/query/sqlite-functions.ts'
import { createWalMaintenance } from '../../../src/store/sqlite/wal-maintenance.ts'
import { openStore, sqliteFilePath } from '../../../src/store/store.ts'
import { Job } from '../../../src/threads/job.ts'
import { eventually } from '../../support/client.ts'
import { endlessSql } from '../../support/heavy.ts'
import { collectionOf, stockedStore, stocker } from '../../support/records.ts'
import { emptyLocation, onBothDatabases } from '../../support/store.ts'

t.setTimeout(300_000)

const hotels = collectionOf('hotels', { name: 'string' })
const reader = (id = 'reader') => new Job({ id, isAdmin: false })
const slowReader = () => Object.assign(reader(), { spentMs: 1e6 })

onBothDatabases(t, async (t, engine) => {
  const { store, queries, put } = await stockedStore(t, engine, hotels)
  const runEndless = (job) => endlessSql(engine).execute(store.readerFor(job).db)

  t.test('closing the store stops the statements that run or wait', async (t) => {
    const closing = await openStore(await emptyLocation(engine))
    const jobs = [slowReader(), slowReader()]
    const running = Promise.allSettled(
      jobs.map((job) => endlessSql(engine).execute(closing.readerFor(job).db)),
    )
    await eventually(() => jobs[0].spentMs > 1e6, 'the first to run')
    await closing.close()
    t.match(await running, [{ reason: { code: 'unavailable' } }, { reason: { code: 'unavailable' } }])
  })

  t.test('a stopped statement frees its connection', async (t) => {
    // One caller runs one slow statement at a time, so each of these runs only if the one before has really ended.
    const readWithin = (job) => store.readerFor(job).selectWithin(endlessSql(engine), 100)
    for (const read of [runEndless, readWithin, readWithin, runEndless]) {
      const job = slowReader()
      const running = read(job)
      await eventually(() => job.spentMs > 1e6 + 30, 'the statement to run')
      job.stop(new Error('left'))
      await t.rejects(running, /left/)
    }
  })

  t.test(
    'writes and light reads go on beside more endless statements than there are connections',
    async (t) => {
      const jobs = Array.from({ length: 20 }, (_, n) => reader(`caller ${n % 4}`))
      const running = Promise.allSettled(jobs.map(runEndless))
      await put('hotels', [{ _id: 'h1', name: 'Ritz' }])
      t.equal((await queries.forJob(reader('caller 0')).record('hotels', 'h1')).name, 'Ritz')
      t.equal(await queries.count('hotels'), 1)
      for (const job of jobs) job.stop()
      await running
    },
  )
})

t.test('shared work goes on for as long as one caller waits for it', async (t) => {
  const view = new QueryCache()
  const computations = []
  const share = (job) =>
    job.run(() =>
      view.share(job, 'key', (shared) => new Promise((end) => computations.push({ shared, end }))),
    )
  const [first, second, third, fourth] = [reader(), reader(), reader(), reader()]

  const abandoned = Promise.allSettled([share(first)])
  first.stop()
  t.ok(computations[0].shared.reason, 'it is stopped when its only caller leaves')
  const answers = Promise.allSettled([share(second), share(third)])
  await abandoned
  second.stop(new Error('left'))
  t.notOk(computations[1].shared.reason)
  computations[1].end('result')
  t.match(await answers, [{ reason: { message: 'left' } }, { value: 'result' }])
  t.same([await share(fourth), computations.length], ['result', 2])
})

t.test('on SQLite', async (t) => {
  const location = await emptyLocation()
  const [store, other] = [await openStore(location), await openStore(location)]
  t.teardown(() => Promise.all([store.close(), other.close()]))
  const { define, put, crawl } = stocker(store)
  await define(hotels)
  await put(
    'hotels',
    Array.from({ length: 2000 }, (_, n) => ({ _id: `h${n}`, name: `Inn ${n}` })),
  )
  const countIndexes = async () =>
    (await sql`select 1 from sqlite_schema where name like 'records_for%'`.execute(store.db)).rows.length

  t.test('no index is built beside a crawl', async (t) => {
    const selection = parseSelection({ sort: 'name' }, hotels, [])
    await crawl(1, 'running')
    await ensureIndexFor(store, selection, 1)
    t.equal(await countIndexes(), 0)
    await crawl(1, 'done')
    await ensureIndexFor(store, selection, 1)
    t.equal(await countIndexes(), 1)
  })

  t.test('a query asks whether to stop as it scans, whatever its conditions', async (t) => {
    const database = new DatabaseSync(sqliteFilePath(location.dataFolder))
    t.teardown(() => database.close())
    let checks = 0
    let plan = ''
    addQueryFunctions(database, () => checks++)
    async function selectWithin(query) {
      const { sql: text, parameters } = query.compile(store.db)
      plan = JSON.stringify(database.prepare(`explain query plan ${text}`).all(...parameters))
      return { rows: database.prepare(text).all(...parameters), isCut: false }
    }
    const where = { or: [{ name: { exists: false } }, { _meta: { lastSeen: { lt: '2000-01-01' } } }] }
    for (const sort of [undefined, 'name']) {
      checks = 0
      await readPage({ ...store, selectWithin }, parseSelection({ where, sort }, hotels, []), 10, undefined)
      t.ok(checks > 1)
    }
    t.match(plan, 'INDEX records_for_', 'and still uses the index that was made for it')
  })

  t.test('a build gives way to a write from any thread', async (t) => {
    const endless = sql`create table endless as ${endlessSql('sqlite')}`
    for (const writing of [store, other]) {
      const build = store.alterIndex(endless)
      await new Promise((resolve) => setTimeout(resolve, 100))
      await writing.write((writer) => writer.reserve('records'))
      t.equal(await build, false)
    }
    const { indexStopCheck } = dialects.sqlite
    t.ok(await store.alterIndex(sql`create index plain on records (url) where ${indexStopCheck}`))
  })

  t.test('upkeep lets the log restart after a long query has made it grow', async (t) => {
    const file = sqliteFilePath(location.dataFolder)
    const upkeep = createWalMaintenance(file, store.db, 2_000_000)
    const writeMegabyte = (n) => put('hotels', [{ _id: `large${n}`, name: 'x'.repeat(500_000) }])
    const job = slowReader()
    const holding = Promise.allSettled([
      sql`select (${endlessSql('sqlite')}) from records`.execute(store.readerFor(job).db),
    ])
    await eventually(() => job.spentMs > 1e6, 'the statement to run')
    t.notOk(upkeep.isDue())
    for (const n of [1, 2, 3]) await writeMegabyte(n)
    t.ok(upkeep.isDue())
    job.stop()
    await holding
    // This gets its turn when that statement has ended.
    await sql`select 1`.execute(store.readerFor(slowReader()).db)
    await upkeep.run()
    const size = statSync(`${file}-wal`).size
    for (const n of [4, 5]) await writeMegabyte(n)
    t.equal(statSync(`${file}-wal`).size, size)
  })
})
