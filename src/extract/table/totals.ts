import type { Element } from 'domhandler'
import { memoize } from 'es-toolkit'
import { parentElement } from '../../document/nodes.ts'
import { findColumnTypes } from '../../document/sheet/cell-types.ts'
import type { Cell, SheetRow } from '../../document/sheet/sheet.ts'
import { findTotals, readsAsTotal } from '../../document/sheet/totals.ts'
import { getHeaderText, isFilled } from './header.ts'
import type { GridRow } from './layout.ts'

const isCalledTotal = ({ cells }: GridRow): boolean => readsAsTotal(getHeaderText(cells.find(isFilled)))

/** By the rules for a file. A footer needs no proof, as it often adds up the rows of other pages too. */
export function dropTotals(rows: GridRow[]): GridRow[] {
  if (!rows.some(isCalledTotal)) return rows
  const toCell = memoize((cell: Element | undefined): Cell | undefined => {
    const text = getHeaderText(cell)
    return text ? { text } : undefined
  })
  const body = rows.filter((row) => parentElement(row.element)?.name !== 'tfoot' || !isCalledTotal(row))
  const sheet = body.map(
    ({ cells }): SheetRow => ({ cells: cells.map((cell) => toCell(cell)), afterGap: false }),
  )
  const totals = findTotals(sheet, findColumnTypes(sheet, 0))
  return body.filter((_, y) => !totals.has(sheet[y] as SheetRow))
}
