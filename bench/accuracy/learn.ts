import { parse } from 'parse5'
import { compileTemplate } from '../../src/extract/compile.ts'
import { learn } from '../../src/learn/learn.ts'
import type { Example } from '../../src/learn/types.ts'
import { sumBy } from '../../src/mine/collections.ts'
import { examplesFor, KEPT_ASIDE, normal, type Site, sitesOf, withoutTypes } from './learn-sites.ts'
import { cpuTime, f1, mean, type Row } from './score.ts'

interface Counts {
  right: number
  found: number
  wanted: number
}

const TIMED_RUNS = 5

/** For each field that the examples label, how the template does on the site's other pages. */
function countsOf(site: Site, examples: Example[]): Counts[] {
  const extractor = compileTemplate(withoutTypes(learn({ examples }).template))
  const unseen = site.pages.filter(({ page }) => !examples.some((example) => example.page === page))
  const read = unseen.map(({ page, records }) => ({ records, rows: extractor.read(page).records }))
  const given = examples.flatMap(({ records = [] }) => records.flatMap(Object.entries))
  const fields = new Set(given.filter(([, value]) => value !== null).map(([name]) => name))
  return [...fields].map((field) => {
    const counts = { right: 0, found: 0, wanted: 0 }
    for (const { records, rows } of read) {
      const open = records
        .map((record) => (record[field] ?? []).map(normal))
        .filter(({ length }) => length > 0)
      const values = rows.flatMap(({ values: row }) => (row[field] == null ? [] : normal(row[field])))
      counts.wanted += open.length
      counts.found += values.length
      for (const value of values) {
        const at = open.findIndex((accepted) => accepted.includes(value))
        if (at >= 0) counts.right += open.splice(at, 1).length
      }
    }
    return counts
  })
}

const f1Of = (all: Counts[]): number =>
  f1(
    sumBy(all, ({ right }) => right),
    sumBy(all, ({ found }) => found),
    sumBy(all, ({ wanted }) => wanted),
  )

function bothOf(sites: Site[], measure: (some: Site[]) => number): Pick<Row, 'score' | 'heldOut'> {
  const [score, heldOut] = [false, true].map((side) =>
    measure(sites.filter(({ name }) => KEPT_ASIDE.has(name) === side)),
  )
  return { score, heldOut }
}

function parsesToLearn(sites: Site[]): number {
  const all = sites.map((site) => examplesFor(site, 3))
  const parsing = cpuTime(() => all.flat().map(({ page }) => parse(page.text)), TIMED_RUNS)
  return cpuTime(() => all.map((examples) => learn({ examples })), TIMED_RUNS) / parsing
}

const detailSites = (): Site[] => ['swde', 'exalg'].flatMap(sitesOf)

export function scoreLearn(): Row[] {
  const [details, lists] = [detailSites(), sitesOf('wien')]
  const byField = (pages: number) => (sites: Site[]) =>
    100 *
    mean(sites.flatMap((site) => countsOf(site, examplesFor(site, pages))).map((counts) => f1Of([counts])))
  const bySite = (sites: Site[]): number =>
    100 * mean(sites.map((site) => f1Of(countsOf(site, examplesFor(site, 1)))))
  return [
    {
      work: 'Learn: swde and exalg, three pages',
      ...bothOf(details, byField(3)),
      target: 96,
      peer: 'AutoScraper 80.7, scrapely 61.2',
    },
    { work: 'Learn: swde and exalg, one page', ...bothOf(details, byField(1)), target: 90 },
    { work: 'Learn: wien, two records', ...bothOf(lists, bySite), target: 95 },
  ]
}

function timeRow(sets: string, sites: Site[]): Row {
  return {
    work: `Learn: time for ${sets}`,
    ...bothOf(sites, parsesToLearn),
    target: 50,
    below: true,
    isTiming: true,
    note: 'in parses by parse5',
  }
}

export function run(): Row[] {
  return [...scoreLearn(), timeRow('swde and exalg', detailSites()), timeRow('wien', sitesOf('wien'))]
}
