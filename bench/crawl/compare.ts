import { printTable } from '../support/report.ts'
import { PEERS, type Run, runCrawlee, runGleanery, runScrapy } from './runners.ts'
import { startSlowSite } from './sites.ts'
import { hotelLinks, hotelSequence, type Part, realPages } from './workloads.ts'

/** The crawlers break words between blocks differently, and only Gleanery parses numbers. */
export function plain(value: unknown) {
  const text = String(value ?? '')
    .replace(/\s/g, '')
    .normalize('NFC')
  return /^\$?\d+(\.\d+)?$/.test(text) ? Number(text.replace('$', '')) : text
}

function comparable({ values, rows }: Run['items'][number]) {
  return JSON.stringify([values, ...(rows ?? [])].map((record) => Object.values(record).map(plain)))
}

function checkSameValues(ours: Run, theirs: Run, peer: string) {
  const expected = new Map(ours.items.map((item) => [item.url, comparable(item)]))
  const different = theirs.items.filter((item) => expected.get(item.url) !== comparable(item))
  if (different.length === 0 && theirs.items.length === expected.size) return
  const [first] = different
  const example = first ? `${first.url}: ${comparable(first)} against ${expected.get(first.url)}` : ''
  throw new Error(
    `${peer} has ${theirs.items.length} items to Gleanery's ${expected.size}, and ${different.length} differ. ${example}`,
  )
}

function medianOf(runs: Run[]) {
  return runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1]
}

/** Gleanery's short runs lie before, between and after the peers' long ones, as a machine's speed drifts. */
async function compare(workload: string, parts: Part[], { searchable = false, warm = false } = {}) {
  const [stored, warmed, indexed]: Run[][] = [[], [], []]
  const peers: [string, Run][] = []
  async function runOurs() {
    stored.push(await runGleanery(parts))
    if (warm) warmed.push(await runGleanery(parts, { warm, withItems: false }))
    if (searchable) indexed.push(await runGleanery(parts, { meili: true, withItems: false }))
  }
  await runOurs()
  for (const [peer, run] of Object.entries({ Scrapy: runScrapy, Crawlee: runCrawlee })) {
    if (PEERS.includes(peer)) {
      const theirs = await run(parts)
      checkSameValues(stored[0], theirs, peer)
      peers.push([peer, theirs])
    }
    await runOurs()
  }
  const runs = new Map([
    ['Gleanery', medianOf(stored)],
    ...(warm ? [['Gleanery, warm', medianOf(warmed)]] : []),
    ...(searchable ? [['Gleanery, until searchable', medianOf(indexed)]] : []),
    ...peers,
  ] as [string, Run][])
  const speedOf = (run?: Run) => run && run.pages / run.seconds
  printTable(
    [...runs].map(([crawler, run]) => ({
      Workload: workload,
      Crawler: crawler,
      'Pages/s': speedOf(run),
      'x Scrapy': runs.has('Scrapy') ? speedOf(run) / speedOf(runs.get('Scrapy')) : undefined,
      'CPU ms/page': (1000 * run.cpuSeconds) / run.pages,
      'Peak MB': run.peakMb,
    })),
  )
}

export const comparisons = {
  sequence: (origin: string) =>
    compare('Generated pages', hotelSequence(`${origin}/hotel`), { searchable: true, warm: true }),
  real: async (origin: string) => {
    const parts = realPages(origin)
    return parts.length > 0
      ? compare('Real pages', parts, { warm: true })
      : console.log('real: skipped, as the corpus is absent')
  },
  links: (origin: string) => compare('Link graph', hotelLinks(origin), { searchable: true }),
  slow: async (_origin: string, scope) =>
    compare('50 ms a page', hotelSequence(`${await startSlowSite(scope, 50)}/hotel`, 3000)),
}
