import { load } from 'cheerio'
import { sumBy } from 'es-toolkit'
import { GleaneryError } from '../../src/errors.ts'
import { compileTemplate } from '../../src/extract/compile.ts'
import { learn } from '../../src/induce/examples/learn.ts'
import type { Example } from '../../src/induce/examples/types.ts'
import { loadSearchSites } from './learn-searches.ts'
import {
  examplesFor,
  HELD_OUT_SITES,
  type LabelledSite,
  loadSites,
  normalizeLabel,
  withoutTypes,
} from './learn-sites.ts'
import { cpuTime, f1, isHeldOut, mean, type ReportRow } from './score.ts'

interface Counts {
  right: number
  found: number
  wanted: number
}

const TIMED_RUNS = 5

/** Examples that `learn` refuses give no extractor, and so score nothing. */
function learnExtractor(examples: Example[]) {
  try {
    return compileTemplate(withoutTypes(learn({ examples }).template))
  } catch (error) {
    if (!(error instanceof GleaneryError)) throw error
  }
}

/** For each field that the examples label, how the template does on the site's other pages, or on its only one. */
function countFields(site: LabelledSite, examples: Example[]): Counts[] {
  const extractor = learnExtractor(examples)
  const unseen = site.pages.filter(({ page }) => !examples.some((example) => example.page === page))
  const read = (unseen.length > 0 ? unseen : site.pages).map(({ page, records }) => ({
    records,
    rows: extractor?.read(page).records ?? [],
  }))
  const given = examples.flatMap(({ records = [] }) => records.flatMap(Object.entries))
  const fields = new Set(given.filter(([, value]) => value !== null).map(([name]) => name))
  return [...fields].map((field) => {
    const counts = { right: 0, found: 0, wanted: 0 }
    for (const { records, rows } of read) {
      const open = records
        .map((record) => (record[field] ?? []).map(normalizeLabel))
        .filter(({ length }) => length > 0)
      const values = rows.flatMap(({ values: row }) => (row[field] == null ? [] : normalizeLabel(row[field])))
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

const microF1 = (all: Counts[]): number =>
  f1(
    sumBy(all, ({ right }) => right),
    sumBy(all, ({ found }) => found),
    sumBy(all, ({ wanted }) => wanted),
  )

function measureSplits(
  sites: LabelledSite[],
  measure: (some: LabelledSite[]) => number,
  isAside = (name: string): boolean => HELD_OUT_SITES.has(name),
): Pick<ReportRow, 'score' | 'heldOut'> {
  const [score, heldOut] = [false, true].map((side) =>
    measure(sites.filter(({ name }) => isAside(name) === side)),
  )
  return { score, heldOut }
}

function parsesToLearn(sites: LabelledSite[]): number {
  const all = sites.map((site) => examplesFor(site, 3))
  const parsing = cpuTime(() => all.flat().map(({ page }) => load(page.text)), TIMED_RUNS)
  return cpuTime(() => all.map((examples) => learn({ examples })), TIMED_RUNS) / parsing
}

const detailSites = (): LabelledSite[] => ['swde', 'exalg'].flatMap(loadSites)

export function scoreLearn(): ReportRow[] {
  const [details, lists] = [detailSites(), loadSites('wien')]
  const byField = (pages: number) => (sites: LabelledSite[]) =>
    100 *
    mean(
      sites.flatMap((site) => countFields(site, examplesFor(site, pages))).map((counts) => microF1([counts])),
    )
  const bySite = (sites: LabelledSite[]): number =>
    100 * mean(sites.map((site) => microF1(countFields(site, examplesFor(site, 1)))))
  return [
    {
      work: 'Learn: swde and exalg, three pages',
      ...measureSplits(details, byField(3)),
      target: 96,
      peer: 'AutoScraper 80.7, scrapely 61.2',
    },
    { work: 'Learn: swde and exalg, one page', ...measureSplits(details, byField(1)), target: 90 },
    { work: 'Learn: wien, two records', ...measureSplits(lists, bySite), target: 95 },
    { work: 'Learn: search-results, two titles', ...measureSplits(loadSearchSites(), bySite, isHeldOut) },
  ]
}

function timeRow(sets: string, sites: LabelledSite[]): ReportRow {
  return {
    work: `Learn: time for ${sets}`,
    ...measureSplits(sites, parsesToLearn),
    target: 50,
    below: true,
    isTiming: true,
    note: 'in parses by cheerio',
  }
}

export function run(): ReportRow[] {
  return [...scoreLearn(), timeRow('swde and exalg', detailSites()), timeRow('wien', loadSites('wien'))]
}
