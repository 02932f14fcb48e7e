import { type Element, isTag } from 'domhandler'
import { unreadable } from '../markup/limits.ts'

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
    throw unreadable(`A table's spans and gaps cover more than ${MAX_ADDED_SLOTS} cells`)
}

function childrenNamed(parent: Element, ...names: string[]): Element[] {
  return parent.children.filter((child): child is Element => isTag(child) && names.includes(child.name))
}

/** Row groups in the order shown: a footer may be written before the body. */
function rowGroupsOf(table: Element): Element[][] {
  const groups = [table, ...childrenNamed(table, 'thead', 'tbody'), ...childrenNamed(table, 'tfoot')]
  return groups.map((group) => childrenNamed(group, 'tr'))
}

function spanOf(text: string | undefined, limit: number, zero: number): number {
  const span = text === undefined ? 1 : Number.parseInt(text, 10)
  return span === 0 ? zero : span > 0 ? Math.min(span, limit) : 1
}

/** Lays out a table's own rows, not those of tables inside it, as a browser does. */
export function rowsOf(table: Element): GridRow[] {
  let added = 0
  return rowGroupsOf(table).flatMap((group) => {
    const rows = group.map((element): GridRow => ({ element, cells: [] }))
    for (const [y, { element, cells }] of rows.entries()) {
      let x = 0
      for (const cell of childrenNamed(element, 'td', 'th')) {
        while (cells[x]) x++
        const width = spanOf(cell.attribs.colspan, MAX_COLSPAN, 1)
        const height = spanOf(cell.attribs.rowspan, rows.length - y, rows.length - y)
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
    return rows
  })
}
