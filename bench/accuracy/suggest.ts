import { parseDocument } from '../../src/document/document.ts'
import { parseHtml } from '../../src/document/parse-html.ts'
import { compileTemplate } from '../../src/extract/compile.ts'
import type { Page } from '../../src/extract/types.ts'
import { groupBy, median, sumBy } from '../../src/mine/collections.ts'
import type { Candidate } from '../../src/mine/shapes.ts'
import { suggest } from '../../src/mine/suggest.ts'
import { truthOf } from '../../test/support/corpus.ts'
import { cpuTime, isHeldOut, type Row } from './score.ts'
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
}

const LIST_SETS = ['search-results', 'wien', 'court-lists', 'review-lists']
const TABLE_SETS = ['tables', 'rate-pages']
const PARSES_TIMED = 3
const TEXT_EXAMPLES = 3

function tryAll(set: string): Tried[] {
  return truthOf(set).pages.map((labels: Tried['labels']) => {
    const page = pageOf(set, labels)
    return { labels, page, candidates: suggest([page]).candidates }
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
    isTiming: true,
    note,
  }
}

export function scoreLists(): Row[] {
  const [searches, wien, courts, reviews] = LIST_SETS.map(tryAll)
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
  return [
    rowOf(
      'suggest: search-results, record F1',
      marked(searches, ({ labels }, records) => recordMark(records, labels.records)),
      { target: 90, peer: 'scrapinghub/mdr 64.9' },
    ),
    rowOf('suggest: wien, court-lists, review-lists, F1 of the count', counts, { target: 90 }),
    rowOf('suggest: wien, court-lists, values in the right column', columns, { target: 90 }),
    rowOf("suggest: wien, F1 of the count on the site's other pages", transferResults(wien), {}),
  ]
}

export function scoreContent(): Row[] {
  return [rowOf('suggest: boilerplate, word F1', textResults(), { target: 95, peer: 'Readability 88.7' })]
}

export function scoreValues(): Row[] {
  const cells = TABLE_SETS.flatMap(tryAll).map(({ labels, candidates, page }) => ({
    // All the articles are of one site, so a third of the articles is kept aside.
    site: labels.tableIndex === undefined ? labels.site : labels.file,
    ...cellMark(candidates, labels.rows, page),
  }))
  const structured = marked(tryAll('structured-data'), structuredMark)
  return [
    rowOf('suggest: tables, rate-pages, cells right', cells, { target: 98 }),
    rowOf('suggest: structured-data, values found', structured, { target: 100 }),
  ]
}

function timeRows(): Row[] {
  const ratios = [...TABLE_SETS, ...LIST_SETS].flatMap((set) =>
    truthOf(set).pages.map((labels: Labelled) => {
      const page = pageOf(set, labels)
      const time = cpuTime(() => suggest([page]))
      return [parseHtml, parseDocument].map((parse) => time / cpuTime(() => parse(page.text), PARSES_TIMED))
    }),
  )
  return ['parses by parse5', "parses by Gleanery's own parser"].map((unit, index) =>
    timeRow(
      unit,
      ratios.map((pair) => pair[index]),
    ),
  )
}

export function run(): Row[] {
  // Timed first, so that no page has been seen before.
  const times = timeRows()
  return [...scoreLists(), ...scoreContent(), ...scoreValues(), ...times]
}
