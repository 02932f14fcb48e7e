import { type Element, isTag, type ParentNode } from 'domhandler'
import { uniq } from 'es-toolkit'
import { closest } from '../../../document/nodes.ts'
import { visibleText } from '../../../document/text.ts'
import { buildGrid } from '../../../extract/table/grid.ts'
import { layOutRows } from '../../../extract/table/layout.ts'
import { fractionWhere } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { writeSetSelector } from '../../selectors/write.ts'
import type { Occurrence } from '../../values/occurrences.ts'
import { REGION } from '../../weights.ts'
import { findTitleRows } from '../data-grid.ts'
import { identifyingHeaders } from '../header-row.ts'
import { joinTables } from '../join-tables.ts'
import type { Layout } from '../regions/layout.ts'
import type { Segment } from '../regions/segments.ts'

/** The table as a `table` group, if it has a header and its rows are the records. */
export function tableLayout(head: Element, records: Element[]): Layout[] {
  const table = head.name === 'tr' && closest(head, ({ name }) => name === 'table')
  if (!table) return []
  const chosen = new Set(records)
  const rows = layOutRows(table)
  const above = rows[rows.findIndex(({ element }) => chosen.has(element)) - 1]
  const marked = buildGrid(table)?.columns.map(({ header }) => header) ?? []
  const headers = identifyingHeaders(
    marked.some(Boolean) ? marked : (above?.cells ?? []).map((cell) => (cell ? visibleText(cell) : '')),
  )
  const grid = headers.length < 2 ? undefined : buildGrid(table, headers)
  if (!grid || findTitleRows(grid).some(({ element }) => !chosen.has(element))) return []
  const width = (row: Element): number => row.children.filter(isTag).length
  const isRecord = ({ element, cells }: { element: Element; cells: (Element | undefined)[] }): boolean =>
    chosen.has(element) ||
    width(element) === width(head) ||
    cells.some((cell) => cell && cell.parent !== element)
  const fits = fractionWhere(grid.rows, isRecord) >= REGION.minTableRowShare
  return fits ? [{ table: { headers } }] : []
}

/** The rows of a table that are only the titles of its sections. */
export function findTitleElements(head: Element): Set<Element | undefined> {
  const table = head.name === 'tr' && closest(head, ({ name }) => name === 'table')
  const grid = table ? buildGrid(table) : undefined
  return new Set(grid ? findTitleRows(grid).map(({ element }) => element) : [])
}

/** One `table` group for all the parts of a list, if these rows' tables are such and their headers differ. */
export function joinedTablesLayout(
  example: Segment,
  records: Segment[],
  roots: ParentNode[],
): Layout | undefined {
  const getTable = ({ head }: Segment): TreeNode[] =>
    head.shape.tag === 'tr' && head.parent?.parent ? [head.parent.parent] : []
  const parts = uniq(records.flatMap(getTable))
  const set =
    parts.length > 1 &&
    joinTables(parts).find(({ tables }) => tables.some(({ part }) => part === getTable(example)[0]))
  if (
    !set ||
    set.grid.sideways ||
    set.tables.every(({ grid }) => grid.headers.length === set.grid.headers.length)
  )
    return undefined
  const headers = identifyingHeaders(set.grid.headers)
  const css = writeSetSelector(
    set.tables.map(({ element }) => element),
    roots,
  )
  return { table: { headers, ...(headers.length === 0 && { css }) } }
}

/** A table whose records are its columns, if a field has the first two examples' values in one row. */
export function sidewaysTableLayout([first = [], second = []]: Occurrence[][][]): Layout[] {
  const findCells = (occurrences: Occurrence[] = []): Element[] =>
    occurrences.flatMap(({ node }) => closest(node, ({ name }) => name === 'td' || name === 'th') ?? [])
  const [cell] = first.flatMap((field, at) => {
    const others = findCells(second[at])
    return findCells(field).filter((own) =>
      others.some((other) => other !== own && other.parent === own.parent),
    )
  })
  const table = cell && closest(cell, ({ name }) => name === 'table')
  const headers = table
    ? identifyingHeaders(layOutRows(table).map(({ cells }) => (cells[0] ? visibleText(cells[0]) : '')))
    : []
  return headers.length > 1 ? [{ table: { headers, sideways: true } }] : []
}
