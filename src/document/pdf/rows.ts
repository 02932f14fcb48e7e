// A cell's text may wrap over several lines. This joins such lines to the row that they belong to.
import { maxBy, range } from 'es-toolkit'
import {
  classifyCell,
  findColumnTypes,
  findFirstColumn,
  hasNumbers,
  isValueType,
} from '../sheet/cell-types.ts'
import { hasMergedCell, hasOneCell, listCells, type SheetRow } from '../sheet/sheet.ts'
import { findKeyPattern, isWordRow } from '../sheet/word-rows.ts'
import { hasNumber, type PdfColumn, placePhrases } from './columns.ts'
import type { Line } from './lines.ts'

interface PlacedLine extends SheetRow {
  line: Line
}

export const MAX_HEADER_LINES = 6
/** The distance between the lines of one paragraph, in parts of the font's size. */
const MAX_LEADING = 1.5
const MAX_HEADER_PITCH = 2.2
/** The lines of a cell are closer than rows are, by this factor. */
const MAX_SHARE_OF_PITCH = 0.9
/** A line that fills less of its column has not been wrapped for want of room. */
const MIN_FILL = 0.7

function place(columns: PdfColumn[], line: Line, following: Line[]): PlacedLine {
  const end = [line, ...following].findIndex(hasNumber)
  // The rest of the header, if this line is a part of one.
  const below = following.slice(0, Math.max(0, end - 1))
  const isAlone = line.phrases.length === 1
  const [next] = below
  const isAboveHeader =
    next !== undefined &&
    next.phrases.length > 1 &&
    next.phrases.length < columns.length &&
    next.baseline - line.baseline <= next.fontSize * MAX_HEADER_PITCH
  const isTitle = isAlone && !isAboveHeader
  const cells = placePhrases(columns, line, isTitle ? [] : below)
  const row = { cells, afterGap: line.afterGap, line }
  // A phrase by itself that crosses columns is a title or a note.
  if (isTitle && hasMergedCell(row)) cells.fill(cells.find(Boolean))
  cells.length = cells.findLastIndex(Boolean) + 1
  return row
}

function getDistance({ line: upper }: PlacedLine, { line: lower }: PlacedLine): number {
  return upper.page === lower.page ? lower.baseline - upper.baseline : Infinity
}

/** Whether a cell that is merged in the first row meets cells in the second that are not. */
function isDividedBy({ cells: a }: SheetRow, { cells: b }: SheetRow): boolean {
  return a.some((cell, x) => cell && cell === a[x + 1] && b[x] !== b[x + 1])
}

function areClose(upper: PlacedLine, lower: PlacedLine): boolean {
  return (
    getDistance(upper, lower) <= lower.line.fontSize * MAX_LEADING &&
    !isDividedBy(upper, lower) &&
    !isDividedBy(lower, upper)
  )
}

/** Whether a phrase by itself goes on with a sentence, or its first word would not have fitted in the line above. */
function overflows(upper: PlacedLine, lower: PlacedLine, columns: PdfColumn[]): boolean {
  const [phrase] = lower.line.phrases
  const x = lower.cells.findIndex(Boolean)
  const above = upper.line.phrases.find(({ text }) => text === upper.cells[x]?.text)
  if (!phrase || !above || !hasOneCell(lower) || classifyCell(upper.cells[x]) !== 'text') return false
  if (/^[\p{Ll}(]/u.test(phrase.text)) return true
  const word = ((phrase.right - phrase.left) * `${phrase.text} `.indexOf(' ')) / phrase.text.length
  const { left, right } = columns[x] as PdfColumn
  return (
    above.right + word > right &&
    above.right + word - left > ((columns[x + 1]?.left ?? right) - left) * MIN_FILL
  )
}

function joinLines(lines: PlacedLine[]): SheetRow {
  const [{ cells, afterGap }, ...rest] = lines as [PlacedLine, ...PlacedLine[]]
  for (const lower of rest) {
    for (const [x, cell] of lower.cells.entries()) {
      const upper = cells[x]
      if (!upper) cells[x] = cell
      else if (cell && cell !== lower.cells[x - 1]) upper.text += `\n${cell.text}`
    }
  }
  return { cells, afterGap }
}

function holdsValues(row: SheetRow): boolean {
  return !hasOneCell(row) && (hasNumbers(row) || listCells(row).some((cell) => classifyCell(cell) === 'none'))
}

/** The positions of the lines that hold a row's numbers, or words in their place. */
function findValueLines(placed: PlacedLine[]): number[] {
  const types = findColumnTypes(placed, 0)
  const keyPattern = findKeyPattern(placed, types)
  const first = findFirstColumn(types)
  const fillsValues = ({ cells }: SheetRow): boolean =>
    types.every((type, x) => (cells[x] && cells[x] !== cells[x - 1]) || !(x === first || isValueType(type)))
  const found: number[] = []
  // Whether the lines since the last row have had no gap, title or page break, after which a header could come.
  let isInBody = false
  for (const [index, row] of placed.entries()) {
    if (
      row.afterGap ||
      row.line.page !== placed[index - 1]?.line.page ||
      (hasOneCell(row) && row.cells[first])
    )
      isInBody = false
    const hasWords: boolean =
      !hasOneCell(row) && ((isInBody && fillsValues(row)) || isWordRow(row, types, keyPattern))
    if (!hasWords && !holdsValues(row)) continue
    found.push(index)
    isInBody = true
  }
  return found
}

/** The positions of the lines that continue the line before them. */
function findWrappedLines(placed: PlacedLine[], columns: PdfColumn[]): Set<number> {
  const at = (index: number): PlacedLine => placed[index] as PlacedLine
  const isNumeric = placed.some(holdsValues)
  // Each row has one main line: that with its numbers, or in a table of words that with all its cells.
  const mains = isNumeric
    ? findValueLines(placed)
    : range(placed.length).filter((index) => at(index).line.phrases.length === columns.length)
  const distances = mains.slice(1).map((main, index) => getDistance(at(mains[index] as number), at(main)))
  const pitch = distances.filter(Number.isFinite).sort((a, b) => a - b)[Math.floor(distances.length / 4)] ?? 0

  const getSpaceAbove = (index: number): number => getDistance(at(index - 1), at(index))
  const isClose = (index: number): boolean => areClose(at(index - 1), at(index))
  const isTight = (index: number): boolean =>
    isClose(index) && getSpaceAbove(index) < pitch * MAX_SHARE_OF_PITCH
  const mayWrap = (index: number): boolean =>
    !isNumeric || listCells(at(index)).length <= Math.ceil(columns.length / 2)
  const isTitle = (index: number): boolean => hasOneCell(at(index)) && at(index).cells[0] !== undefined

  const wrapped = new Set<number>()
  for (const [rank, above] of [-1, ...mains].entries()) {
    const below = mains[rank] ?? placed.length
    if (below - above < 2) continue
    // The lines between two rows belong to the upper one as far as the widest space, and then to the lower one.
    const findWidestSpace = (): number =>
      maxBy(range(above + 1, below + 1).reverse(), (index) => Math.round(getSpaceAbove(index))) as number
    const boundary = above < 0 ? 0 : below === placed.length ? below : findWidestSpace()
    let [start, end] = [above + 1, below]
    while (
      start < boundary &&
      mayWrap(start) &&
      (isTight(start) || (isClose(start) && overflows(at(start - 1), at(start), columns)))
    )
      wrapped.add(start++)
    while (end < placed.length && end > Math.max(start, boundary) && mayWrap(end - 1) && isTight(end))
      wrapped.add(end--)
    // What is left before the first row of a page or a block is the header, whose cells wrap too.
    const isHeader =
      below < placed.length && (above < 0 || at(above).line.page < at(below).line.page || at(start).afterGap)
    for (let index = start + 1; isHeader && index < end; index++) {
      const isUnderTitle = isTitle(index - 1) && !wrapped.has(index - 1) && at(index).cells[0]
      const isSectionTitle = isTitle(index) && index === end - 1 && !isTight(index)
      if (isClose(index) && !isUnderTitle && !isSectionTitle) wrapped.add(index)
    }
  }
  return wrapped
}

export function buildRows(columns: PdfColumn[], lines: Line[]): SheetRow[] {
  const placed = lines.map((line, index) =>
    place(columns, line, lines.slice(index + 1, index + 1 + MAX_HEADER_LINES)),
  )
  const wrapped = findWrappedLines(placed, columns)
  const groups: PlacedLine[][] = []
  for (const [index, line] of placed.entries()) {
    const group = groups.at(-1)
    if (wrapped.has(index) && group?.every((upper) => !isDividedBy(upper, line))) group.push(line)
    else groups.push([line])
  }
  const isNumeric = placed.some(holdsValues)
  return groups.map(joinLines).map((row) => {
    // Among rows of numbers, words by themselves are the title of a section.
    const isTitle = isNumeric && row.cells.length === 1 && classifyCell(row.cells[0]) === 'text'
    return isTitle ? { ...row, cells: columns.map(() => row.cells[0]) } : row
  })
}
