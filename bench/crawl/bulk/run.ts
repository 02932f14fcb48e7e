import { rmSync } from 'node:fs'
import { mapValues, median, range } from 'es-toolkit'
import { spawnServer } from '../../../test/support/command.ts'
import { scratchFolder } from '../../../test/support/store.ts'
import { usageOf } from '../../support/processes.ts'
import { printTable, withScope } from '../../support/report.ts'
import { plain } from '../compare.ts'
import { startNginx } from '../nginx.ts'
import { crawlToEnd, PEERS, runScrapy } from '../runners.ts'
import { CONNECTIONS } from '../workloads.ts'
import { type BulkWorkload, bulkWorkloads } from './workloads.ts'

const SCALE = Number(process.env.BENCH_SCALE ?? 1)
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3)
const STEPS = (process.env.BENCH_STEPS ?? 'stored,unchanged,changed,searchable').split(',')
const DIRECTIVES = `gzip_static always; types { application/json json; application/xml xml; text/csv csv; }
  ${process.env.BENCH_VALIDATORS === 'off' ? 'etag off; if_modified_since off;' : ''}`

interface Measurement {
  seconds: number
  cpuSeconds: number
  meiliCpuSeconds?: number
  peakMb: number
}

function checkRecords(
  crawler: string,
  workload: BulkWorkload,
  edition: number,
  items: { url: string; values: object }[],
) {
  const numbers = items.map(({ values, url }) => workload.identify(values, url))
  if (items.length !== workload.records || new Set(numbers).size !== workload.records)
    throw new Error(`${crawler} has ${items.length} records of ${workload.records}`)
  for (const [index, { values }] of items.entries())
    for (const [name, value] of Object.entries(workload.expected(numbers[index], edition)))
      if (plain(values[name]) !== plain(value))
        throw new Error(`${crawler} has ${values[name]} as ${name} of record ${numbers[index]}, not ${value}`)
}

async function startSite(scope, workload: BulkWorkload) {
  const { root, port, certificate } = await startNginx(scope, DIRECTIVES, { tls: true })
  // The servers that are started from now on inherit this.
  process.env.NODE_EXTRA_CA_CERTS = certificate
  workload.publish(root, 0)
  return { root, url: `https://127.0.0.1:${port}/{file}.${workload.extension}` }
}

async function startServer(scope, workload: BulkWorkload, url: string, { meili }) {
  const DATA = scratchFolder()
  scope.teardown(() => rmSync(DATA, { recursive: true, force: true, maxRetries: 5 }))
  const server = await spawnServer(scope, { DATA, MEILI_URL: meili ? '' : 'off' })
  await server.register({
    name: 'site',
    locale: 'en-US',
    fetch: { concurrency: CONNECTIONS },
    discover: { type: 'sequence', url, params: { file: { from: 0, to: workload.files - 1 } } },
    extract: [{ collection: 'site', ...workload.group }],
  })
  return server
}

/** Times one crawl, which has to count its records as `counts` says. */
async function measureCrawl(server, counts: Record<string, number>): Promise<Measurement> {
  const readUsage = () => [usageOf(server.child.pid, { alone: true }), usageOf(server.child.pid)]
  const [began, [ownBefore, allBefore]] = [performance.now(), readUsage()]
  await crawlToEnd(server, ['site'])
  const seconds = (performance.now() - began) / 1000
  const [own, all] = readUsage()
  const [{ records }] = (await server.get('/v1/crawls?limit=1')).crawls
  if (Object.entries(counts).some(([name, count]) => records[name] !== count))
    throw new Error(`A crawl counted ${JSON.stringify(records)}, not ${JSON.stringify(counts)}`)
  const cpuSeconds = own.cpuSeconds - ownBefore.cpuSeconds
  const meiliCpuSeconds = Math.round(100 * (all.cpuSeconds - allBefore.cpuSeconds - cpuSeconds)) / 100
  return { seconds, cpuSeconds, meiliCpuSeconds: meiliCpuSeconds || undefined, peakMb: own.peakMb }
}

type Note = (step: string, measurement: Measurement) => void

async function runSearchable(scope, workload: BulkWorkload, url: string, note: Note) {
  const server = await startServer(scope, workload, url, { meili: true })
  note('searchable', await measureCrawl(server, { added: workload.records }))
  const { engine, total } = await server.get('/v1/collections/site/search')
  if (engine !== 'meilisearch' || total !== workload.records)
    throw new Error(`${engine} finds ${total} records of ${workload.records}`)
}

/** The records are read back last, since that takes memory too. */
async function runStored(scope, workload: BulkWorkload, site, note: Note, { check }) {
  const { records } = workload
  const server = await startServer(scope, workload, site.url, { meili: false })
  note('stored', await measureCrawl(server, { added: records }))
  if (STEPS.includes('unchanged')) note('unchanged', await measureCrawl(server, { unchanged: records }))
  const edition = STEPS.includes('changed') ? 1 : 0
  if (edition > 0) {
    workload.publish(site.root, edition)
    const changed = Math.ceil(records / 100)
    note('changed', await measureCrawl(server, { changed, unchanged: records - changed }))
  }
  if (!check) return
  const items = (await server.records('site')).map((values) => ({ url: values._meta.url, values }))
  checkRecords('Gleanery', workload, edition, items)
}

async function measureWorkload(workload: BulkWorkload) {
  const steps = new Map<string, Measurement[]>()
  const note: Note = (step, measurement) => steps.set(step, [...(steps.get(step) ?? []), measurement])
  for (const round of range(ROUNDS)) {
    await withScope(async (scope) => {
      const site = await startSite(scope, workload)
      // Scrapy's one long run lies amid the rounds, as a machine's speed drifts.
      if (round === ROUNDS >> 1 && PEERS.includes('Scrapy')) {
        const urls = range(workload.files).map((file) => site.url.replace('{file}', String(file)))
        const { items, ...measurement } = await runScrapy([{ ...workload.peer, urls }])
        checkRecords('Scrapy', workload, 0, items)
        note('Scrapy', measurement)
      }
      if (STEPS.includes('searchable')) await withScope((own) => runSearchable(own, workload, site.url, note))
      if (STEPS.includes('stored')) await runStored(scope, workload, site, note, { check: round === 0 })
    })
  }
  const medianOf = (step: string, name: keyof Measurement) =>
    median((steps.get(step) ?? []).map((measurement) => measurement[name])) || undefined
  const ratio = (step: string, other: string) =>
    medianOf(step, 'seconds') / medianOf(other, 'seconds') || undefined
  printTable(
    [...STEPS, 'Scrapy']
      .filter((step) => steps.has(step))
      .map((step) => ({
        Workload: workload.title,
        Step: step,
        Seconds: medianOf(step, 'seconds'),
        ...(['unchanged', 'changed'].includes(step)
          ? { 'Of the first crawl': ratio(step, 'stored') }
          : { 'x Scrapy': ratio('Scrapy', step) }),
        'CPU s': medianOf(step, 'cpuSeconds'),
        'Meilisearch CPU s': medianOf(step, 'meiliCpuSeconds'),
        'Peak MB': medianOf(step, 'peakMb'),
      })),
  )
}

export const bulkParts = mapValues(bulkWorkloads, (create, name) => async () => {
  const workload = create(SCALE)
  return workload ? measureWorkload(workload) : console.log(`${name}: skipped, as the corpus is absent`)
})
