import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { spawnServer } from '../../test/support/command.ts'
import {
  innPage,
  innPages,
  innTemplate,
  listPage,
  mutableSite,
  range,
} from '../../test/support/mutable-site.ts'
import { seeded } from '../../test/support/random.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { usageOf } from '../support/processes.ts'
import { percentile, printTable } from '../support/report.ts'
import { fitSlope } from '../support/trend.ts'

const SECONDS = Number(process.env.BENCH_SECONDS ?? 3600)
const INNS = 2000
const INTERVALS = 30
/** Heaps and the allocator take over ten minutes to reach their working size, so only the second half is judged. */
const JUDGED_FROM = INTERVALS / 2
const MAX_RISE = 0.03

/** Recrawls of a changing site, with every kind of query and some authoring beside them. */
export async function load(scope) {
  assert.ok(SECONDS >= 60, 'BENCH_SECONDS must be a number of at least 60')
  const { int, pick } = seeded(1)
  const site = await mutableSite(scope, innPages(INNS))
  const server = await spawnServer(scope, { DATA: scratchFolder(), MEILI_URL: '' })
  await server.register(innTemplate('inns', site.origin, INNS))
  await server.crawl('inns')
  const inns = await server.records('inns')

  const queries = [
    () => server.get(`/v1/collections/inns/search?q=inn+${int(1, INNS)}&facets=stars&highlight=true`),
    () =>
      server.get(
        `/v1/collections/inns_rooms/search?where[price][lt]=${int(60, 2000)}&where[parent][stars][gte]=3&sort=price`,
      ),
    () => server.get(`/v1/collections/inns_rooms/records?where[price][gt]=${int(60, 2000)}&sort=-price`),
    () => server.get(`/v1/collections/inns/records/${pick(inns)._id}/history`),
    () => server.get(`/v1/collections/inns/series?field=stars&record=${pick(inns)._id}`),
    () =>
      server.graphql(`{ inns(q: "${int(1, INNS)} mill") { total records { name inns_rooms { price } } } }`),
  ]
  const chores = [
    () => server.get(`/v1/collections/inns/export?format=${pick(['csv', 'xlsx', 'sql'])}`),
    () => server.post('/v1/preview', { template: 'inns', url: `${site.origin}/inn/${int(1, INNS)}` }),
    () => server.post('/v1/suggest', { pages: [{ html: listPage(range(1, int(5, 50))) }] }),
    () => server.register({ ...innTemplate('edited', site.origin, 1), label: `Edition ${int(1, 1e9)}` }),
    () => server.get('/metrics'),
  ]
  async function recrawl() {
    site.requests.length = 0
    for (const id of range(1, 200).map(() => int(1, INNS)))
      site.pages[`/inn/${id}`] = innPage(id, { stars: int(1, 5), rooms: { Single: int(40, 900) } })
    assert.equal((await server.crawl('inns')).status, 'done')
  }

  const end = Date.now() + SECONDS * 1000
  async function repeat(step: () => unknown, pauseMs: number) {
    let count = 0
    for (; Date.now() < end; count++) await Promise.all([step(), sleep(pauseMs)])
    return count
  }
  // Meilisearch's threads come and go, so walking the tree of processes would fail now and then.
  const pids = [server.child.pid, Number(/"meilisearchPid":(\d+)/.exec(server.output.stderr)[1])]
  const samples = range(1, INTERVALS).map(() => [] as { own: number; meili: number }[])
  const currentInterval = () => Math.floor(INTERVALS * (1 - (end - Date.now()) / (SECONDS * 1000)))
  // Memory follows the rate of work, so a line is only worth reading if that rate was steady.
  const queryCounts = samples.map(() => 0)
  async function query() {
    await pick(queries)()
    queryCounts[Math.min(currentInterval(), INTERVALS - 1)]++
  }
  function sample() {
    const [own, meili] = pids.map((pid) => usageOf(pid, { alone: true }).residentMb)
    samples[currentInterval()]?.push({ own, meili })
  }
  const [crawls, , ...requests] = await Promise.all([
    repeat(recrawl, 1000),
    repeat(sample, 500),
    repeat(() => pick(chores)(), 300),
    ...range(1, 4).map(() => repeat(query, 10)),
  ])

  const medians = samples.map((interval, index) => ({
    Minute: ((index + 1) * SECONDS) / INTERVALS / 60,
    Queries: queryCounts[index],
    'Gleanery, MB': percentile(
      interval.map(({ own }) => own),
      0.5,
    ),
    'Meilisearch, MB': percentile(
      interval.map(({ meili }) => meili),
      0.5,
    ),
  }))
  printTable(medians)
  const judged = medians.slice(JUDGED_FROM).map((row): [number, number] => [row.Minute, row['Gleanery, MB']])
  const level = percentile(
    judged.map(([, megabytes]) => megabytes),
    0.5,
  )
  const slope = fitSlope(judged)
  const rise = (slope * (SECONDS / 60 / 2)) / level
  printTable([
    {
      Seconds: SECONDS,
      Crawls: crawls,
      Requests: requests.reduce((a, b) => a + b),
      'Second half: median MB': level,
      'Slope, MB a minute': slope,
      'Rise, %': 100 * rise,
    },
  ])
  assert.ok(rise <= MAX_RISE, `memory rose by more than ${100 * MAX_RISE}% in the second half`)
}
