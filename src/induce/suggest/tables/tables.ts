import type { Element } from 'domhandler'
import { differenceBy, sumBy } from 'es-toolkit'
import { siblingElement } from '../../../document/nodes.ts'
import { visibleText } from '../../../document/text.ts'
import type { OpenPage } from '../../../extract/open-page.ts'
import type { Scope } from '../../../extract/records/scope.ts'
import { findColumns } from '../../../extract/table/columns.ts'
import { fractionWhere, sampleEvenly } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { cellText, type DataGrid } from '../../records/data-grid.ts'
import { identifyingHeaders } from '../../records/header-row.ts'
import { type DataTable, joinTables, type TableSet } from '../../records/join-tables.ts'
import type { Layout } from '../../records/regions/layout.ts'
import { writeKindSelector, writeSetSelector } from '../../selectors/write.ts'
import { NEARLY_ALL, TABLE_SCORE } from '../../weights.ts'
import type { DraftColumn } from '../columns/column.ts'
import { findHeadingColumns } from '../columns/headings.ts'
import type { ListFinding, SitePages } from '../finding.ts'
import { findTableColumns } from './table-columns.ts'
import { planAroundTitleRows } from './title-rows.ts'

export interface TableFinding extends ListFinding {
  rows: Set<Element>
  part: TreeNode
}

const SAMPLE_SIZE = 20
const PAGE_TITLE: DraftColumn = { rule: { css: 'h1', scope: 'page' }, name: 'title' }

/** Tables that hold most of their text themselves, rather than in further tables. */
function innermostTables({ tree }: SitePages): TreeNode[] {
  const tables = [...tree.byElement.values()].filter(({ shape, chars }) => shape.tag === 'table' && chars > 0)
  const nested = new Map<TreeNode | undefined, number>()
  for (const table of tables) {
    let outer = table.parent
    while (outer && outer.shape.tag !== 'table') outer = outer.parent
    // A table of one or two texts only styles a cell.
    if (table.runs > 2 && !table.hidden) nested.set(outer, (nested.get(outer) ?? 0) + table.chars)
  }
  return tables.filter(
    (table) => (nested.get(table) ?? 0) < table.chars / 2 && table.element?.attribs.role !== 'presentation',
  )
}

function writeLayout({ tables, grid }: TableSet, others: DataTable[], { documents }: SitePages): Layout {
  const { headers, sideways } = grid
  const elements = tables.map(({ element }) => element)
  const isShared = (names: string[]): boolean =>
    others.some((other) => names.every((name) => findColumns(other.grid.columns, name).length > 0))

  const distinctive = [identifyingHeaders(headers), headers].find(
    (names) => names.length > 0 && !isShared(names),
  )
  const css = distinctive ? writeKindSelector(elements, []) : writeSetSelector(elements, documents)
  return {
    table: {
      headers: distinctive ?? headers,
      ...(css !== 'table' && { css }),
      ...(sideways && { sideways }),
    },
  }
}

function rowScopes({ part, grid: { rows, columns, sideways } }: DataTable, { pages }: SitePages): Scope[] {
  const open = pages[part.page] as OpenPage
  return rows.map(({ element, cells }) => ({
    open,
    node: sideways ? undefined : element,
    anchor: element,
    row: { cells, columns },
  }))
}

function findTitle({ element }: DataTable): string | undefined {
  const caption = element.children.find((child) => 'name' in child && child.name === 'caption')
  const before = siblingElement(element, 'prev')
  const title = caption ?? (before && /^h\d$/.test(before.name) ? before : undefined)
  return title && visibleText(title)
}

/** Headers over only a small part of a table's text, such as the prices of some adverts, say little for it. */
function isMostlyNamed({ columns, rows }: DataGrid): boolean {
  const sample = sampleEvenly(rows, SAMPLE_SIZE)
  const measure = (isNamed: boolean): number =>
    sumBy(sample, ({ cells }) =>
      sumBy([...columns.entries()], ([x, { header }]) =>
        !!header === isNamed ? cellText(cells[x]).length : 0,
      ),
    )
  return measure(false) <= measure(true) * TABLE_SCORE.maxUnnamedRatio
}

function toFinding(set: TableSet, all: DataTable[], site: SitePages): TableFinding {
  const { tables } = set
  const [first] = tables as [DataTable]
  const { headers, sideways } = first.grid
  const { rows } = set.grid
  const share = sumBy(tables, ({ part }) => part.chars * site.noise.weightOf(part)) / site.noise.chars
  const length = sideways ? first.grid.columns.length : rows.length / site.pages.length
  const isMenu =
    headers.length === 0 &&
    fractionWhere(tables, ({ part }) => part.linkChars > part.chars * NEARLY_ALL) > 0.5
  const certainty = isMenu
    ? TABLE_SCORE.menu
    : sideways
      ? TABLE_SCORE.sideways
      : headers.length > 0
        ? length > 2 && isMostlyNamed(set.grid)
          ? TABLE_SCORE.headed
          : 1
        : TABLE_SCORE.unheaded
  const isPlainlyData = !sideways && headers.length > 2 && length > 2 && site.noise.weightOf(first.part) > 0.5
  const records = (sideways ? [] : rows)
    .flatMap(({ element }) => site.tree.byElement.get(element) ?? [])
    .map((head) => ({ head, nodes: [head] }))
  return {
    kind: 'table',
    records,
    score: Math.sqrt(
      Math.min(1, share * certainty + (isPlainlyData ? TABLE_SCORE.plainlyData : 0)) *
        (length / (length + TABLE_SCORE.halfAtRows)),
    ),
    rows: new Set(sideways ? [] : rows.map(({ element }) => element)),
    hasHeader: headers.length > 0,
    part: first.part,
    plan() {
      const onePerPage = sideways && rows.length <= site.pages.length
      // Section headings matter where similar tables are joined; a date, over a page's main table.
      const isMinor = tables.length === site.pages.length && share < TABLE_SCORE.minMainShare
      const titled = planAroundTitleRows(set.grid, site)
      if (titled) return titled
      const headings = findHeadingColumns(isMinor ? [] : records, site)
      return {
        layout: writeLayout(
          set,
          differenceBy(all, tables, ({ element }) => element),
          site,
        ),
        scopes: tables.flatMap((table) => rowScopes(table, site)),
        columns: [
          ...(onePerPage && site.tree.roots[0]?.hasTitle ? [PAGE_TITLE] : []),
          ...findTableColumns(set.grid),
          ...headings,
        ],
        noun: tables.length === site.pages.length ? findTitle(first) : undefined,
        onePerPage,
      }
    },
  }
}

/** The data tables of the first page. Those that are parts of one list are read as one. */
export function findTables(site: SitePages): TableFinding[] {
  const sets = joinTables(innermostTables(site))
  const all = sets.flatMap(({ tables }) => tables)
  return sets.filter(({ tables: [first] }) => first?.part.page === 0).map((set) => toFinding(set, all, site))
}
