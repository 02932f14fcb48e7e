// Divides a document's lines into regions that each keep to one set of columns, across pages too.
import { getWidth, type Sheet } from '../sheet/sheet.ts'
import { findColumns, fitsColumns, hasNumber } from './columns.ts'
import type { Line } from './lines.ts'
import { buildRows, MAX_HEADER_LINES } from './rows.ts'

interface Region {
  lines: Line[]
  /** Those of the lines that have several phrases. */
  rows: Line[]
}

const MAX_LINES_BELOW_HEADER = 2
/** So many of a region's lines tell its columns, which keeps the work linear in a long document. */
const SAMPLED_LINES = 60

const isRow = ({ phrases }: Line): boolean => phrases.length > 1
const countPhrases = (lines: Line[]): number =>
  Math.max(...lines.slice(0, SAMPLED_LINES).map(({ phrases }) => phrases.length))

/** Rows that follow each other with no gap or page break. Any other line is a run by itself. */
function splitIntoRuns(lines: Line[]): Line[][] {
  const runs: Line[][] = []
  for (const [index, line] of lines.entries()) {
    const previous = lines[index - 1]
    if (previous && isRow(previous) && isRow(line) && !line.afterGap && previous.page === line.page)
      runs.at(-1)?.push(line)
    else runs.push([line])
  }
  return runs
}

function continuesRegion({ rows }: Region, run: Line[], linesBetween: number): boolean {
  const isHeader = rows.length <= MAX_HEADER_LINES && !rows.some(hasNumber)
  if (isHeader && linesBetween <= MAX_LINES_BELOW_HEADER && countPhrases(rows) * 2 >= countPhrases(run))
    return true
  return fitsColumns(findColumns(rows.slice(0, SAMPLED_LINES)), run)
}

function findRegions(lines: Line[]): Region[] {
  let region: Region = { lines: [], rows: [] }
  const regions = [region]
  let pending: Line[] = []
  for (const run of splitIntoRuns(lines)) {
    if (!isRow(run[0] as Line)) {
      pending.push(...run)
      continue
    }
    if (region.rows.length > 0 && !continuesRegion(region, run, pending.length)) {
      // The lines up to the first gap belong to the table above, and the others are titles of the next.
      const page = region.rows.at(-1)?.page
      const gap = [...pending, ...run].findIndex((line) => line.afterGap || line.page !== page)
      region.lines.push(...pending.splice(0, Math.max(0, gap)))
      region = { lines: [], rows: [] }
      regions.push(region)
    }
    for (const line of [...pending, ...run]) region.lines.push(line)
    region.rows.push(...run)
    pending = []
  }
  region.lines = region.lines.concat(pending)
  return regions
}

function toSheet({ lines, rows }: Region): Sheet {
  if (rows.length > 0) return { rows: buildRows(findColumns(rows), lines) }
  // Each line is merged over two columns, which makes it a line of text rather than a table's only cell.
  return {
    rows: lines.map(({ phrases, afterGap }) => ({
      cells: new Array(2).fill({ text: phrases[0]?.text }),
      afterGap,
    })),
  }
}

export function findSheets(lines: Line[]): Sheet[] {
  const sheets: Sheet[] = []
  let lastPage = Infinity
  for (const region of findRegions(lines)) {
    const [last, sheet] = [sheets.at(-1), toSheet(region)]
    // Some programs size the columns of each page anew. Such a table goes on if their number is the same.
    const beginsPage = (region.rows[0]?.page ?? 0) > lastPage
    if (last && beginsPage && getWidth(last.rows.slice(-SAMPLED_LINES)) === getWidth(sheet.rows))
      last.rows = last.rows.concat(sheet.rows)
    else sheets.push(sheet)
    lastPage = region.rows.at(-1)?.page ?? Infinity
  }
  return sheets
}
