import type { Element } from 'domhandler'
import { maxBy, sumBy } from 'es-toolkit'
import { searchElements } from '../../../document/nodes.ts'
import { compileMatcher, compileSelector } from '../../../document/select.ts'
import { findColumns } from '../../../extract/table/columns.ts'
import { fractionWhere, largestGroup, sampleEvenly } from '../../arrays.ts'
import { nameFromMarkup } from '../../labels/markup-names.ts'
import { toFieldName } from '../../labels/names.ts'
import { cellText, type DataGrid } from '../../records/data-grid.ts'
import { getClasses } from '../../selectors/stable-names.ts'
import { MOST } from '../../weights.ts'
import { UNREAD_CLASSES } from '../../words.ts'
import type { DraftColumn } from '../columns/column.ts'
import { MAX_COLUMNS } from '../columns/column.ts'

const LINK = 'a[href]:not([href^="#"], [href^="javascript:"])'
const LINKS = compileSelector(LINK)
const ANY_LINK = compileSelector('a')
const IMAGE = compileSelector('img[alt]')
const FOOTNOTE = 'sup:has(a[href^="#"])'
const isFootnote = compileMatcher(FOOTNOTE)
const MAX_LABEL_LENGTH = 32
const MAX_LINK_COLUMNS = 3

function findOmitted(cells: Element[]): string[] {
  const found = new Set<string>()
  for (const cell of cells) {
    searchElements(cell, {}, (element) => {
      if (element.name === 'sup' && isFootnote(element)) found.add(FOOTNOTE)
      for (const name of getClasses(element)) if (UNREAD_CLASSES.includes(name)) found.add(`.${name}`)
      return false
    })
  }
  return [...found]
}

/** A column is named by its header where that names it alone, so that it may move. */
function referenceTo({ columns, headers }: DataGrid, x: number): string | number {
  const header = headers.length > 0 && columns[x]?.header
  return header && findColumns(columns, header).length === 1 ? header : x
}

/** A long title over many columns is left out of their labels. */
function findLabel({ columns }: DataGrid, x: number): string | undefined {
  const { parts = [], header = '' } = columns[x] ?? {}
  const label = header.length > MAX_LABEL_LENGTH ? (parts.at(-1) as string) : header
  return label.replace(/\[\w{1,3}\]/g, '').trim() || undefined
}

function findLinkColumns(grid: DataGrid, cellsAt: Element[][]): DraftColumn[] {
  const linked = [...cellsAt.entries()].filter(([, all]) => {
    const urls = sampleEvenly(all, 40).map((cell) => LINKS.first(cell)?.attribs.href)
    return fractionWhere(urls, Boolean) >= MOST && new Set(urls).size > Math.min(1, urls.length - 1)
  })
  const distinctness = ([, cells]: (typeof linked)[number]): number =>
    new Set(sampleEvenly(cells, 40).map((cell) => LINKS.first(cell)?.attribs.href)).size
  const main = maxBy(linked, distinctness)
  return linked.slice(0, MAX_LINK_COLUMNS).map((entry) => {
    const [x, cells] = entry
    const css = sampleEvenly(cells, 40).every((cell) => ANY_LINK.first(cell) === LINKS.first(cell))
      ? 'a'
      : LINK
    const name = entry === main ? 'url' : toFieldName(`${findLabel(grid, x) ?? 'link'} url`)
    return { rule: { column: referenceTo(grid, x), css, attr: 'href', type: 'url' }, name }
  })
}

/** The columns of a table's rows, which may come from several similar tables. */
export function findTableColumns(grid: DataGrid): DraftColumn[] {
  const { rows } = grid
  // A cell that spans several columns in every row is one column.
  const cellsAt = grid.columns
    .slice(0, MAX_COLUMNS)
    .map((_, x) =>
      rows.every(({ cells }) => cells[x] === cells[x - 1]) ? [] : rows.flatMap(({ cells }) => cells[x] ?? []),
    )
  const texts = cellsAt.flatMap((cells, x): DraftColumn[] => {
    const [first] = cells
    if (!first) return []
    const column = referenceTo(grid, x)
    const label = findLabel(grid, x)
    const name = nameFromMarkup(first)
    if (!cells.some(cellText)) {
      const alts = cells.map((cell) => IMAGE.first(cell)?.attribs.alt)
      const varies =
        largestGroup(alts, String).length < alts.length && sumBy(alts, (alt) => alt?.length ?? 0) > 0
      return varies ? [{ rule: { column, css: 'img', attr: 'alt' }, label, name }] : []
    }
    const omit = findOmitted(cells)
    return [{ rule: { column, ...(omit.length > 0 && { omit: omit.join(', ') }) }, label, name }]
  })
  return grid.sideways ? texts : [...texts, ...findLinkColumns(grid, cellsAt)]
}
