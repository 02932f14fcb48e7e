// The columns of a table are the stretches of the page's width that its phrases cover.
import { minBy, range, sortBy } from 'es-toolkit'
import { classifyText } from '../sheet/cell-types.ts'
import type { Cell } from '../sheet/sheet.ts'
import type { Line, Phrase } from './lines.ts'

export interface PdfColumn {
  left: number
  right: number
  /** The lines that have a phrase in it alone. */
  lines: Set<Line>
}

type Extent = Pick<PdfColumn, 'left' | 'right'>
/** The first and the last of some neighbouring columns. */
type Span = [from: number, to: number]

/** Of two groups of columns with the same middle, the smaller is the likelier to belong to a header. */
const WIDTH_PENALTY = 0.05
const MIN_FITTING_LINES = 0.8
const MIN_FITTING_PHRASES = 0.6

const overlap = (a: Extent, b: Extent): boolean => a.left < b.right && b.left < a.right
const getCentre = ({ left, right }: Extent): number => (left + right) / 2
const getDistance = (a: Extent, b: Extent): number => Math.max(a.left - b.right, b.left - a.right)

function areAligned(a: Extent, b: Extent): boolean {
  return [a.left - b.left, a.right - b.right, getCentre(a) - getCentre(b)].some(
    (shift) => Math.abs(shift) < 1,
  )
}

export function hasNumber({ phrases }: Line): boolean {
  return phrases.some(({ text }) => classifyText(text) === 'number')
}

function findOverlapping(columns: Extent[], phrase: Extent): number[] {
  return range(columns.length).filter((x) => overlap(columns[x] as Extent, phrase))
}

function widen(column: PdfColumn, { left, right }: Extent): void {
  column.left = Math.min(column.left, left)
  column.right = Math.max(column.right, right)
}

/** A line with a phrase for each column fills them in order, even if a header is aligned unlike its values. */
function fillsInOrder(columns: Extent[], { phrases }: Line): boolean {
  return (
    phrases.length === columns.length &&
    phrases.every(
      ({ left, right }, x) =>
        left >= (columns[x - 1]?.right ?? -Infinity) && right <= (columns[x + 1]?.left ?? Infinity),
    )
  )
}

/** Neighbours that no line fills both of are one column, whose phrases are aligned in two ways. */
function mergeAlternating(columns: PdfColumn[]): void {
  for (;;) {
    const pairs = columns.slice(1).map((column, x) => [columns[x] as PdfColumn, column] as const)
    const alternating = pairs.filter(([a, b]) => ![...a.lines].some((line) => b.lines.has(line)))
    const [left, right] = minBy(alternating, ([a, b]) => getDistance(a, b)) ?? []
    if (!left || !right) return
    widen(left, right)
    for (const line of right.lines) left.lines.add(line)
    columns.splice(columns.indexOf(right), 1)
  }
}

export function findColumns(lines: Line[]): PdfColumn[] {
  const columns: PdfColumn[] = []
  // The fullest rows of data come first, so that a header over two columns cannot join them.
  const ordered = sortBy(lines, [(line) => -line.phrases.length, (line) => Number(!hasNumber(line))])
  for (const line of ordered) {
    const isInOrder = fillsInOrder(columns, line)
    for (const [index, phrase] of line.phrases.entries()) {
      const [x, second] = isInOrder ? [index] : findOverlapping(columns, phrase)
      const column = columns[x ?? -1]
      if (!column) {
        columns.push({ left: phrase.left, right: phrase.right, lines: new Set([line]) })
        columns.sort((a, b) => a.left - b.left)
      } else if (second === undefined) {
        // A header over a group of columns may reach into only one of them.
        if (isInOrder || hasNumber(line)) widen(column, phrase)
        column.lines.add(line)
      }
    }
  }
  mergeAlternating(columns)
  return columns
}

/** Whether some lines keep to the columns of the lines before them. */
export function fitsColumns(columns: PdfColumn[], lines: Line[]): boolean {
  const rows = lines.some(hasNumber) ? lines.filter(hasNumber) : lines
  // Columns that have moved may overlap their neighbours' old places by chance.
  const own = findColumns(rows)
  const keepsPlace = (column: PdfColumn, x: number): boolean =>
    findOverlapping(columns, column).every((other) => other === x)
  if (own.length === columns.length && !own.every(keepsPlace)) return false
  const fitting = rows.filter((line) => {
    if (fillsInOrder(columns, line)) return true
    const found = line.phrases.map((phrase) => findOverlapping(columns, phrase))
    const positions = found.flat()
    return (
      found.every(({ length }) => length <= 1) &&
      new Set(positions).size === positions.length &&
      positions.length >= found.length * MIN_FITTING_PHRASES
    )
  })
  return fitting.length >= rows.length * MIN_FITTING_LINES
}

/** The columns, within some bounds, that a header stands in the middle of. */
function findGroup(columns: PdfColumn[], phrase: Phrase, own: Span, [min, max]: Span): Span {
  const spans = range(min, own[0] + 1).flatMap((from) => range(own[1], max + 1).map((to): Span => [from, to]))
  const getCost = ([from, to]: Span): number => {
    const extent = { left: (columns[from] as PdfColumn).left, right: (columns[to] as PdfColumn).right }
    return Math.abs(getCentre(extent) - getCentre(phrase)) + (extent.right - extent.left) * WIDTH_PENALTY
  }
  return minBy(spans, getCost) ?? own
}

/** A line's cells. Where further lines of a header lie `below` it, each phrase may head several columns. */
export function placePhrases(columns: PdfColumn[], line: Line, below: Line[]): (Cell | undefined)[] {
  if (fillsInOrder(columns, line)) return line.phrases.map(({ text }) => ({ text }))
  const cells: (Cell | undefined)[] = columns.map(() => undefined)
  const spans = line.phrases.map((phrase): Span => {
    const found = findOverlapping(columns, phrase)
    const first =
      found[0] ?? minBy(range(columns.length), (x) => getDistance(columns[x] as PdfColumn, phrase)) ?? 0
    return [first, found.at(-1) ?? first]
  })
  for (const [index, phrase] of line.phrases.entries()) {
    const own = spans[index] as Span
    const min = cells.findLastIndex(Boolean) + 1
    const max = (spans[index + 1]?.[0] ?? columns.length) - 1
    const isWrapped = below.some(({ phrases }) => phrases.some((other) => areAligned(phrase, other)))
    const canSpread = below.length > 0 && !isWrapped && own[0] >= Math.max(1, min) && own[1] <= max
    const [from, to] = canSpread ? findGroup(columns, phrase, own, [Math.max(1, min), max]) : own
    const start = Math.max(from, min)
    const shared = cells[to]
    if (shared) shared.text += ` ${phrase.text}`
    // A long text that runs on into the next column leaves that column to its own phrase.
    else cells.fill({ text: phrase.text }, start, Math.max(start, Math.min(to, max)) + 1)
  }
  return cells
}
