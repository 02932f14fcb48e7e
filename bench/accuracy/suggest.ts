import { parseDocument } from '../../src/document/document.ts'
import { parseHtml } from '../../src/document/parse-html.ts'
import { compileTemplate } from '../../src/extract/compile.ts'
import type { Page } from '../../src/extract/types.ts'
import { groupBy, median, sumBy } from '../../src/mine/collections.ts'
import type { Candidate } from '../../src/mine/shapes.ts'
import { suggest } from '../../src/mine/suggest.ts'
import { truthOf } from '../../test/support/corpus.ts'
import { isHeldOut, type Row } from './score.ts'
import { columnMark, countMark, recordMark } from './suggest-lists.ts'
import { type Labelled, type Mark, pageOf } from './suggest-pages.ts'
import { cellMark, labelsIn, missingValues, textMark } from './suggest-values.ts'

interface Result extends Mark {
  site: string
}

interface Tried {
  labels: Labelled & Record<string, never>
  page: Page
  candidates: Candidate[]
  /** CPU times, in microseconds. */
  times: { suggest: number; parse5: number; own: number }
}

const PARSES_TIMED = 3
const TEXT_EXAMPLES = 3

function cpuTimeOf(work: () => void): number {
  const start = process.cpuUsage()
  work()
  const { user, system } = process.cpuUsage(start)
  return user + system
}

function tryAll(set: string): Tried[] {
  return truthOf(set).pages.map((labels: Tried['labels']) => {
    const page = pageOf(set, labels)
    let candidates: Candidate[] = []
    const suggesting = cpuTimeOf(() => {
      candidates = suggest([page]).candidates
    })
    const timeOf = (parser: (text: string) => unknown): number =>
      cpuTimeOf(() => {
        for (let round = 0; round < PARSES_TIMED; round++) parser(page.text)
      }) / PARSES_TIMED
    return {
      labels,
      page,
      candidates,
      times: { suggest: suggesting, parse5: timeOf(parseHtml), own: timeOf(parseDocument) },
    }
  })
}

function rowOf(work: string, results: Result[], more: Partial<Row>): Row {
  const percent = (some: Result[]): number =>
    (100 * sumBy(some, ({ score, weight }) => score * weight)) / sumBy(some, ({ weight }) => weight)
  const aside = results.filter(({ site }) => isHeldOut(site))
  const score = percent(results.filter(({ site }) => !isHeldOut(site)))
  return { work, score, ...(aside.length > 0 && { heldOut: percent(aside) }), ...more }
}

function marked(tried: Tried[], mark: (tried: Tried, records: Candidate['records']) => Mark): Result[] {
  return tried.map((each) => ({ site: each.labels.site, ...mark(each, each.candidates[0]?.records ?? []) }))
}

/** Each site's text is learned from its first three pages, and read from the others. */
function textResults(): Result[] {
  const labelled = truthOf('boilerplate').pages.filter(({ blocks }) => blocks.length > 0)
  return [...groupBy<Labelled & { blocks: string[] }, string>(labelled, ({ site }) => site)].flatMap(
    ([site, all]) => {
      const { candidates } = suggest(
        all.slice(0, TEXT_EXAMPLES).map((labels) => pageOf('boilerplate', labels)),
      )
      const content = candidates.find(({ kind }) => kind === 'content')
      return all
        .slice(TEXT_EXAMPLES)
        .map((labels) => ({ site, ...textMark(content, labels.blocks, pageOf('boilerplate', labels)) }))
    },
  )
}

/** The template from each site's first page, on the site's other pages. */
function transferResults(tried: Tried[]): Result[] {
  return [...groupBy(tried, ({ labels }) => labels.site)].flatMap(([site, [first, ...others]]) => {
    const template = first.candidates[0]?.template
    const extractor = template && compileTemplate(template)
    return others.map(({ labels, page }) => ({
      site,
      ...countMark(extractor?.read(page).records ?? [], labels.count),
    }))
  })
}

function structuredMark({ labels, candidates, page }: Tried): Mark {
  const values = new Set(labelsIn([labels.jsonld, labels.microdata, labels.opengraph]))
  return { score: 1 - missingValues(candidates, [...values], page).length / values.size, weight: values.size }
}

function timeRow(unit: string, ratios: number[]): Row {
  const note = `${ratios.filter((ratio) => ratio >= 30).length} of ${ratios.length} pages take 30 or more`
  return {
    work: `suggest: median CPU time, in ${unit}`,
    score: median(ratios),
    target: 30,
    below: true,
    note,
  }
}

export function run(): Row[] {
  const [tables, rates, structured, searches, wien, courts, reviews] = [
    'tables',
    'rate-pages',
    'structured-data',
    'search-results',
    'wien',
    'court-lists',
    'review-lists',
  ].map(tryAll)
  const counts = marked([...wien, ...courts, ...reviews], ({ labels }, records) =>
    countMark(records, labels.count),
  )
  const columns = marked([...wien, ...courts], ({ labels, page, candidates }) =>
    columnMark(
      candidates[0],
      labels.records.map(({ values, name, docket, date }) => values ?? [name, docket, date]),
      page,
    ),
  )
  const cells = [...tables, ...rates].map(({ labels, candidates, page }) => ({
    // All the articles are of one site, so a third of the articles is kept aside.
    site: labels.tableIndex === undefined ? labels.site : labels.file,
    ...cellMark(candidates, labels.rows, page),
  }))
  const times = [searches, wien, courts, reviews, tables, rates].flat().map((each) => each.times)
  return [
    rowOf(
      'suggest: search-results, record F1',
      marked(searches, ({ labels }, records) => recordMark(records, labels.records)),
      { target: 90, peer: 'scrapinghub/mdr 64.9' },
    ),
    rowOf('suggest: wien, court-lists, review-lists, F1 of the count', counts, { target: 90 }),
    rowOf('suggest: wien, court-lists, values in the right column', columns, { target: 90 }),
    rowOf("suggest: wien, F1 of the count on the site's other pages", transferResults(wien), {}),
    rowOf('suggest: boilerplate, word F1', textResults(), { target: 95, peer: 'Readability 88.7' }),
    rowOf('suggest: tables, rate-pages, cells right', cells, { target: 98 }),
    rowOf('suggest: structured-data, values found', marked(structured, structuredMark), { target: 100 }),
    timeRow(
      'parses by parse5',
      times.map((time) => time.suggest / time.parse5),
    ),
    timeRow(
      "parses by Gleanery's own parser",
      times.map((time) => time.suggest / time.own),
    ),
  ]
}
