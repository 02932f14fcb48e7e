import { execFile } from 'node:child_process'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { spawnServer } from '../../test/support/command.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { usageOf } from '../support/processes.ts'
import { withScope } from '../support/report.ts'
import { crawleeFolder, scrapyPython } from './install.ts'
import { CONNECTIONS, type Part, templateOf } from './workloads.ts'

export const PEERS = (process.env.BENCH_PEERS ?? 'Scrapy,Crawlee').split(',')

export interface Run {
  pages: number
  seconds: number
  cpuSeconds: number
  peakMb: number
  items: { url: string; values: object; rows?: object[] }[]
}

/** A peer times itself from its first request, so that its start-up is left out, as Gleanery's is. */
async function runPeer(parts: object[], program: string, script: string, ...more: string[]): Promise<Run> {
  const folder = scratchFolder()
  const [workload, records] = [join(folder, 'workload.json'), join(folder, 'records.jsonl')]
  writeFileSync(workload, JSON.stringify({ parts, connections: CONNECTIONS }))
  const { stdout } = await promisify(execFile)(
    program,
    [join(import.meta.dirname, 'peers', script), workload, records, ...more],
    { cwd: folder },
  )
  const items = readFileSync(records, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  return { ...JSON.parse(stdout.trim().split('\n').at(-1)), items }
}

export const runScrapy = (parts: object[]) => runPeer(parts, scrapyPython(), 'spider.py')
export const runCrawlee = (parts: Part[]) => runPeer(parts, process.execPath, 'crawlee.js', crawleeFolder())

/** Starts the crawls and waits on their event streams, which costs the server less than polling. */
export async function crawlToEnd(server, templates: string[]) {
  const crawls = await Promise.all(
    templates.map(async (template) => {
      const { id } = await server.post('/v1/crawls', { template })
      await server.call('GET', `/v1/crawls/${id}/events`)
      return server.get(`/v1/crawls/${id}`)
    }),
  )
  const bad = crawls.find(({ status }) => status !== 'done')
  if (bad) throw new Error(`A crawl did not end well: ${JSON.stringify(bad)}`)
  return crawls.reduce((sum, { pages }) => sum + pages.fetched + pages.unchanged, 0)
}

async function itemsOf(server, name: string, { fields, rows }: Part): Promise<Run['items']> {
  const pick = (record, selectors: object) =>
    Object.fromEntries(Object.keys(selectors).map((field) => [field, record[field]]))
  const items = new Map()
  for (const record of await server.records(name))
    items.set(record._id, { url: record._meta.url, values: pick(record, fields), rows: rows && [] })
  for (const row of rows ? await server.records(`${name}_rows`) : [])
    items.get(row._parent).rows.push(pick(row, rows.fields))
  return [...items.values()]
}

/**
 * From POST /v1/crawls to the crawls' end, on a server that has just started with an empty store. If `warm`,
 * it has first crawled the same pages into other collections.
 */
export function runGleanery(
  parts: Part[],
  { meili = false, withItems = true, warm = false } = {},
): Promise<Run> {
  return withScope(async (scope) => {
    const DATA = scratchFolder()
    scope.teardown(() => rmSync(DATA, { recursive: true, force: true, maxRetries: 5 }))
    const server = await spawnServer(scope, { DATA, MEILI_URL: meili ? '' : 'off' })
    async function register(prefix: string) {
      for (const [index, part] of parts.entries()) await server.register(templateOf(part, prefix + index))
      return parts.map((_, index) => prefix + index)
    }
    if (warm) await crawlToEnd(server, await register('earlier'))
    const names = await register('site')

    const [began, before] = [performance.now(), usageOf(server.child.pid)]
    const pages = await crawlToEnd(server, names)
    const seconds = (performance.now() - began) / 1000
    const { cpuSeconds, peakMb } = usageOf(server.child.pid)

    for (const collection of meili ? ['site0', 'site0_rows'] : []) {
      const [found, { count }] = [
        await server.get(`/v1/collections/${collection}/search`),
        await server.get(`/v1/collections/${collection}`),
      ]
      if (found.engine !== 'meilisearch' || found.total !== count)
        throw new Error(`${collection} is not searchable in Meilisearch`)
    }
    const items = withItems
      ? await Promise.all(parts.map((part, index) => itemsOf(server, names[index], part)))
      : []
    return { pages, seconds, cpuSeconds: cpuSeconds - before.cpuSeconds, peakMb, items: items.flat() }
  })
}
