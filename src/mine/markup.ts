import type { OpenPage } from '../extract/open-page.ts'
import { shareOf } from './collections.ts'
import { findContent } from './content.ts'
import { findDetail } from './detail.ts'
import type { Finding, Site } from './finding.ts'
import { listOf, scoreOf } from './lists.ts'
import { findRegions, type Region, recordFinder } from './mdr.ts'
import { noiseOf } from './site-style-tree.ts'
import { findTables } from './tables.ts'
import { outlineOf, type Part } from './tree/outline.ts'

const MOST_LISTS = 3

/** A table's header names its rows better than alignment can, so it stands in for the list of those rows. */
function listsAndTables(site: Site, regions: Region[]): Finding[] {
  const tables = findTables(site)
  const lists = regions.flatMap((region) => {
    const table = tables.find(
      ({ rows }) => shareOf(region.records, ({ head }) => head.element && rows.has(head.element)) > 0.7,
    )
    if (!table) return listOf(region, site)
    const isRowByRow = shareOf(region.records, ({ head, letters }) => letters === head.letters) > 0.8
    if (table.hasHeader && isRowByRow) {
      table.score = Math.max(table.score, scoreOf(region))
      return []
    }
    table.score = Math.min(table.score, scoreOf(region) * 0.9)
    return listOf(region, site)
  })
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

  const content = findContent(site)
  // Text that lies in a list's records is theirs, unless the "records" are only its paragraphs.
  const [main] = regions
  if (content && main && shareOf(main.records, ({ runs, links }) => runs + links > 1) > 0.7) {
    const ownerOf = recordFinder(main)
    if (shareOf(content.paragraphs, ownerOf) > 0.5)
      content.score = Math.min(content.score, scoreOf(main) * 0.8)
  }
  return [...listsAndTables(site, regions), findDetail(site, isListed) ?? [], content ?? []].flat()
}
