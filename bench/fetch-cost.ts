// The CPU that fetching and decoding one page costs, beside undici and Node doing nothing else.
import { Agent, request } from 'undici'
import { decodePage } from '../src/document/decode.ts'
import { createFetcher } from '../src/fetch/fetcher.ts'
import { HOTELS, startStaticSite } from './crawl/sites.ts'
import { percentile, printTable, withScope } from './support/report.ts'

const CONNECTIONS = 16
const ROUNDS = 7

/** Microseconds of CPU for each page. */
async function costOf(work: (id: number) => unknown, lanes: number) {
  let next = 1
  const before = process.cpuUsage()
  const lane = async () => {
    while (next <= HOTELS) await work(next++)
  }
  await Promise.all(Array.from({ length: lanes }, lane))
  const { user, system } = process.cpuUsage(before)
  return (user + system) / HOTELS
}

await withScope(async (scope) => {
  const origin = await startStaticSite(scope)
  const dispatcher = new Agent({ connections: CONNECTIONS })
  const fetcher = createFetcher({ allowHosts: ['127.0.0.1'] })
  scope.teardown(() => Promise.all([dispatcher.close(), fetcher.close()]))
  const session = fetcher.openSession({
    fetch: { concurrency: CONNECTIONS },
    discover: { type: 'links', start: origin },
  })
  const get = async (id: number) => {
    const result = await session.fetch({ url: `${origin}/hotel/${id}.html` })
    if (result.outcome !== 'page') throw new Error(JSON.stringify(result))
    return result
  }
  const samples = await Promise.all(Array.from({ length: 100 }, (_, index) => get(index + 1)))
  const native = new TextDecoder()

  const works = {
    'undici request()': async (id) =>
      (await request(`${origin}/hotel/${id}.html`, { dispatcher })).body.arrayBuffer(),
    'Gleanery session': get,
    'TextDecoder, UTF-8': (id) => native.decode(samples[id % 100].body),
    'Gleanery decodePage': (id) => decodePage(samples[id % 100].body, samples[id % 100].contentType),
  }
  const costs = Object.keys(works).map((work) => ({ work, rounds: [] as number[] }))
  for (let round = 0; round < ROUNDS; round++) {
    for (const { work, rounds } of costs) rounds.push(await costOf(works[work], 2 * CONNECTIONS))
  }
  printTable(
    costs.map(({ work, rounds }) => ({ Work: work, 'CPU a page, µs (median)': percentile(rounds, 0.5) })),
  )
})
