import type { Element } from 'domhandler'
import { uniq } from 'es-toolkit'
import { closest } from '../../document/nodes.ts'
import { compileRecordFinder } from '../../extract/records/find.ts'
import { getScopeNode, type Scope } from '../../extract/records/scope.ts'
import { median, sampleEvenly } from '../arrays.ts'
import { elementsAbove } from '../dom/ancestors.ts'
import { simplifyTree } from '../dom/simplified-tree.ts'
import { nameFromMarkup } from '../labels/markup-names.ts'
import { pluralize } from '../labels/names.ts'
import { tableLayout } from '../records/by-example/table-layouts.ts'
import { splitHeader } from '../records/header-row.ts'
import type { Region } from '../records/mdr.ts'
import { findInnerList } from '../records/regions/inner-lists.ts'
import { writeLayout } from '../records/regions/layout.ts'
import { createSegment, type Segment } from '../records/regions/segments.ts'
import { MOST } from '../weights.ts'
import { findHeadingColumns } from './columns/headings.ts'
import { findRecordColumns } from './columns/record-columns.ts'
import { joinSalePrices } from './columns/sale-prices.ts'
import { findScopes, type GroupDraft, type ListFinding, type SitePages } from './finding.ts'
import { findTableColumns } from './tables/table-columns.ts'

/** More records than this show no new fields. */
const MAX_ALIGNED_RECORDS = 40
const MIN_ALIGNED_RECORDS = 8
const MAX_ALIGNED_NODES = 1200

export function regionScore({ score }: Pick<Region, 'score'>): number {
  return Math.sqrt(score)
}

function sampleToAlign(scopes: Scope[], records: Segment[]): Scope[] {
  const count = Math.ceil(MAX_ALIGNED_NODES / median(records.map(({ shape }) => shape.size)))
  return sampleEvenly(scopes, Math.max(MIN_ALIGNED_RECORDS, Math.min(MAX_ALIGNED_RECORDS, count)))
}

/** A plural for the records, from the first of these elements that the markup names. */
function findNoun(elements: (Element | undefined)[]): string | undefined {
  const name = elements.map((element) => element && nameFromMarkup(element)).find(Boolean)
  return name && pluralize(name)
}

/** The list inside some records, and the elements that it takes from them. It is found anew, as they may be copies. */
function planInnerList(parents: Scope[]): { draft: GroupDraft; taken: Element[] } | undefined {
  const nodes = parents.map(getScopeNode)
  const { roots, shapes } = simplifyTree(nodes)
  const inner = findInnerList(
    roots.map((root) => createSegment(root, [root], shapes)),
    shapes,
  )
  if (!inner) return undefined
  const { body, headers } = splitHeader({ ...inner, stack: undefined, score: 0 })
  const heads = body.records.map(({ head }) => head.element as Element)
  const [layout = writeLayout(body, nodes)] = tableLayout(heads[0] as Element, heads)
  const find = compileRecordFinder(layout)
  const scopes = parents.flatMap((parent) => find(parent))
  if (scopes.length < heads.length * MOST) return undefined
  const rows = scopes.flatMap(({ row, anchor }) =>
    row && anchor ? { element: anchor, cells: row.cells } : [],
  )
  const columns = layout.table
    ? findTableColumns({
        columns: scopes[0]?.row?.columns ?? [],
        rows,
        headers: layout.table.headers,
        sideways: false,
      })
    : findRecordColumns(sampleToAlign(scopes, body.records), headers)
  const around = elementsAbove(heads[0] as Element, nodes[body.records[0]?.head.page ?? 0])
  const taken = layout.table
    ? heads.flatMap((head) => closest(head, ({ name }) => name === 'table') ?? [])
    : inner.segments.flatMap((segment) => segment.nodes).flatMap(({ element }) => element ?? [])
  return { draft: { layout, columns, noun: findNoun(around.slice(0, 3)) }, taken: uniq(taken) }
}

/** A region's records, found by MDR, with the columns that DEPTA aligns. */
export function createListFinding(region: Region, site: SitePages): ListFinding {
  const { body, headers } = splitHeader(region)
  return {
    kind: 'list',
    score: regionScore(region),
    records: body.records,
    hasHeader: headers.length > 0,
    plan() {
      const layout = writeLayout(body, site.documents)
      const scopes = findScopes(layout, site.pages).flat()
      // No selector could tell these records from other things.
      if (scopes.length < body.records.length * MOST) return { layout, columns: [] }
      const sample = sampleToAlign(scopes, body.records)
      const inner = region.inner && planInnerList(sample)
      return {
        layout,
        scopes,
        columns: [
          ...joinSalePrices(findRecordColumns(sample, headers, inner?.taken), sample),
          ...findHeadingColumns(body.records, site),
        ],
        noun: findNoun([scopes[0]?.anchor]),
        children: inner ? [inner.draft] : [],
      }
    },
  }
}
