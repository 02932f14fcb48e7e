import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { connectMeili } from '../../src/search/meili/client.ts'
import { TaskWaiter } from '../../src/search/meili/tasks.ts'
import { eventually, keys } from '../../test/support/client.ts'
import { spawnServer } from '../../test/support/command.ts'
import { runMeili } from '../../test/support/meili.ts'
import { seeded } from '../../test/support/random.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { usageOf } from '../support/processes.ts'
import { printTable } from '../support/report.ts'
import { hotelBatches, storeOfHotels, zipf } from './hotels.ts'

const RECORDS = Number(process.env.RECORDS ?? 100_000)
const SECONDS = Number(process.env.SECONDS_EACH ?? 12)
const WARM_UP_SECONDS = 8
const CONNECTIONS = 32
const POPULAR_QUERIES = 10_000
const QUERIES_A_RUN = 60_000

const GRAPHQL = `query($q: String, $where: hotels_Where, $sort: String) {
  hotels(q: $q, where: $where, sort: $sort) { total engine records { _id name address city stars price } } }`

/** All different: one or two words of a hotel, the last maybe unfinished. Half have a filter, a quarter a sort. */
function distinctQueries(hotels: { name: string; address: string; city: string }[], count: number) {
  const random = seeded(2)
  const queries = new Map()
  for (let tries = 0; queries.size < count && tries < count * 20; tries++) {
    const { name, address, city } = random.pick(hotels)
    const words = random.shuffle([...name.split(' '), address.split(' ')[1], city]).slice(0, random.int(1, 2))
    const text = words.join(' ').toLowerCase()
    const query = {
      q: text.slice(0, text.length - random.int(0, 1)),
      stars: random.chance(0.5) ? random.int(2, 5) : undefined,
      sorts: random.chance(0.25),
    }
    queries.set(JSON.stringify(query), query)
  }
  // The short ones were used up first, so each run takes its share of them.
  return random.shuffle([...queries.values()])
}

/** The same hotels in a Meilisearch of its own, with default settings but for the filter and the sort. */
async function bareMeilisearch(scope, hotels) {
  const { endpoint, pid } = await runMeili(scope)
  const { client, close } = connectMeili(endpoint, 60_000)
  const index = client.index('hotels')
  const tasks = [
    await index.updateSettings({ filterableAttributes: ['stars'], sortableAttributes: ['price'] }),
    await index.addDocuments(hotels, { primaryKey: '_id' }),
  ]
  const failure = await new TaskWaiter(client, '', async () => {}).findFailure(
    tasks.map(({ taskUid }) => taskUid),
  )
  if (failure) throw new Error(failure)
  await close()
  return {
    url: `${endpoint.url}/indexes/hotels/search`,
    key: endpoint.key,
    pid: pid(),
    expected: '"hits":[',
    bodyOf: ({ q, stars, sorts }) => ({
      q,
      matchingStrategy: 'all',
      filter: stars && `stars >= ${stars}`,
      sort: sorts ? ['price:asc'] : undefined,
    }),
  }
}

async function load({ url, key, pid, expected, bodyOf }, queries, seconds: number) {
  const file = join(scratchFolder(), 'bodies')
  writeFileSync(file, queries.map((query) => JSON.stringify(bodyOf(query))).join('\n'))
  const headers = ['-H', `Authorization: Bearer ${key}`, '-H', 'Content-Type: application/json']
  const script = join(import.meta.dirname, 'load.lua')
  const before = usageOf(pid).cpuSeconds
  const options = ['-t1', `-c${CONNECTIONS}`, `-d${seconds}s`, '--timeout', '10s', ...headers, '-s', script]
  const { stdout } = await promisify(execFile)('wrk', [...options, url, '--', file, expected])
  const run = JSON.parse(stdout.trim().split('\n').at(-1))
  if (run.wrong > 0) throw new Error(`${url} gave ${run.wrong} answers without ${expected}`)
  const cpuMs = ((usageOf(pid).cpuSeconds - before) * 1000) / run.requests
  return { rate: run.requests / run.seconds, p99Ms: run.p99Ms, cpuMs, wrapped: run.wrapped }
}

export async function throughput(scope) {
  const hotels = [...hotelBatches(RECORDS)].flat()
  const server = await spawnServer(scope, { ...(await storeOfHotels(RECORDS)), MEILI_URL: '' })
  const bare = await bareMeilisearch(scope, hotels)
  await eventually(
    async () => (await server.get('/v1/collections/hotels/search')).engine === 'meilisearch',
    'the index',
    600,
  )

  const ours = { key: keys.admin, pid: server.child.pid, expected: '"engine":"meilisearch"' }
  const request = ({ q, stars, sorts }) => ({
    q,
    where: stars && { stars: { gte: stars } },
    sort: sorts ? 'price' : undefined,
  })
  const targets = {
    'Bare Meilisearch': bare,
    REST: { ...ours, url: `${server.origin}/v1/collections/hotels/search`, bodyOf: request },
    GraphQL: {
      ...ours,
      url: `${server.origin}/graphql`,
      bodyOf: (query) => ({ query: GRAPHQL, variables: request(query) }),
    },
  }

  // No two runs share a query, so each starts with nothing of its own in the cache.
  const pool = distinctQueries(hotels, 3 * (QUERIES_A_RUN + 2 * POPULAR_QUERIES))
  const share = (part: number) => pool.splice(0, part)
  const rank = zipf(seeded(3), POPULAR_QUERIES)
  const workloads = {
    'All different': () => share(QUERIES_A_RUN),
    Zipf() {
      const popular = share(POPULAR_QUERIES)
      return Array.from({ length: SECONDS * 30_000 }, () => popular[rank()])
    },
  }
  for (const target of Object.values(targets)) await load(target, share(POPULAR_QUERIES), WARM_UP_SECONDS)

  const rows = []
  for (const [workload, queries] of Object.entries(workloads)) {
    let bareRate
    for (const [name, target] of Object.entries(targets)) {
      const { rate, p99Ms, cpuMs, wrapped } = await load(target, queries(), SECONDS)
      if (wrapped) throw new Error('The queries ran out. Lower SECONDS_EACH')
      bareRate ??= rate
      rows.push({
        Queries: workload,
        Through: name,
        'Requests/s': rate,
        'Times bare': rate / bareRate,
        'p99 ms': p99Ms,
        'CPU ms each': cpuMs,
      })
    }
  }
  printTable(rows)
}
