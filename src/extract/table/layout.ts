import { type Element, isTag } from 'domhandler'
import { isInvisible } from '../../document/display.ts'
import { pageError } from '../../document/limits.ts'
import { findCollapsedColumns, looksHidden } from './hidden.ts'

/** A row with its spans resolved: a cell stands in every slot that it covers. */
export interface GridRow {
  element: Element
  cells: (Element | undefined)[]
}

/** The HTML standard's bound. */
const MAX_COLSPAN = 1000
const MAX_ADDED_SLOTS = 2_000_000

/** A few spans or one long row can make a small page a huge grid. */
export function checkAddedSlots(count: number): void {
  if (count > MAX_ADDED_SLOTS)
    throw pageError(`A table's spans and gaps cover more than ${MAX_ADDED_SLOTS} cells`)
}

function childrenNamed(parent: Element, ...names: string[]): Element[] {
  return parent.children.filter((child): child is Element => isTag(child) && names.includes(child.name))
}

/** Row groups in the order shown: a footer may be written before the body. */
function getRowGroups(table: Element): Element[][] {
  const groups = [table, ...childrenNamed(table, 'thead', 'tbody'), ...childrenNamed(table, 'tfoot')]
  return groups.map((group) => childrenNamed(group, 'tr'))
}

function parseSpan(text: string | undefined, limit: number, zero: number): number {
  const span = text === undefined ? 1 : Number.parseInt(text, 10)
  return span === 0 ? zero : span > 0 ? Math.min(span, limit) : 1
}

/** Which cells take no column, and which rows count for no other row's `rowspan`. */
interface HidingRule {
  cell(cell: Element): boolean
  row(row: Element): boolean
}

const never = (): boolean => false

/** Tried in order: a browser's rule; cells that a class probably hides; hidden rows that a script will show. */
const HIDING_RULES: HidingRule[] = [
  { cell: isInvisible, row: isInvisible },
  { cell: looksHidden, row: isInvisible },
  { cell: isInvisible, row: never },
]

function layOut(groups: Element[][], hiding: HidingRule): GridRow[] {
  let added = 0
  function fill(rows: GridRow[]): void {
    for (const [y, { element, cells }] of rows.entries()) {
      let x = 0
      for (const cell of childrenNamed(element, 'td', 'th')) {
        if (hiding.cell(cell)) continue
        while (cells[x]) x++
        const width = parseSpan(cell.attribs.colspan, MAX_COLSPAN, 1)
        const height = parseSpan(cell.attribs.rowspan, rows.length - y, rows.length - y)
        added += width * height - 1 + (height - 1) * x
        checkAddedSlots(added)
        for (let down = y; down < y + height; down++) {
          const covered = (rows[down] as GridRow).cells
          while (covered.length < x) covered.push(undefined)
          for (let right = x; right < x + width; right++) covered[right] ??= cell
        }
        x += width
      }
    }
  }
  return groups.flatMap((group) => {
    const rows = group.map((element): GridRow => ({ element, cells: [] }))
    const hidden = rows.filter(({ element }) => hiding.row(element))
    fill(hidden.length > 0 ? rows.filter(({ element }) => !hiding.row(element)) : rows)
    // Hidden rows stay, as they are mostly records behind a "show more".
    fill(hidden)
    return rows
  })
}

/** Titles across the table do not count. */
function countWidths(rows: GridRow[]): number {
  return new Set(rows.filter(({ cells }) => cells[0] !== cells.at(-1)).map(({ cells }) => cells.length)).size
}

/**
 * Lays out a table's own rows, not those of tables inside it, as a browser does. Where that leaves them of
 * different widths, something that the markup does not tell is hidden or shown, and the evenest layout counts.
 */
export function layOutRows(table: Element): GridRow[] {
  const groups = getRowGroups(table)
  let rows: GridRow[] = []
  let widths = Infinity
  for (const hiding of HIDING_RULES) {
    const other = layOut(groups, hiding)
    const count = countWidths(other)
    if (count < widths && (count > 0 || widths === Infinity)) [rows, widths] = [other, count]
    if (widths <= 1) break
  }
  const collapsed = findCollapsedColumns(table, ({ attribs }) => parseSpan(attribs.span, MAX_COLSPAN, 1))
  if (collapsed.length === 0) return rows
  return rows.map(({ element, cells }) => ({ element, cells: cells.filter((_, x) => !collapsed[x]) }))
}
