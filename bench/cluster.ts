// How a crawl scales with workers, and what it costs the database.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { spawnCommand, spawnServer } from '../test/support/command.ts'
import { startPostgres } from '../test/support/postgres.ts'
import { scratchFolder } from '../test/support/store.ts'
import { crawlToEnd } from './crawl/runners.ts'
import { startSlowSite } from './crawl/sites.ts'
import { hotelSequence, templateOf } from './crawl/workloads.ts'
import { usageOf } from './support/processes.ts'
import { printTable, withScope } from './support/report.ts'

const CONNECTIONS_A_WORKER = 8
const PAGES_A_WORKER = 2400
const postgres = await startPostgres({ durable: true })
const postmaster = Number.parseInt(readFileSync(join(postgres.folder, 'data/postmaster.pid'), 'utf8'), 10)

/** Samples whether the write lock of the store is held. */
async function shareOfTimeLocked(client: pg.Client, until: Promise<unknown>) {
  let over = false
  void until.finally(() => {
    over = true
  })
  const looks: number[] = []
  for (; !over; await sleep(20)) {
    const { rowCount } = await client.query(
      "select from pg_locks where locktype = 'advisory' and granted and objid = x'676c0001'::int",
    )
    looks.push(rowCount)
  }
  return looks.reduce((sum, held) => sum + held, 0) / looks.length
}

function measure(workers: number, delayMs: number, pages: number, connections: number) {
  return withScope(async (scope) => {
    const settings = {
      DATABASE_URL: await postgres.createDatabase(),
      DATA: scratchFolder(),
      WORKER_CONNECTIONS: String(connections),
    }
    const server = await spawnServer(scope, settings, ['serve', '--no-worker'])
    for (let count = 0; count < workers; count++) {
      const worker = spawnCommand(['worker'], settings)
      scope.teardown(() => worker.stop())
      await worker.printed(/ready/)
    }
    const [part] = hotelSequence(`${await startSlowSite(scope, delayMs)}/hotel`, pages)
    await server.register(templateOf(part, 'hotels', workers * connections))
    const client = new pg.Client(settings.DATABASE_URL)
    await client.connect()
    scope.teardown(() => client.end())

    const [began, before] = [performance.now(), usageOf(postmaster)]
    const crawling = crawlToEnd(server, ['hotels'])
    const locked = await shareOfTimeLocked(client, crawling)
    const seconds = (performance.now() - began) / 1000
    const { rows } = await client.query('select pg_database_size(current_database()) as bytes')
    return {
      'Site, ms a page': delayMs,
      Workers: workers,
      'Pages/s': (await crawling) / seconds,
      'Database CPU ms/page': (1000 * (usageOf(postmaster).cpuSeconds - before.cpuSeconds)) / pages,
      'Write lock ms/page': (1000 * seconds * locked) / pages,
      'Database KB/page': rows[0].bytes / 1024 / pages,
    }
  })
}

const rows = []
for (const workers of [1, 2, 4])
  rows.push(await measure(workers, 100, workers * PAGES_A_WORKER, CONNECTIONS_A_WORKER))
rows.push(await measure(1, 0, 20_000, 64))
printTable(rows)
