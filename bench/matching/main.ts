// Times matching beside a peer, and at growing sizes.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { chunk, medianBy, range } from 'es-toolkit'
import { CollectionMatcher } from '../../src/crawl/matching/round.ts'
import { relaxHeapGrowth } from '../../src/threads/entry.ts'
import { describeHotel, hotelFields } from '../../test/support/hotels-on-sites.ts'
import { collectionOf, stockedStore } from '../../test/support/records.ts'
import { linkSet, loadSets, type MatchingSet, scorePairs } from '../accuracy/matching.ts'
import { scikitPython } from '../crawl/install.ts'
import { printTable, runParts, withScope } from '../support/report.ts'

const SIZES = (process.env.RECORDS ?? '10000,100000,1000000').split(',').map(Number)
const SETS = process.env.SETS?.split(',')
const RUNS = 3
const CHANGED = 100
const never = new AbortController().signal

async function measure<Result>(work: () => Result) {
  const [start, cpuStart] = [performance.now(), process.cpuUsage()]
  const result = await work()
  const { user, system } = process.cpuUsage(cpuStart)
  return { result, seconds: (performance.now() - start) / 1000, cpuSeconds: (user + system) / 1e6 }
}

function runPeer({ fields, sites }: MatchingSet) {
  // The peer does better without these two.
  const names = fields.map(({ name }) => name).filter((name) => name !== 'description' && name !== 'price')
  const input = JSON.stringify(
    sites.map((site) => site.map((values) => names.map((name) => values[name]).join(' '))),
  )
  const output = execFileSync(scikitPython(), [join(import.meta.dirname, 'tfidf.py'), String(RUNS)], {
    input,
  })
  const { pairs, runs } = JSON.parse(String(output))
  return { linked: pairs.map(([a, b]) => [sites[0][a].id, sites[1][b].id]), runs }
}

function timeThroughStore({ name, fields, sites }: MatchingSet) {
  return withScope(async (scope) => {
    const collection = {
      name,
      fields: fields.map((field) => ({ list: false, facet: false, track: true, ...field })),
      templates: [],
      match: true,
    }
    const { store, put } = await stockedStore(scope, 'sqlite', collection)
    for (const [site, records] of sites.entries())
      await put(
        name,
        records.map(({ id, ...values }) => ({ _id: id, _meta: { template: `site${site}` }, ...values })),
      )
    return measure(() => new CollectionMatcher(store, never).runRound(collection))
  })
}

async function repeat<Run>(run: () => Promise<Run>): Promise<Run[]> {
  const runs = []
  while (runs.length < RUNS) runs.push(await run())
  return runs
}

/** The first run also compiles the code, which a server does once. */
function summarize(runs: { seconds: number; cpuSeconds: number }[]) {
  return {
    seconds: medianBy(runs, ({ seconds }) => seconds),
    'CPU seconds': medianBy(runs, ({ cpuSeconds }) => cpuSeconds),
    'first run: seconds': runs[0].seconds,
    'first run: CPU seconds': runs[0].cpuSeconds,
  }
}

/** Both go from records in memory to linked pairs. The peer has no counterpart of the store. */
async function comparePeer() {
  const rows = []
  for (const set of loadSets().filter(({ name }) => SETS?.includes(name) ?? true)) {
    const own = await repeat(() => measure(() => linkSet(set)))
    const peer = runPeer(set)
    const stored = await repeat(() => timeThroughStore(set))
    rows.push(
      { set: set.name, matcher: 'Gleanery', ...scorePairs(set, own[0].result), ...summarize(own) },
      { set: set.name, matcher: 'TF-IDF', ...scorePairs(set, peer.linked), ...summarize(peer.runs) },
      { set: set.name, matcher: 'Gleanery, reading and writing SQLite', ...summarize(stored) },
    )
  }
  printTable(rows)
}

/** Two sites, which share three quarters of their hotels. */
async function measureSize(scope, size: number) {
  const collection = { ...collectionOf('hotels', hotelFields), match: true }
  const { store, put, queries } = await stockedStore(scope, 'sqlite', collection)
  const hotel = (site: number, id: number) => ({
    _id: `${site}-${id}`,
    _meta: { template: `site${site}` },
    ...describeHotel(id, site, Math.ceil(size / 200)),
  })
  const [perSite, shift] = [size / 2, size / 8]
  for (const site of [0, 1])
    for (const ids of chunk(range(site * shift, perSite + site * shift), 2000))
      await put(
        'hotels',
        ids.map((id) => hotel(site, id)),
      )

  let matcher = new CollectionMatcher(store, never)
  const all = await measure(() => matcher.runRound(collection))
  async function change(word: string) {
    const hotels = range(CHANGED).map((index) => hotel(0, Math.floor((index * perSite) / CHANGED)))
    await put(
      'hotels',
      hotels.map((each) => ({ ...each, name: `${word} ${each.name}` })),
    )
    return measure(() => matcher.runRound(collection))
  }
  const changed = await change('New')
  const peakMb = process.resourceUsage().maxRSS / 1024
  matcher = new CollectionMatcher(store, never)
  const restarted = await change('Old')

  let [linked, right] = [0, 0]
  for (let cursor = ''; cursor !== null; ) {
    const { matches, next } = await queries.matches('hotels', { status: 'linked', limit: 1000, cursor })
    linked += matches.length
    right += matches.filter(({ a, b }) => a.slice(1) === b.slice(1)).length
    cursor = next
  }
  return {
    records: size,
    seconds: all.seconds,
    'CPU seconds': all.cpuSeconds,
    [`CPU seconds for ${CHANGED} changes`]: changed.cpuSeconds,
    'the same after a restart': restarted.cpuSeconds,
    'peak MB': peakMb,
    precision: (100 * right) / linked,
    recall: (100 * right) / (perSite - shift),
  }
}

async function measureSizes() {
  // As in the engine's thread.
  relaxHeapGrowth()
  const rows = []
  for (const size of SIZES) rows.push(await withScope((scope) => measureSize(scope, size)))
  printTable(rows)
}

await runParts({ peer: comparePeer, scale: measureSizes }, (part) => part())
