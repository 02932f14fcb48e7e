import type { Element } from 'domhandler'
import { normalizeLabel } from '../../document/text.ts'

export interface Column {
  /** The texts above the column, from the top down, such as `['Buying', 'Cash']`. */
  parts: string[]
  /** The parts joined by spaces; empty where the column has no header. */
  header: string
  /** The cells that hold the parts. */
  cells: Element[]
}

const normalizeHeader = (text: string): string => normalizeLabel(text).replaceAll(' ', '')

/** Without a footnote mark or a sorting arrow. */
const stripMarks = (text: string): string =>
  normalizeHeader(text).replace(/(?:\[\w{1,3}\]|[*†‡▲▼△▽↑↓↕⇅])+$/, '')

// From the closest way to name a column to the loosest.
const HEADER_MATCHERS: ((column: Column) => string[])[] = [
  ({ header }) => [normalizeHeader(header)],
  ({ header }) => [stripMarks(header)],
  ({ parts }) => parts.map((_, from) => stripMarks(parts.slice(from).join(''))),
  ({ parts }) => parts.map(stripMarks),
]

/** A quick test that fails for most rows that lack a header: no cell holds even a part of it. */
export function mayHaveHeader(cellTexts: string[], header: string): boolean {
  const wanted = normalizeHeader(header)
  return wanted === '' || cellTexts.some((text) => text !== '' && wanted.includes(stripMarks(text)))
}

/** Positions of the columns that a header text names. Letter case, spaces and footnote marks do not count. */
export function findColumns(columns: Column[], header: string): number[] {
  for (const [rank, listNames] of HEADER_MATCHERS.entries()) {
    const wanted = rank === 0 ? normalizeHeader(header) : stripMarks(header)
    const found = columns.flatMap((column, index) => (listNames(column).includes(wanted) ? [index] : []))
    if (found.length > 0) return found
  }
  return []
}
