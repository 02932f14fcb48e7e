import { sumBy } from 'es-toolkit'
import { parseWithCheerio } from '../../src/document/cheerio/parse.ts'
import { parseDocument } from '../../src/document/document.ts'
import { compileTemplate } from '../../src/extract/compile.ts'
import type { Page } from '../../src/extract/types.ts'
import { groupBy, median } from '../../src/induce/arrays.ts'
import type { Candidate } from '../../src/induce/suggest/shapes.ts'
import { suggest } from '../../src/induce/suggest/suggest.ts'
import { truthOf } from '../../test/support/corpus.ts'
import { cpuTime, isHeldOut, type ReportRow } from './score.ts'
import { columnRecall, countF1, recordF1 } from './suggest-lists.ts'
import { loadPage, type PageLabels, type PageScore } from './suggest-pages.ts'
import { cellRecall, labelsIn, missingValues, wordF1 } from './suggest-values.ts'

interface SiteScore extends PageScore {
  site: string
}

interface SuggestedPage {
  labels: PageLabels & Record<string, never>
  page: Page
  candidates: Candidate[]
}

const LIST_SETS = ['search-results', 'wien', 'court-lists', 'review-lists']
const TABLE_SETS = ['tables', 'rate-pages']
const PARSES_TIMED = 3
const TEXT_EXAMPLES = 3

function suggestAll(set: string): SuggestedPage[] {
  return truthOf(set).pages.map((labels: SuggestedPage['labels']) => {
    const page = loadPage(set, labels)
    return { labels, page, candidates: suggest([page]).candidates }
  })
}

function summarize(work: string, results: SiteScore[], more: Partial<ReportRow>): ReportRow {
  const percent = (some: SiteScore[]): number =>
    (100 * sumBy(some, ({ score, weight }) => score * weight)) / sumBy(some, ({ weight }) => weight)
  const aside = results.filter(({ site }) => isHeldOut(site))
  const score = percent(results.filter(({ site }) => !isHeldOut(site)))
  return { work, score, ...(aside.length > 0 && { heldOut: percent(aside) }), ...more }
}

function scorePages(
  tried: SuggestedPage[],
  mark: (tried: SuggestedPage, records: Candidate['records']) => PageScore,
): SiteScore[] {
  return tried.map((each) => ({ site: each.labels.site, ...mark(each, each.candidates[0]?.records ?? []) }))
}

/** Each site's text is learned from its first three pages, and read from the others. */
function textResults(): SiteScore[] {
  const labelled = truthOf('boilerplate').pages.filter(({ blocks }) => blocks.length > 0)
  return [...groupBy<PageLabels & { blocks: string[] }, string>(labelled, ({ site }) => site)].flatMap(
    ([site, all]) => {
      const { candidates } = suggest(
        all.slice(0, TEXT_EXAMPLES).map((labels) => loadPage('boilerplate', labels)),
      )
      const content = candidates.find(({ kind }) => kind === 'content')
      return all
        .slice(TEXT_EXAMPLES)
        .map((labels) => ({ site, ...wordF1(content, labels.blocks, loadPage('boilerplate', labels)) }))
    },
  )
}

/** The template from each site's first page, on the site's other pages. */
function transferResults(tried: SuggestedPage[]): SiteScore[] {
  return [...groupBy(tried, ({ labels }) => labels.site)].flatMap(([site, [first, ...others]]) => {
    const template = first.candidates[0]?.template
    const extractor = template && compileTemplate(template)
    return others.map(({ labels, page }) => ({
      site,
      ...countF1(extractor?.read(page).records ?? [], labels.count),
    }))
  })
}

function structuredRecall({ labels, candidates, page }: SuggestedPage): PageScore {
  const values = new Set(labelsIn([labels.jsonld, labels.microdata, labels.opengraph]))
  return { score: 1 - missingValues(candidates, [...values], page).length / values.size, weight: values.size }
}

function timeRow(unit: string, ratios: number[]): ReportRow {
  const note = `${ratios.filter((ratio) => ratio >= 30).length} of ${ratios.length} pages take 30 or more`
  return {
    work: `suggest: median CPU time, in ${unit}`,
    score: median(ratios),
    target: 30,
    below: true,
    isTiming: true,
    note,
  }
}

export function scoreLists(): ReportRow[] {
  const [searches, wien, courts, reviews] = LIST_SETS.map(suggestAll)
  const counts = scorePages([...wien, ...courts, ...reviews], ({ labels }, records) =>
    countF1(records, labels.count),
  )
  const columns = scorePages([...wien, ...courts], ({ labels, page, candidates }) =>
    columnRecall(
      candidates[0],
      (labels.records as Record<string, never>[]).map(
        ({ values, name, docket, date }) => values ?? [name, docket, date],
      ),
      page,
    ),
  )
  return [
    summarize(
      'suggest: search-results, record F1',
      scorePages(searches, ({ labels }, records) => recordF1(records, labels.records)),
      { target: 90, peer: 'scrapinghub/mdr 64.9' },
    ),
    summarize('suggest: wien, court-lists, review-lists, F1 of the count', counts, { target: 90 }),
    summarize('suggest: wien, court-lists, values in the right column', columns, { target: 90 }),
    summarize("suggest: wien, F1 of the count on the site's other pages", transferResults(wien), {}),
  ]
}

export function scoreContent(): ReportRow[] {
  return [summarize('suggest: boilerplate, word F1', textResults(), { target: 95, peer: 'Readability 88.7' })]
}

export function scoreValues(): ReportRow[] {
  const cells = TABLE_SETS.flatMap(suggestAll).map(({ labels, candidates, page }) => ({
    // All the articles are of one site, so a third of the articles is kept aside.
    site: labels.tableIndex === undefined ? labels.site : labels.file,
    ...cellRecall(candidates, labels.rows, page),
  }))
  const structured = scorePages(suggestAll('structured-data'), structuredRecall)
  return [
    summarize('suggest: tables, rate-pages, cells right', cells, { target: 98 }),
    summarize('suggest: structured-data, values found', structured, { target: 100 }),
  ]
}

function timeRows(): ReportRow[] {
  const ratios = [...TABLE_SETS, ...LIST_SETS].flatMap((set) =>
    truthOf(set).pages.map((labels: PageLabels) => {
      const page = loadPage(set, labels)
      const time = cpuTime(() => suggest([page]))
      return [parseWithCheerio, parseDocument].map(
        (parse) => time / cpuTime(() => parse(page.text), PARSES_TIMED),
      )
    }),
  )
  return ['parses by cheerio', "parses by Gleanery's own parser"].map((unit, index) =>
    timeRow(
      unit,
      ratios.map((pair) => pair[index]),
    ),
  )
}

export function run(): ReportRow[] {
  // Timed first, so that no page has been seen before.
  const times = timeRows()
  return [...scoreLists(), ...scoreContent(), ...scoreValues(), ...times]
}
