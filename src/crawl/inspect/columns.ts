// A template that picks cells by their position reads other values once a column is inserted or moved.
import { closest } from '../../document/nodes.ts'
import { compileSelector, type Selector } from '../../document/select.ts'
import { normalizeLabel, visibleText } from '../../document/text.ts'
import { OpenPage } from '../../extract/open-page.ts'
import type { Page } from '../../extract/types.ts'
import { listRules } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'

const POSITION = /\b(?:td|th)\b[^\s>]*:(?:nth-child|nth-of-type|eq)\((\d+)\)/g
const FIRST_ROW = compileSelector('tr')
const CELLS = compileSelector('> th, > td')
const HEADER_CELL = compileSelector('> th')
/** Headers of days move along by themselves. */
const CHANGES_DAILY = /\d|^(?:mon|tue|wed|thu|fri|sat|sun|today|tomorrow)/

export interface PositionalColumns {
  rows: Selector
  /** How many columns, from the left, the template depends on. */
  count: number
}

export function findPositionalColumns({ each, fields = {} }: Group): PositionalColumns | undefined {
  const selectors = Object.values(fields)
    .flatMap(listRules)
    .map(({ css }) => css ?? '')
    .join()
  const positions = [...selectors.matchAll(POSITION)].map(
    ([match, position]) => Number(position) + Number(match.includes(':eq')),
  )
  return each && positions.length > 0
    ? { rows: compileSelector(each), count: Math.max(...positions) }
    : undefined
}

/** The header of the table that holds the first record. */
export function readHeaders(page: Page, { rows }: PositionalColumns): string[] | undefined {
  return OpenPage.read(page, ({ document }) => {
    const row = rows.first(document)
    const table = row && closest(row, ({ name }) => name === 'table')
    const header = table && FIRST_ROW.first(table)
    const isHeader =
      header &&
      (header !== row ? HEADER_CELL.first(header) : CELLS.all(header).every(({ name }) => name === 'th'))
    return isHeader ? CELLS.all(header).map((cell) => normalizeLabel(visibleText(cell))) : undefined
  })
}

/** A column that the template depends on and that now stands elsewhere. */
export function findMovedColumn(
  before: string[],
  now: string[],
  { count }: PositionalColumns,
): string | undefined {
  return before
    .slice(0, count)
    .find(
      (label, index) => label && !CHANGES_DAILY.test(label) && now[index] !== label && now.includes(label),
    )
}
