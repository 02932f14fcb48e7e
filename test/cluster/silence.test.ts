import { once } from 'node:events'
import { sql } from 'kysely'
import pg from 'pg'
import t from 'tap'
import { whileElected } from '../../src/store/postgres/leadership.ts'
import { WRITE_LOCK } from '../../src/store/postgres/server.ts'
import { openStore, type Store } from '../../src/store/store.ts'
import { eventually } from '../support/client.ts'
import { recordingLog } from '../support/meili.ts'
import { emptyDatabase, needsPostgres, runSql } from '../support/postgres.ts'
import { startProxy } from '../support/tcp-proxy.ts'

async function open(t, databaseUrl: string, log = recordingLog()) {
  const store = await openStore({ dataFolder: '', databaseUrl }, undefined, log)
  t.teardown(store.close)
  return store
}

const raise = (store: Store) => store.write((writer) => writer.reserve('seq'))

// Each waits for a timeout, so they wait together.
t.jobs = 6

t.test('a query that takes long is not mistaken for a silent connection', needsPostgres(), async (t) => {
  const store = await open(t, await emptyDatabase())
  await t.resolves(sql`select pg_sleep(14)`.execute(store.db))
})

t.test(
  'connections that a firewall has forgotten are given up, logged and replaced',
  needsPostgres(),
  async (t) => {
    const [proxy, log] = [await startProxy(t, await emptyDatabase()), recordingLog()]
    const store = await open(t, proxy.url, log)
    proxy.silence({ later: false })
    await t.rejects(store.counter('seq'), { code: 'unavailable', message: /no response/ })
    t.equal(await store.counter('seq'), 0)
    t.ok(
      await eventually(() => log.entries.some(({ msg }) => /connection to the database is lost/.test(msg))),
    )
  },
)

t.test('a writer that goes silent between statements loses the write lock', needsPostgres(), async (t) => {
  const url = await emptyDatabase()
  const proxy = await startProxy(t, url)
  const [silent, other] = [await open(t, proxy.url), await open(t, url)]
  const write = silent.write(async (writer) => {
    await writer.reserve('seq', 100)
    proxy.silence()
    await writer.reserve('seq', 100)
  })
  await t.rejects(write, { code: 'unavailable' })
  t.equal(await raise(other), 1)
})

t.test('so does one that goes silent within a statement', needsPostgres(), async (t) => {
  const url = await emptyDatabase()
  const store = await open(t, url)
  const silent = new pg.Client(url)
  await silent.connect()
  await silent.query(`begin; select pg_advisory_xact_lock(${WRITE_LOCK})`)
  const ended = new Promise((resolve) =>
    silent.on('error', (error: pg.DatabaseError) => error.code && resolve(error)),
  )
  silent.connection.parse({ text: 'select 1' })
  t.equal(await raise(store), 1)
  t.match(await ended, { code: '57P01' })
})

t.test('a leader that has been replaced cannot write, even before it knows', needsPostgres(), async (t) => {
  const url = await emptyDatabase()
  const [store, proxy, stop] = [await open(t, url), await startProxy(t, url), new AbortController()]
  const terms: Store[] = []
  const stand = (electionUrl: string) =>
    whileElected(electionUrl, store, recordingLog(), stop.signal, async (fenced, deposed) => {
      terms.push(fenced)
      await once(deposed, 'abort')
    })
  const candidates = [stand(proxy.url)]
  await eventually(() => terms[0])
  t.equal(await raise(terms[0]), 1)
  proxy.silence()
  const holders =
    "pg_locks join pg_database on oid = database where datname = current_database() and locktype = 'advisory'"
  await runSql(url, `select pg_terminate_backend(pid) from ${holders}`)
  candidates.push(stand(url))
  await eventually(() => terms[1])
  await t.rejects(raise(terms[0]), { code: 'unavailable', message: /no longer leads/ })
  t.equal(await raise(terms[1]), 2)
  stop.abort()
  await Promise.all(candidates)
})
