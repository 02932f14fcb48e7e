import type { OpenPage } from '../extract/open-page.ts'
import { shareOf } from './collections.ts'
import { findContent } from './content.ts'
import { findDetail } from './detail.ts'
import type { Finding, Site } from './finding.ts'
import { listOf, scoreOf } from './lists.ts'
import { findRegions, type Region, recordFinder } from './mdr.ts'
import { noiseOf } from './site-style-tree.ts'
import { findTables, type TableFinding } from './tables.ts'
import { outlineOf, type Part } from './tree/outline.ts'

const MOST_LISTS = 3
/** Below these, a list or a page's details are no more than a menu or a footer. */
const LEAST_SCORE = 0.1
const LEAST_RELATIVE_SCORE = 0.4

function isInFurniture({ records }: Region, { noise }: Site): boolean {
  return records.every(({ head, runs }) => runs < 3 && !noise.isInBody(head))
}

/** A table's header names its rows better than alignment can, so it stands in for the list of those rows. */
function listsAndTables(site: Site, regions: Region[]): Finding[] {
  const tables = findTables(site)
  const lists = regions.flatMap((region) => {
    const table = tables.find(
      ({ rows }) => shareOf(region.records, ({ head }) => head.element && rows.has(head.element)) > 0.7,
    )
    if (!table) return isInFurniture(region, site) ? [] : listOf(region, site)
    const isRowByRow = shareOf(region.records, ({ head, letters }) => letters === head.letters) > 0.8
    if (table.hasHeader && isRowByRow) {
      table.score = Math.max(table.score, scoreOf(region))
      return []
    }
    table.score = Math.min(table.score, scoreOf(region) * 0.9)
    return listOf(region, site)
  })
  // Small tables inside a list's records only lay out those records' fields.
  const [main] = regions
  const ownerOf = main && recordFinder(main)
  const isInRecord = ({ part, rows }: TableFinding): boolean =>
    ownerOf?.(part) !== undefined && rows.size < (main?.records.length ?? 0) * 2
  for (const table of tables)
    if (isInRecord(table)) table.score = Math.min(table.score, scoreOf(main as Region) * 0.9)
  return [...tables, ...lists.slice(0, MOST_LISTS)]
}

/** What the pages show to readers, by all the methods together. */
export function findInMarkup(pages: OpenPage[]): Finding[] {
  const documents = pages.map(({ document }) => document)
  const outline = outlineOf(documents)
  const site: Site = { pages, documents, outline, noise: noiseOf(outline) }
  const regions = findRegions(outline, site.noise)
  const finders = regions.filter(({ records }) => records.length > 2 * pages.length).map(recordFinder)
  const isListed = (part: Part): boolean => finders.some((ownerOf) => ownerOf(part))

  const collections = listsAndTables(site, regions)
  const content = findContent(site)
  // Text that lies in a list's records is theirs, unless the "records" are only its paragraphs.
  const [main] = regions
  const isRich =
    main &&
    main.records.length > 2 * pages.length &&
    shareOf(main.records, ({ runs, links }) => runs + links > 1) > 0.7
  if (
    content &&
    isRich &&
    scoreOf(main) > content.score * 0.7 &&
    shareOf(content.paragraphs, recordFinder(main)) > 0.5
  )
    content.score = Math.min(content.score, scoreOf(main) * 0.3)

  const findings = [...collections, findDetail(site, isListed) ?? [], content ?? []].flat()
  const best = Math.max(0, ...findings.map(({ score }) => score))
  const isOffered = ({ kind, score }: Finding): boolean =>
    kind === 'table' ||
    (kind === 'content' && pages.length > 1) ||
    score >= Math.max(LEAST_SCORE, best * LEAST_RELATIVE_SCORE)
  return findings.filter(isOffered)
}
