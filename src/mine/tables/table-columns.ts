import type { Element } from 'domhandler'
import { searchElements } from '../../extract/nodes.ts'
import { compileMatcher, compileSelector } from '../../extract/select.ts'
import { findColumns } from '../../extract/table/columns.ts'
import type { GridRow } from '../../extract/table/layout.ts'
import { largestGroup, maxBy, shareOf, spread, sumOf } from '../collections.ts'
import type { Column } from '../columns/column.ts'
import { nameInMarkup } from '../columns/naming.ts'
import { classesOf } from '../css/stable-names.ts'
import { fieldNameOf } from '../draft/names.ts'
import { type DataGrid, textIn } from './data-grid.ts'

const LINK = 'a[href]:not([href^="#"], [href^="javascript:"])'
const LINKS = compileSelector(LINK)
const ANY_LINK = compileSelector('a')
const IMAGE = compileSelector('img[alt]')
// Footnote marks, and text that is meant for sorting scripts or screen readers.
const UNREAD_CLASSES = ['sortkey', 'sr-only', 'visually-hidden']
const FOOTNOTE = 'sup:has(a[href^="#"])'
const isFootnote = compileMatcher(FOOTNOTE)
const MOST_COLUMNS = 200
const LONGEST_LABEL = 32
const MOST_LINK_COLUMNS = 3

function unreadIn(cells: Element[]): string[] {
  const found = new Set<string>()
  for (const cell of cells) {
    searchElements(cell, {}, (element) => {
      if (element.name === 'sup' && isFootnote(element)) found.add(FOOTNOTE)
      for (const name of classesOf(element)) if (UNREAD_CLASSES.includes(name)) found.add(`.${name}`)
      return false
    })
  }
  return [...found]
}

/** A column is named by its header where that names it alone, so that it may move. */
function referenceTo({ columns }: DataGrid, x: number): string | number {
  const header = columns[x]?.header ?? ''
  return header && findColumns(columns, header).length === 1 ? header : x
}

/** A long title over many columns is left out of their labels. */
function labelOf({ columns }: DataGrid, x: number): string | undefined {
  const { parts = [], header = '' } = columns[x] ?? {}
  const label = header.length > LONGEST_LABEL ? (parts.at(-1) as string) : header
  return label.replace(/\[\w{1,3}\]/g, '').trim() || undefined
}

function linkColumns(grid: DataGrid, cellsAt: Element[][]): Column[] {
  const linked = [...cellsAt.entries()].filter(([, all]) => {
    const addresses = spread(all, 40).map((cell) => LINKS.first(cell)?.attribs.href)
    return shareOf(addresses, Boolean) >= 0.7 && new Set(addresses).size > Math.min(1, addresses.length - 1)
  })
  const distinctness = ([, cells]: (typeof linked)[number]): number =>
    new Set(spread(cells, 40).map((cell) => LINKS.first(cell)?.attribs.href)).size
  const main = maxBy(linked, distinctness)
  return linked.slice(0, MOST_LINK_COLUMNS).map((entry) => {
    const [x, cells] = entry
    const css = spread(cells, 40).every((cell) => ANY_LINK.first(cell) === LINKS.first(cell)) ? 'a' : LINK
    const name = entry === main ? 'url' : fieldNameOf(`${labelOf(grid, x) ?? 'link'} url`)
    return { rule: { column: referenceTo(grid, x), css, attr: 'href', type: 'url' }, name }
  })
}

/** The columns of a table's rows, which may come from several like tables. */
export function columnsOfTable(grid: DataGrid, rows: GridRow[]): Column[] {
  // A cell that spans several columns in every row is one column.
  const cellsAt = grid.columns
    .slice(0, MOST_COLUMNS)
    .map((_, x) =>
      rows.every(({ cells }) => cells[x] === cells[x - 1]) ? [] : rows.flatMap(({ cells }) => cells[x] ?? []),
    )
  const texts = cellsAt.flatMap((cells, x): Column[] => {
    const [first] = cells
    if (!first) return []
    const column = referenceTo(grid, x)
    const label = labelOf(grid, x)
    const name = nameInMarkup(first)
    if (!cells.some(textIn)) {
      const alts = cells.map((cell) => IMAGE.first(cell)?.attribs.alt)
      const varies =
        largestGroup(alts, String).length < alts.length && sumOf(alts, (alt) => alt?.length ?? 0) > 0
      return varies ? [{ rule: { column, css: 'img', attr: 'alt' }, label, name }] : []
    }
    const omit = unreadIn(cells)
    return [{ rule: { column, ...(omit.length > 0 && { omit: omit.join(', ') }) }, label, name }]
  })
  return grid.sideways ? texts : [...texts, ...linkColumns(grid, cellsAt)]
}
