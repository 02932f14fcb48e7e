// Divides a sheet into its tables and the lines of text around them.
import { isEqual } from 'es-toolkit'
import { normalizeLabel } from '../text.ts'
import {
  type CellType,
  classifyCell,
  findColumnTypes,
  findFirstColumn,
  hasNumbers,
  hasValues,
  isValueType,
  listLabelsOverValues,
} from './cell-types.ts'
import { type Header, headsColumnGroup, looksLikeHeader, readHeader } from './header.ts'
import { findNotes, isLabelledLine, isNote } from './notes.ts'
import { getWidth, hasMergedCell, hasOneCell, joinCells, listCells, type SheetRow } from './sheet.ts'
import { findTotals } from './totals.ts'
import { findKeyPattern, haveOtherKeys, isWordRow } from './word-rows.ts'

export interface Table {
  header: Header
  rows: SheetRow[]
  /** Those of the rows that are the titles or the totals of sections. */
  titles: Set<SheetRow>
  /** Its header may as well be a row of the table before it. */
  mayContinue?: boolean
}

/** A table, or a line of text. */
export type Block = Table | string

const MAX_PREAMBLE_ROWS = 30
const LOOK_AHEAD = 3
const SAMPLED_KEYS = 5

const getLabels = (row: SheetRow): string[] => row.cells.map((cell) => normalizeLabel(cell?.text ?? ''))

/** Files often begin with rows such as `Source, Central Bank`. This finds the wider header that follows them. */
function findWiderHeader(rows: SheetRow[], start: number): number {
  let width = 0
  for (let y = start; y < Math.min(rows.length - 1, start + MAX_PREAMBLE_ROWS); y++) {
    const row = rows[y] as SheetRow
    if (hasOneCell(row) && y > start) continue
    const first = (rows[start] as SheetRow).cells.findIndex(Boolean)
    if (y > start && row.cells.length > width) {
      // Rows of words may also be wider because of a separator that lacks its quotes.
      const wider = rows.slice(y + 1, y + MAX_PREAMBLE_ROWS).filter(({ cells }) => cells.length > width)
      const isSetApart = row.afterGap || hasOneCell(rows[y - 1] as SheetRow)
      const isFollowed = wider.length > (isSetApart || wider.some(hasNumbers) ? 0 : y - start)
      return row.cells[first] && !hasNumbers(row) && isFollowed ? y : rows.length
    }
    if (hasMergedCell(row) || listCells(row).length < row.cells.length - first) break
    width = Math.max(width, row.cells.length)
  }
  return rows.length
}

/** Rows that are wrongly taken for a header cut their table short, so this asks for strong signs. */
function startsNewTable(
  rows: SheetRow[],
  y: number,
  { stacked, types }: Header,
  isSetApart: boolean,
): boolean {
  const row = rows[y] as SheetRow
  const [top] = stacked
  const corner = top?.cells.findIndex(Boolean) ?? 0
  const repeatsCorner = top !== undefined && row.cells[corner]?.text === top.cells[corner]?.text
  const followsTitle = hasOneCell(rows[y - 1] as SheetRow)
  // Nearly every row ends here, before its cells are classified.
  if (!repeatsCorner && !isSetApart && !followsTitle) return false
  if (hasOneCell(row) || hasValues(row, types)) return false
  if (repeatsCorner && (types.some(isValueType) || isEqual(getLabels(row), getLabels(top)))) return true
  if (!isSetApart && !followsTitle) return false
  const around = rows.slice(Math.max(0, y - SAMPLED_KEYS), y + SAMPLED_KEYS)
  if (isWordRow(row, types, findKeyPattern(around, types))) return false
  const below = rows.slice(y + 1, y + 1 + LOOK_AHEAD).filter((each) => !hasOneCell(each))
  const ownTypes = findColumnTypes(rows, y + 1)
  if (!types.some(isValueType) && !below.some(hasNumbers))
    return isSetApart && below.length > 0 && [row, ...below].every(({ cells }) => cells.length > types.length)
  if (!below.some((each) => hasValues(each, ownTypes)) || !looksLikeHeader(row, ownTypes)) return false
  const labels = new Set(listLabelsOverValues(row, ownTypes))
  const hasOtherColumns = ownTypes.length !== types.length && row.cells.length === ownTypes.length
  const hasOtherKey =
    isValueType(ownTypes[0]) && classifyCell(row.cells[0]) === 'text' && !isValueType(types[0])
  return labels.size > 1 || (isSetApart && (followsTitle || hasOtherColumns || hasOtherKey))
}

/** Reads the table that begins at `start`, and gives where it ends. */
function readTable(rows: SheetRow[], start: number): { table: Table; end: number } {
  const limit = findWiderHeader(rows, start)
  const header = readHeader(rows, start, limit)
  const bodyStart = start + header.stacked.length + header.extra.length
  let end = Math.max(bodyStart, start + 1)
  for (let isSetApart = false; end < limit; end++) {
    const row = rows[end] as SheetRow
    isSetApart ||= row.afterGap
    const next = rows[end + 1]
    const top = hasOneCell(row) && headsColumnGroup(row, next) ? end + 1 : end
    if (startsNewTable(rows, top, header, isSetApart)) break
    isSetApart &&= hasOneCell(row)
  }
  const body = rows.slice(bodyStart, end)
  const data = body.filter((row) => !hasOneCell(row) || hasValues(row, header.types)).slice(1)
  const gapsMatter = data.length < 2 || data.filter(({ afterGap }) => afterGap).length <= data.length / 2
  const totals = findTotals(body, header.types)
  body.length = findNotes(body, header.types, gapsMatter, totals)
  const titles = new Set(body.filter((row) => hasOneCell(row) && isNote(row, header.types, gapsMatter)))
  for (const row of totals) titles.add(row)
  return { table: { header, rows: body, titles }, end: Math.max(start + 1, bodyStart + body.length) }
}

function isText(rows: SheetRow[], y: number): boolean {
  const row = rows[y] as SheetRow
  if (hasOneCell(row)) return !headsColumnGroup(row, rows[y + 1])
  const [label, value, third] = listCells(row).map(({ text }) => /[:：]$/.test(text))
  if (label && !value && third === undefined) return true
  return isLabelledLine(row, getWidth(rows.slice(y + 1, y + 1 + LOOK_AHEAD))) && !hasNumbers(row)
}

const haveSameHeader = (a: Table, b: Table): boolean =>
  a.header.stacked.length > 0 && isEqual(a.header.stacked.map(getLabels), b.header.stacked.map(getLabels))

/** Whether nothing but the wording of one row tells a table from the one above it. */
function mayContinue(upper: Table, lower: Table, hasTitle: boolean): boolean {
  const [row, second] = lower.header.stacked
  const { stacked } = upper.header
  // The header's own types may have been sampled from the lower table too.
  const types = upper.rows.some(hasNumbers) ? findColumnTypes(upper.rows, 0) : upper.header.types
  if (!row || second || stacked.length === 0 || !types.some(isValueType)) return false
  // A column may be empty on either side.
  const conflicts = (type: CellType, x: number): boolean =>
    isValueType(type) ? types[x] === 'text' || x >= width : type === 'text' && isValueType(types[x])
  const width = Math.max(types.length, getWidth(stacked))
  if (lower.header.types.some(conflicts) || row.cells.length > width) return false
  // Under a title, several rows with fewer columns are another table, unless rows above leave the last ones empty too.
  const filled = Math.max(row.cells.length, lower.header.types.length)
  const end = types.findLastIndex(isValueType) + 1
  const fillsRest = ({ cells }: SheetRow): boolean => cells.slice(filled, end).some(Boolean)
  if (hasTitle && filled < end && lower.rows.length > 1 && upper.rows.filter(hasNumbers).every(fillsRest))
    return false
  if (listCells(row).some((cell) => isValueType(classifyCell(cell)))) return false
  // In a column of dates or numbers, a row of data would have one too.
  if (isValueType(types[findFirstColumn(types)])) return false
  const known = new Set(stacked.flatMap(getLabels))
  if (getLabels(row).some((label) => label && known.has(label))) return false
  return !haveOtherKeys(upper.rows.slice(-SAMPLED_KEYS), lower.rows.slice(0, SAMPLED_KEYS), types)
}

export function findBlocks(rows: SheetRow[]): Block[] {
  if (rows.length > 1 && rows.every(hasOneCell) && getWidth(rows) === 1)
    return [{ header: { stacked: [], extra: [], types: [] }, rows, titles: new Set() }]
  const blocks: Block[] = []
  const lines = new Set<string>()
  let last: { table: Table; index: number } | undefined
  let previous: Table | undefined
  for (let y = 0; y < rows.length; ) {
    if (isText(rows, y)) {
      const line = joinCells(rows[y++] as SheetRow)
      if (!lines.has(line)) last = undefined
      blocks.push(line)
      continue
    }
    const { table, end } = readTable(rows, y)
    y = end
    // A header that is repeated, as on each printed page, with no new title, continues its table.
    if (last && haveSameHeader(last.table, table)) {
      blocks.length = last.index + 1
      for (const row of table.rows) last.table.rows.push(row)
      for (const row of table.titles) last.table.titles.add(row)
      continue
    }
    table.mayContinue = previous && mayContinue(previous, table, typeof blocks.at(-1) === 'string')
    previous = table
    lines.clear()
    for (let index = blocks.length - 1; typeof blocks[index] === 'string'; index--)
      lines.add(blocks[index] as string)
    last = { table, index: blocks.push(table) - 1 }
  }
  return blocks
}
