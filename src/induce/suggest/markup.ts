import type { OpenPage } from '../../extract/open-page.ts'
import { fractionWhere } from '../arrays.ts'
import { simplifyTree, type TreeNode } from '../dom/simplified-tree.ts'
import { findRegions, type Region } from '../records/mdr.ts'
import { recordFinder } from '../records/regions/segments.ts'
import type { DataRecord } from '../records/regions/select-records.ts'
import { MOST, NEARLY_ALL, OFFER } from '../weights.ts'
import { type Content, findContent } from './content/content.ts'
import { buildNoiseModel } from './content/site-style-tree.ts'
import { findDetail } from './detail/detail.ts'
import { selectOwnLists } from './detail/own-lists.ts'
import type { Finding, ListFinding, SitePages } from './finding.ts'
import { createListFinding, regionScore } from './lists.ts'
import { findTables, type TableFinding } from './tables/tables.ts'

const MAX_LISTS = 3

function isInBoilerplate({ records }: Region, { noise }: SitePages): boolean {
  return records.every(({ head, runs }) => runs < 3 && !noise.isInBody(head))
}

/** A table's header names its rows better than alignment can, so it stands in for the list of those rows. */
function findListsAndTables(site: SitePages, regions: Region[]): ListFinding[] {
  const tables = findTables(site)
  const lists = regions.flatMap((region) => {
    const rowsIn = ({ nodes }: DataRecord, { rows }: TableFinding): number =>
      nodes.filter(({ element }) => element && rows.has(element)).length
    const table = tables.find(
      (each) => fractionWhere(region.records, (record) => rowsIn(record, each)) > OFFER.tableOverlap,
    )
    if (!table) return isInBoilerplate(region, site) ? [] : createListFinding(region, site)
    const isRowByRow =
      fractionWhere(region.records, (record) => rowsIn(record, table) <= 1) > OFFER.tableOverlap
    if (table.hasHeader && isRowByRow) {
      table.score = Math.max(table.score, regionScore(region))
      return []
    }
    table.score = Math.min(table.score, regionScore(region) * OFFER.layoutTable)
    return createListFinding(region, site)
  })
  // Small tables inside a list's records only lay out those records' fields, and others may be their children.
  const [main] = regions
  const findOwner = main && recordFinder(main.records)
  const isInRecord = ({ part, rows }: TableFinding): boolean =>
    findOwner?.(part) !== undefined &&
    (main?.inner !== undefined || rows.size < (main?.records.length ?? 0) * 2)
  for (const table of tables)
    if (isInRecord(table))
      table.score = Math.min(table.score, regionScore(main as Region) * OFFER.layoutTable)
  return [...tables, ...lists.slice(0, MAX_LISTS)]
}

/** Prose that lies in a region is either its records' own, as reviews are, or an article that looks like a list. */
function resolveProseOverlap(content: Content, region: Region, pages: number): void {
  const findOwner = recordFinder(region.records)
  if (fractionWhere(content.paragraphs, findOwner) <= 0.5) return
  const holders = new Set(content.paragraphs.map(findOwner))
  const { records } = region
  const paragraphs = new Set(content.paragraphs)
  const isTitled = ({ links, runs, chars, linkChars }: DataRecord): boolean =>
    runs > 2 || (links > 0 && runs > 1 && linkChars < chars)
  const isLoose = ({ nodes }: DataRecord): boolean =>
    nodes.some((part) => paragraphs.has(part) && part.shape.tag === 'p' && part.runs === 1)
  const areAlike = fractionWhere(records, ({ similarity }) => similarity > OFFER.alikeProseRecords) > MOST
  const areLinked = fractionWhere(records, ({ links }) => links > 0) > NEARLY_ALL
  if (fractionWhere(records, isLoose) > 0.5 && !areLinked)
    region.score = Math.min(region.score, (content.score * OFFER.listInArticle) ** 2)
  else if (
    holders.size > Math.max(2 * pages, records.length / 2) &&
    areAlike &&
    fractionWhere(records, isTitled) > MOST
  ) {
    region.score = Math.max(region.score, content.score ** 2)
    content.score *= OFFER.articleInList
  }
}

/** What the pages show to readers, by all the methods together. */
export function findInMarkup(pages: OpenPage[]): Finding[] {
  const documents = pages.map(({ document }) => document)
  const tree = simplifyTree(documents)
  const site: SitePages = { pages, documents, tree, noise: buildNoiseModel(tree) }
  const regions = findRegions(tree, site.noise)
  const finders = regions
    .filter(
      ({ records }) =>
        records.length >
        (records.some(({ links }) => links > 0) ? OFFER.maxLinkedDetails : OFFER.maxPlainDetails) *
          pages.length,
    )
    .map(({ records }) => recordFinder(records))
  const isListed = (part: TreeNode): boolean => finders.some((findOwner) => findOwner(part))

  const content = findContent(site)
  const [main] = regions
  if (content && main) resolveProseOverlap(content, main, pages.length)
  const collections = findListsAndTables(
    site,
    regions.toSorted((a, b) => b.score - a.score),
  )

  const findings = [
    ...collections,
    findDetail(site, isListed, selectOwnLists(collections, site)) ?? [],
    content ?? [],
  ].flat()
  const best = Math.max(0, ...findings.map(({ score }) => score))
  const isOffered = ({ kind, score }: Finding): boolean =>
    kind === 'table' ||
    (kind === 'content' && pages.length > 1) ||
    score >= Math.max(OFFER.minScore, best * OFFER.minRelativeScore)
  return findings.filter(isOffered)
}
