// One list is often set as several tables, one under each heading, whose headers need not quite agree.
import type { Element } from 'domhandler'
import { range, uniqBy } from 'es-toolkit'
import { normalizeLabel } from '../../document/text.ts'
import type { Column } from '../../extract/table/columns.ts'
import { buildGrid } from '../../extract/table/grid.ts'
import { fractionWhere, groupBy, memoizeWeakly, sampleEvenly } from '../arrays.ts'
import type { TreeNode } from '../dom/simplified-tree.ts'
import { cellText, type DataGrid, findDataGrids } from './data-grid.ts'
import { isNumeric } from './header-row.ts'
import { isAccompanying } from './regions/sections.ts'

export interface DataTable {
  part: TreeNode
  element: Element
  grid: DataGrid
}

/** Tables that are read as one. */
export interface TableSet {
  tables: DataTable[]
  /** All their columns and rows. Its `headers` are those that every table has. */
  grid: DataGrid
}

const SAMPLE_SIZE = 20
/** A table is compared with this many lists before it, and this many parts of each, which keeps the time linear. */
const MAX_COMPARED = 8
const MIN_SHARED_HEADERS = 2
const UNNAMED: Column = { parts: [], header: '', cells: [] }

/** A column that its header does not name alone is known by its position. */
const listKeys = memoizeWeakly(({ columns }: DataGrid): string[] => {
  const labels = columns.map(({ header }) => normalizeLabel(header))
  return labels.map((label, x) =>
    label && labels.indexOf(label) === labels.lastIndexOf(label) ? label : `${label}\n${x}`,
  )
})

/** Which columns hold numbers. */
const describeValues = memoizeWeakly(({ columns, rows }: DataGrid): string => {
  const sample = sampleEvenly(rows, SAMPLE_SIZE)
  return range(columns.length)
    .map((x) => fractionWhere(sample, ({ cells }) => isNumeric(cellText(cells[x]))) > 0.5)
    .join()
})

/** Whether one table has all the columns of the other, in any order, and fewer than as many again. */
function hasSameColumns(a: DataGrid, b: DataGrid): boolean {
  const [fewer = [], more = []] = [a, b].map(listKeys).sort((x, y) => x.length - y.length)
  return (
    fewer.length >= MIN_SHARED_HEADERS &&
    fewer.length * 2 > more.length &&
    fewer.every((key) => more.includes(key))
  )
}

/** Whether two tables differ only in their first header, which is then the title of each. */
function differInTitle(a: DataGrid, b: DataGrid): boolean {
  const [own = [], other = []] = [a, b].map((grid) => listKeys(grid).slice(1))
  return (
    own.length >= MIN_SHARED_HEADERS && own.join() === other.join() && describeValues(a) === describeValues(b)
  )
}

/** Whether a table with no header goes on with the columns of one whose markup sets its header apart. */
function continues(table: DataTable, first: DataTable): boolean {
  const values = describeValues(first.grid)
  return (
    table.part.shape.signature === first.part.shape.signature &&
    values.includes('true') &&
    values === describeValues(table.grid) &&
    buildGrid(first.element)?.rows.length === first.grid.rows.length
  )
}

function areOneList(earlier: DataTable, later: DataTable): boolean {
  const [a, b] = [earlier.grid, later.grid]
  if (a.sideways || b.sideways) return false
  const isMatch =
    b.headers.length === 0
      ? continues(later, earlier)
      : a.headers.length > 0 && (hasSameColumns(a, b) || differInTitle(a, b))
  return isMatch && !isAccompanying(earlier.part) && !isAccompanying(later.part)
}

function mergeGrids(grids: DataGrid[]): DataGrid {
  const [first] = grids as [DataGrid]
  const rows = grids.flatMap((grid) => grid.rows)
  if (first.sideways) return { ...first, rows }
  if (grids.some(({ headers }) => headers.length === 0)) return { ...first, headers: [], rows }

  const isInAll = (header: string): boolean =>
    grids.every(({ headers }) => headers.some((own) => normalizeLabel(own) === normalizeLabel(header)))
  const headers = first.headers.filter(isInAll)
  if (!grids.every((grid) => grid === first || hasSameColumns(first, grid)))
    return { ...first, headers, columns: first.columns.with(0, UNNAMED), rows }
  const all = uniqBy(
    grids
      .toSorted((a, b) => b.columns.length - a.columns.length)
      .flatMap((grid) => grid.columns.map((column, x) => ({ column, key: listKeys(grid)[x] as string }))),
    ({ key }) => key,
  )
  return {
    ...first,
    headers,
    columns: all.map(({ column }) => column),
    rows: grids.flatMap((grid) => {
      const positions = all.map(({ key }) => listKeys(grid).indexOf(key))
      return grid.rows.map(({ element, cells }) => ({ element, cells: positions.map((x) => cells[x]) }))
    }),
  }
}

const describeKind = ({ part, grid }: DataTable): string =>
  JSON.stringify([
    grid.sideways,
    grid.sideways ? grid.headers : listKeys(grid),
    grid.headers.length > 0 || part.path,
  ])

/** The data tables among some, grouped by list. One that is too short to be told as data may still continue another. */
export function joinTables(parts: TreeNode[]): TableSet[] {
  const tables = parts.flatMap((part) => {
    const element = part.element as Element
    return findDataGrids(element).map((grid): DataTable => ({ part, element, grid }))
  })
  const known = new Set(tables.map(({ part }) => part))
  const short = parts.flatMap((part): DataTable[] => {
    const element = part.element as Element
    const grid = known.has(part) ? undefined : buildGrid(element)
    return grid?.rows.length && grid.columns.every(({ header }) => !header)
      ? [{ part, element, grid: { ...grid, headers: [], sideways: false } }]
      : []
  })
  const order = new Map(parts.map((part, at) => [part, at]))
  const inOrder = (some: DataTable[]): DataTable[] =>
    some.toSorted((a, b) => (order.get(a.part) as number) - (order.get(b.part) as number))
  const sets: DataTable[][][] = []
  for (const alike of groupBy(inOrder([...tables, ...short]), describeKind).values()) {
    const set = sets
      .slice(-MAX_COMPARED)
      .find((kinds) =>
        sampleEvenly(kinds, MAX_COMPARED).every(([first]) =>
          areOneList(first as DataTable, alike[0] as DataTable),
        ),
      )
    if (set) set.push(alike)
    else sets.push([alike])
  }
  return sets
    .map((kinds) => kinds.flat())
    .filter((set) => set.some(({ part }) => known.has(part)))
    .map(inOrder)
    .map((set) => ({ tables: set, grid: mergeGrids(set.map(({ grid }) => grid)) }))
}
