import assert from 'node:assert/strict'
import { Agent, request } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { eventually, keys } from '../../test/support/client.ts'
import { spawnServer } from '../../test/support/command.ts'
import { textRanges } from '../../test/support/heavy.ts'
import { storeOfHotels } from '../search/hotels.ts'
import { usageOf } from '../support/processes.ts'
import { percentile, printTable } from '../support/report.ts'

const RECORDS = Number(process.env.RECORDS ?? 1_000_000)
const SECONDS = Number(process.env.BENCH_SECONDS ?? 40)
const CLIENTS = 16
const PAUSE_MS = 5
const MAX_SLOWDOWN = 5
const MAX_SMALL_READ_MS = 1000

const HOTELS = '/v1/collections/hotels'
const FACETS = 'name,address,city,stars,price,_id,_meta.url'
const SORT = 'name,-address,city,-stars,price'

interface Call {
  path: string
  body?: object
  key?: string
  /** The client goes away after this long. */
  patienceMs?: number
}

let salt = 0
const where = () => `where=${encodeURIComponent(JSON.stringify(textRanges('address', salt++)))}`
const aliases = (count: number, field: () => string) =>
  Array.from({ length: count }, (_, place) => `a${place}: ${field()}`).join(' ')

/** No two are alike, so none is answered from the cache. */
const SLOW_QUERIES: (() => Call)[] = [
  () => ({ path: `${HOTELS}/records?${where()}&sort=${SORT}` }),
  () => ({ path: `${HOTELS}/search?${where()}&facets=${FACETS}` }),
  () => ({
    path: `${HOTELS}/search?q=hotel&where[price][gt]=${salt++ / 1e6}&facets=${FACETS}&sort=${SORT}&offset=1000000`,
  }),
  () => ({ path: `${HOTELS}/export?format=xlsx&${where()}&sort=${SORT}` }),
  () => ({ path: `/v1/changes?collection=hotels&${where()}` }),
  () => ({ path: `${HOTELS}/series?field=price&groupBy=city&${where()}` }),
  () => ({
    path: '/graphql',
    body: {
      query: `query($where: hotels_Where) { ${aliases(30, () => `hotels(where: $where, offset: ${salt++ % 1e6}) { total }`)} }`,
      variables: { where: { or: textRanges('name', salt++).or.slice(0, 10) } },
    },
  }),
  () => ({ path: `${HOTELS}/search?${where()}`, patienceMs: 1000 }),
]

const LARGE_ANSWERS: (() => Call)[] = [
  () => ({ path: `${HOTELS}/records?limit=1000` }),
  () => ({ path: '/v1/changes?limit=1000' }),
  () => ({ path: `${HOTELS}/export?format=${['csv', 'xlsx', 'jsonl'][salt++ % 3]}` }),
  () => ({
    path: '/graphql',
    body: {
      query: `{ ${aliases(30, () => 'hotelsRecords(limit: 1000) { records { _id name address city stars price } }')} }`,
    },
  }),
]

const PROBES: Record<string, () => Call> = {
  'Admin call': () => ({ path: '/v1/crawls', key: keys.admin }),
  'Cached search': () => ({ path: `${HOTELS}/search?q=sol&facets=stars` }),
  'Small uncached read': () => ({
    path: `${HOTELS}/records/hotel-${String(salt++ % RECORDS).padStart(16, '0')}`,
  }),
}

/** Readers that share one key and one IP address keep the server as busy as they can, and others are timed. */
export async function overload(scope) {
  const withMeili = process.env.BENCH_MEILI === 'true'
  const settings = { ...(await storeOfHotels(RECORDS)), RATE_LIMIT: '0', MEILI_URL: withMeili ? '' : 'off' }
  const server = await spawnServer(scope, settings)
  if (withMeili)
    await eventually(
      async () => (await server.get(`${HOTELS}/search?limit=1`)).engine === 'meilisearch',
      'the index',
      1800,
    )

  /** Gives the status, or 0 if the client left. Not `fetch`, whose own cost would be timed too. */
  function send(agent: Agent, { path, body, key = keys.read, patienceMs }: Call): Promise<number> {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' }
    const signal = patienceMs ? AbortSignal.timeout(patienceMs) : undefined
    return new Promise((resolve) => {
      request(server.origin + path, { method: body ? 'POST' : 'GET', headers, agent, signal }, (response) => {
        response
          .on('error', () => resolve(0))
          .on('end', () => resolve(response.statusCode))
          .resume()
      })
        .on('error', () => resolve(0))
        .end(body && JSON.stringify(body))
    })
  }

  const prober = new Agent({ keepAlive: true })
  scope.teardown(() => prober.destroy())
  async function probe(seconds: number): Promise<Record<string, number[]>> {
    const end = performance.now() + seconds * 1000
    const timed = Object.entries(PROBES).map(async ([name, call]) => {
      const times = []
      while (performance.now() < end) {
        const start = performance.now()
        assert.equal(await send(prober, call()), 200, name)
        times.push(performance.now() - start)
        await sleep(PAUSE_MS * (0.5 + Math.random()))
      }
      return [name, times]
    })
    return Object.fromEntries(await Promise.all(timed))
  }

  async function probeBeside(queries: (() => Call)[]) {
    const agent = new Agent({ keepAlive: true })
    const statuses = new Set<number>()
    let isOver = false
    const clients = Array.from({ length: CLIENTS }, async (_, client) => {
      while (!isOver) statuses.add(await send(agent, queries[client % queries.length]()))
    })
    try {
      return await probe(SECONDS)
    } finally {
      isOver = true
      agent.destroy()
      await Promise.all(clients)
      // A refused query would be no load.
      assert.deepEqual(
        [...statuses].filter((status) => ![0, 200, 504].includes(status)),
        [],
        server.output.stderr.slice(-3000),
      )
    }
  }

  await server.graphql('{ __typename }')
  await send(prober, PROBES['Cached search']())
  await probe(3)
  const idle = await probe(SECONDS / 2)
  const rows = []
  const misses = []
  for (const [load, queries] of Object.entries({
    'Slowest queries': SLOW_QUERIES,
    'Largest answers': LARGE_ANSWERS,
  })) {
    for (const [name, times] of Object.entries(await probeBeside(queries))) {
      const [before, p99, max] = [percentile(idle[name], 0.99), percentile(times, 0.99), percentile(times, 1)]
      rows.push({
        Beside: load,
        Call: name,
        'Idle p99 ms': before,
        'p50 ms': percentile(times, 0.5),
        'p99 ms': p99,
        Ratio: p99 / before,
        'Max ms': max,
      })
      const isMissed = name === 'Small uncached read' ? max > MAX_SMALL_READ_MS : p99 > before * MAX_SLOWDOWN
      if (isMissed) misses.push(`${name}, beside the ${load.toLowerCase()}`)
    }
  }
  printTable(rows)
  console.log(`Peak memory: ${Math.round(usageOf(server.child.pid, { alone: true }).peakMb)} MB`)
  assert.deepEqual(misses, [], 'targets were missed')
}
