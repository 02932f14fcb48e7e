import { foldLabel } from '../text.ts'

export interface Column {
  /** The texts above the column, from the top down, such as `['Buying', 'Cash']`. */
  parts: string[]
  /** The parts joined by spaces; empty where the column has no header. */
  header: string
}

const squeeze = (text: string): string => foldLabel(text).replaceAll(' ', '')

/** Without a footnote mark or a sorting arrow. */
const bare = (text: string): string => squeeze(text).replace(/(?:\[\w{1,3}\]|[*†‡▲▼△▽↑↓↕⇅])+$/, '')

// From the closest way to name a column to the loosest.
const NAMINGS: ((column: Column) => string[])[] = [
  ({ header }) => [squeeze(header)],
  ({ header }) => [bare(header)],
  ({ parts }) => parts.map((_, from) => bare(parts.slice(from).join(''))),
  ({ parts }) => parts.map(bare),
]

/** A quick test that fails for most rows that lack a header: no cell holds even a part of it. */
export function mayHaveHeader(cellTexts: string[], header: string): boolean {
  const wanted = squeeze(header)
  return wanted === '' || cellTexts.some((text) => text !== '' && wanted.includes(bare(text)))
}

/** Positions of the columns that a header text names. Letter case, spaces and footnote marks do not count. */
export function findColumns(columns: Column[], header: string): number[] {
  for (const [rank, namesOf] of NAMINGS.entries()) {
    const wanted = rank === 0 ? squeeze(header) : bare(header)
    const found = columns.flatMap((column, index) => (namesOf(column).includes(wanted) ? [index] : []))
    if (found.length > 0) return found
  }
  return []
}
