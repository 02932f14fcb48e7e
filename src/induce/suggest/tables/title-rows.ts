// A `table` group skips a title only if it spans the columns. One in the first cell of an empty row needs a selector.
import { isTag } from 'domhandler'
import { difference } from 'es-toolkit'
import type { GridRow } from '../../../extract/table/layout.ts'
import { type DataGrid, findTitleRows } from '../../records/data-grid.ts'
import { writeEach } from '../../records/regions/each.ts'
import type { DraftColumn } from '../columns/column.ts'
import { findHeadingColumns } from '../columns/headings.ts'
import { findScopes, type GroupDraft, type SitePages } from '../finding.ts'
import { findTableColumns } from './table-columns.ts'

const HAS_LATER_CELL = ':has(> td:not(:first-child, :empty))'

const hasOwnCells = ({ element, cells }: GridRow): boolean =>
  element.children.filter(isTag).every((cell, x) => cell === cells[x])

function readByPosition({ rule: { column, css, ...rule }, ...named }: DraftColumn): DraftColumn {
  const cell = `> :nth-child(${Number(column) + 1})`
  return { ...named, rule: { css: css ? `${cell} ${css}` : cell, ...rule } }
}

/** The rows between a table's titles, if it has any. */
export function planAroundTitleRows(grid: DataGrid, site: SitePages): GroupDraft | undefined {
  const titles = site.pages[0]?.isFile || grid.sideways ? [] : findTitleRows(grid)
  const data = difference(grid.rows, titles)
  if (titles.length === 0 || !data.every(hasOwnCells)) return undefined
  const elements = data.map(({ element }) => element)
  const write = (tolerated: GridRow[]): string =>
    writeEach(elements, site.documents, new Set(tolerated.map(({ element }) => element)))
  const isExact = (each: string): boolean => {
    const found = findScopes({ each }, site.pages).flat()
    return found.length === elements.length && found.every(({ anchor }, at) => anchor === elements[at])
  }
  const anyRow = write(titles)
  const each = [anyRow + HAS_LATER_CELL, write([])].find(isExact)
  if (!each) return undefined
  const records = data
    .flatMap(({ element }) => site.tree.byElement.get(element) ?? [])
    .map((head) => ({ head, nodes: [head] }))
  const own = findTableColumns({ ...grid, headers: [], rows: data }).map(readByPosition)
  const headings = each.endsWith(HAS_LATER_CELL)
    ? [{ rule: { heading: `${anyRow}:not(${HAS_LATER_CELL})` }, name: 'section' }]
    : findHeadingColumns(records, site)
  return { layout: { each }, columns: [...own, ...headings] }
}
