import type { Element } from 'domhandler'
import { searchElements } from '../../document/nodes.ts'
import { visibleText } from '../../document/text.ts'
import { buildGrid, type Grid } from '../../extract/table/grid.ts'
import { isFilled } from '../../extract/table/header.ts'
import type { GridRow } from '../../extract/table/layout.ts'
import { fractionWhere, median, memoizeWeakly, sampleEvenly } from '../arrays.ts'
import { endsWithColon } from '../labels/syntax.ts'
import { COLUMN_SHARE, MOST, NEARLY_ALL } from '../weights.ts'
import { isHeaderRow, isNumeric, MAX_HEADER_LENGTH } from './header-row.ts'

/** A data table, and the texts by which a template knows it. */
export interface DataGrid extends Grid {
  headers: string[]
  sideways: boolean
}

const SAMPLE_SIZE = 30
const MIN_TITLED_COLUMNS = 3
const EMPHASIS = /^(?:b|strong|th|h\d)$/

const readCell = memoizeWeakly((cell: Element) => visibleText(cell))

export const cellText = (cell: Element | undefined): string => (cell ? readCell(cell) : '')

const containsTag = (cell: Element | undefined, tags: RegExp): boolean =>
  cell !== undefined && searchElements([cell], {}, ({ name }) => tags.test(name))

function describeStyle({ element, cells }: GridRow): string {
  const [cell] = cells.filter(cellText)
  return [element, cell].map((each) => `${each?.attribs.class} ${each?.attribs.bgcolor}`).join()
}

/** Whether a first row of plain cells is a header: words that stand out, or stand over numbers. */
function isHeader(first: GridRow, body: GridRow[]): boolean {
  const readTexts = ({ cells }: GridRow): string[] => cells.map(cellText)
  const byTexts = isHeaderRow(readTexts(first), body.map(readTexts))
  if (byTexts !== undefined) return byTexts
  const named = [...first.cells.keys()].filter((x) => cellText(first.cells[x]))
  const isBoldAt =
    (x: number) =>
    ({ cells }: GridRow): boolean =>
      containsTag(cells[x], EMPHASIS)
  const isBold =
    named.every((x) => isBoldAt(x)(first)) && named.some((x) => fractionWhere(body, isBoldAt(x)) < 1 - MOST)
  return isBold || (body.length > 2 && !body.some((row) => describeStyle(row) === describeStyle(first)))
}

function addHeaders(table: Element, grid: Grid): DataGrid | undefined {
  const marked = grid.columns.map(({ header }) => header).filter(Boolean)
  if (marked.length > 0) return { ...grid, headers: [...new Set(marked)], sideways: false }
  // A first row with spanning cells may only group the real headers below it.
  const isGrouping = grid.rows[0]?.cells.some((cell, x, cells) => cell && cell === cells[x + 1])
  const isHeaderAt = (y: number): boolean => {
    const [row, ...body] = grid.rows.slice(y)
    return row !== undefined && body.length >= 2 && isHeader(row, sampleEvenly(body, SAMPLE_SIZE))
  }
  const header = grid.rows[(isGrouping ? [1, 0] : [0]).find(isHeaderAt) ?? -1]
  if (!header) return { ...grid, headers: [], sideways: false }
  const plain = buildGrid(table, header.cells.map(cellText).filter(Boolean))
  return plain && addHeaders(table, plain)
}

/** Rows of a data table fill the same few columns; those of a layout table do as they please. */
function isRegular({ rows, headers }: DataGrid): boolean {
  const sample = sampleEvenly(rows, SAMPLE_SIZE)
  const widths = sample.map(({ cells }) => new Set(cells.filter(cellText)).size)
  const usual = median(widths)
  if (headers.length > 1) return rows.length > 0 && Math.max(...widths) > 1
  const hasNumbers =
    fractionWhere(sample, ({ cells }) => cells.some((cell) => isNumeric(cellText(cell)))) > MOST
  return (
    rows.length > 2 &&
    usual >= (hasNumbers ? 2 : 3) &&
    fractionWhere(widths, (width) => width >= usual * COLUMN_SHARE.rowWidth) >= NEARLY_ALL
  )
}

/** A table with labels down its first column, read with each further column as a record. */
function readSideways(table: Element, { rows, columns }: Grid): DataGrid | undefined {
  const labels = rows.map(({ cells }) => cellText(cells[0]))
  const byColon = fractionWhere(labels, endsWithColon) >= COLUMN_SHARE.colons
  const byMarkup =
    fractionWhere(rows, ({ cells }) => containsTag(cells[0], EMPHASIS) && !containsTag(cells[1], /^th$/)) >=
    NEARLY_ALL
  const areLabels =
    labels.every((label) => label.length <= MAX_HEADER_LENGTH) &&
    fractionWhere(labels, (label) => /^\p{L}/u.test(label)) >= NEARLY_ALL
  const isUnheaded = columns.every(({ header }) => !header)
  if (rows.length < 2 || rows.length > 100 || !areLabels || !isUnheaded || !(byColon || byMarkup))
    return undefined
  const headers = [...new Set(labels.filter(Boolean))].slice(0, 3)
  const grid = buildGrid(table, headers, { sideways: true })
  return grid?.rows.length ? { ...grid, headers, sideways: true } : undefined
}

/** Rows with only their first cell filled, if the table begins with one, has more, and has other rows below each. */
export function findTitleRows({ rows, columns }: Grid): GridRow[] {
  const isTitle = (row: GridRow | undefined): boolean =>
    !row || (isFilled(row.cells[0]) && !row.cells.slice(1).some(isFilled))
  if (columns.length < MIN_TITLED_COLUMNS || !isTitle(rows[0])) return []
  const titles = rows.filter(isTitle)
  return titles.length > 1 && rows.every((row, at) => !isTitle(row) || !isTitle(rows[at + 1])) ? titles : []
}

/** The ways in which a table can be read as data, the likelier first; none for a table that only lays things out. */
export function findDataGrids(table: Element): DataGrid[] {
  const grid = buildGrid(table)
  if (!grid || grid.columns.length < 2) return []
  const upright = addHeaders(table, grid)
  const sideways = upright?.headers.length ? undefined : readSideways(table, grid)
  return [...(sideways ? [sideways] : []), ...(upright && isRegular(upright) ? [upright] : [])]
}
