import { setTimeout as sleep } from 'node:timers/promises'
import { Client } from 'undici'
import { keys } from '../../test/support/client.ts'
import { spawnServer } from '../../test/support/command.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { percentile, printTable } from '../support/report.ts'
import { crawlToEnd, runGleanery } from './runners.ts'
import { HOTELS } from './sites.ts'
import { hotelSequence, templateOf } from './workloads.ts'

export async function memory(origin: string) {
  const rows = []
  for (const count of [10_000, 100_000]) {
    const { pages, seconds, peakMb } = await runGleanery(hotelSequence(`${origin}/many`, count, 1000), {
      withItems: false,
    })
    rows.push({ Pages: pages, 'Pages/s': pages / seconds, 'Peak MB': peakMb })
  }
  printTable(rows)
}

/** Searches that all differ, one after another with a short pause, first at rest and then during a crawl. */
export async function latency(origin: string, scope) {
  const server = await spawnServer(scope, { DATA: scratchFolder(), MEILI_URL: '' })
  await server.register(templateOf(hotelSequence(`${origin}/hotel`)[0], 'hotels'))
  await server.register(templateOf(hotelSequence(`${origin}/many`, 30_000, 1000)[0], 'others'))
  await crawlToEnd(server, ['hotels'])
  const client = new Client(server.origin)
  scope.teardown(() => client.close())

  let asked = 0
  async function searchUntil(end: Promise<unknown>) {
    let over = false
    void end.finally(() => {
      over = true
    })
    const times: number[] = []
    for (; !over; await sleep(5)) {
      const path = `/v1/collections/hotels/search?q=hotel+${1 + ((asked++ * 7919) % HOTELS)}`
      const began = performance.now()
      const { body } = await client.request({
        path,
        method: 'GET',
        headers: { authorization: `Bearer ${keys.read}` },
      })
      const { engine } = (await body.json()) as { engine: string }
      if (engine !== 'meilisearch') throw new Error(`A search was answered by ${engine}`)
      times.push(performance.now() - began)
    }
    return { Searches: times.length, 'p50 ms': percentile(times, 0.5), 'p99 ms': percentile(times, 0.99) }
  }

  await searchUntil(sleep(3000))
  const idle = await searchUntil(sleep(10_000))
  const busy = await searchUntil(crawlToEnd(server, ['others']))
  printTable([
    { Server: 'idle', ...idle },
    { Server: 'crawling and indexing', ...busy },
  ])
}
