// A `table` group: a record for each row of some tables, or for each of their cells.
import { type Element, isTag, type ParentNode } from 'domhandler'
import { compact, escapeRegExp, range, uniq } from 'es-toolkit'
import { closest } from '../../document/nodes.ts'
import { compileSelector, type Selector } from '../../document/select.ts'
import { ERROR, FILE, MAY_CONTINUE, SHEET } from '../../document/sheet/markup.ts'
import { normalizeLabel, visibleText } from '../../document/text.ts'
import { listRules } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import { fieldTypes } from '../../types/index.ts'
import type { IssueCollector } from '../issue-collector.ts'
import type { OpenPage } from '../open-page.ts'
import { findColumns } from '../table/columns.ts'
import { buildGrid, type Grid } from '../table/grid.ts'
import { isFilled } from '../table/header.ts'
import type { GridRow } from '../table/layout.ts'
import { getScopeNode, type Scope } from './scope.ts'

type TableOptions = NonNullable<Group['table']>

const TABLES = compileSelector('table')
const NAMED_SECTIONS = compileSelector(`section[${SHEET}], section[${FILE}]`)
const UNREADABLE_SECTIONS = compileSelector(`section[${ERROR}]`)
const BEGINS_AS_NUMBER = /^\D{0,4}\d/
const MAX_LISTED = 12

/** The tables that a selector matches, or that lie in its matches. */
function findTables(node: ParentNode, selector: Selector | undefined): Element[] {
  const tablesAt = (match: ParentNode): Element[] =>
    isTag(match) && match.name === 'table' ? [match] : TABLES.all(match)
  return selector ? uniq(selector.all(node).flatMap(tablesAt)) : tablesAt(node)
}

const getSectionName = ({ attribs }: Element): string | undefined => attribs[SHEET] ?? attribs[FILE]

/** A name in which `*` stands for any text. That of a file in an archive may leave out its folders. */
function compileSheetName(name: string): (section: Element) => boolean {
  const pattern = new RegExp(`(?:^|/)${escapeRegExp(normalizeLabel(name)).replaceAll('\\*', '.*')}$`)
  return (section) => {
    const own = getSectionName(section)
    return own !== undefined && pattern.test(normalizeLabel(own))
  }
}

const isHiddenSheet = ({ attribs }: Element): boolean =>
  attribs[SHEET] !== undefined && attribs.hidden !== undefined

/** The empty cells that begin a row stand for those above them. */
function fillDown(rows: GridRow[]): GridRow[] {
  let above: GridRow['cells'] = []
  return rows.map(({ element, cells }) => {
    const first = cells.findIndex(isFilled)
    above = cells.map((cell, x) => (x < first ? above[x] : cell))
    return { element, cells: above }
  })
}

/** Gives the function that divides a grid's rows into a scope for each filled cell that no field reads. */
function compileUnpivot({ fields = {} }: Pick<Group, 'fields'>): (grid: Grid, rows: Scope[]) => Scope[] {
  const rules = Object.values(fields).flatMap(listRules)
  const named = rules.flatMap(({ column }) => column ?? [])
  const wantsNumbers = rules.some(({ cell, type }) => cell === 'value' && type && fieldTypes[type].isNumeric)
  return ({ columns }, rows) => {
    const taken = new Set(
      named.flatMap((column) => (typeof column === 'number' ? column : findColumns(columns, column))),
    )
    const hasHeader = columns.some(({ header }) => header)
    const free = range(columns.length).filter((x) => !taken.has(x) && (!hasHeader || columns[x]?.header))
    return rows.flatMap((scope) => {
      if (!scope.row || scope.error) return scope
      const { cells } = scope.row
      const isValue = (x: number): boolean => {
        const cell = cells[x]
        if (!isFilled(cell) || [...taken].some((other) => cells[other] === cell)) return false
        const isMerged = cell === cells[x - 1] || cell === cells[x + 1]
        if (cell === cells[x - 1] && columns[x]?.header === columns[x - 1]?.header) return false
        // Words across columns of numbers are a remark, such as "Public holiday".
        return !(isMerged && wantsNumbers) || BEGINS_AS_NUMBER.test(visibleText(cell))
      }
      return free.filter(isValue).map((position) => ({ ...scope, row: { cells, columns, position } }))
    })
  }
}

function listHeaders(table: Element): string {
  return (buildGrid(table)?.columns ?? [])
    .flatMap(({ header }) => header || [])
    .slice(0, MAX_LISTED)
    .join(' | ')
}

function describeDoubtfulTable(table: Element): string {
  return `the row "${listHeaders(table)}" was taken for the header of another table, but it and the rows below it may be data. If it is a header, choose your table with \`index\``
}

export function compileTable(
  table: TableOptions,
  group: Pick<Group, 'fields'>,
  issues: IssueCollector,
): (outer: Scope) => Scope[] {
  const selector = issues.compile(table, 'css', compileSelector)
  const sheets = [table.sheet ?? []].flat().map((name) => ({ name, matches: compileSheetName(name) }))
  const unpivot = table.unpivot ? compileUnpivot(group) : undefined
  const isInChosenSheet = (element: Element): boolean =>
    sheets.length > 0
      ? sheets.some(({ matches }) => closest(element, matches))
      : !closest(element, isHiddenSheet)

  /** What a file should have given but cannot. Each counts as a rejected row, so that the crawl is not `done`. */
  function findErrors(node: ParentNode): string[] {
    const errors = UNREADABLE_SECTIONS.all(node)
      .filter(isInChosenSheet)
      .map(({ attribs }) => attribs[ERROR] ?? '')
    const sections = sheets.length > 0 ? NAMED_SECTIONS.all(node) : []
    const missing = sheets.filter(({ matches }) => sections.length > 0 && !sections.some(matches))
    const present = sections.slice(0, MAX_LISTED).map(getSectionName).join(', ')
    return [...errors, ...missing.map(({ name }) => `the file has no sheet "${name}", only ${present}`)]
  }

  return (outer) => {
    const { open } = outer
    const node = getScopeNode(outer)
    const { isFile } = open
    const tables = findTables(node, selector).filter((element) =>
      isFile ? isInChosenSheet(element) : sheets.length === 0,
    )
    const matches = tables.map((element) =>
      buildGrid(element, table.headers, { sideways: table.sideways, isFile }),
    )
    const grids = compact(matches)
    const chosen = table.index === undefined ? grids : grids.slice(table.index, table.index + 1)
    const scopes = chosen.flatMap((grid) => {
      const rows = (table.fillDown ? fillDown(grid.rows) : grid.rows).map(
        ({ element, cells }): Scope => ({
          open,
          node: table.sideways ? undefined : element,
          anchor: element,
          row: { cells, columns: grid.columns },
          error: isFile ? element.attribs[ERROR] : undefined,
        }),
      )
      return unpivot ? unpivot(grid, rows) : rows
    })
    if (!isFile || outer.node) return scopes
    const doubtful = tables.filter(
      ({ attribs }, at) =>
        table.index === undefined && MAY_CONTINUE in attribs && matches[at - 1] && !matches[at],
    )
    const errors = [...findErrors(node), ...doubtful.map(describeDoubtfulTable)]
    return [...scopes, ...errors.map((error) => ({ open, error }))]
  }
}

/** For a file that gave no record: what it holds, since its author cannot look at its source. */
export function describeFile({ document }: OpenPage): string {
  const headers = TABLES.all(document)
    .slice(0, MAX_LISTED)
    .map((table) => listHeaders(table) || '(none)')
  const garbled = headers.some((header) => header.includes('\ufffd'))
  const advice = garbled
    ? '. Some characters were decoded wrongly: set `fetch.charset` to the encoding of the file'
    : ''
  return headers.length > 0
    ? `The file gave no record. Its tables have these headers: ${uniq(headers).join('; ')}${advice}`
    : 'The file gave no record, and no table was found in it'
}
