import type { Element } from 'domhandler'
import { siblingElement } from '../extract/nodes.ts'
import { textOf } from '../extract/text.ts'
import { groupBy, shareOf, sumOf } from './collections.ts'
import { headingColumns } from './columns/headings.ts'
import { cssForAll } from './css/write.ts'
import { type Finding, type Layout, type Site, scopesOf } from './finding.ts'
import { type DataGrid, dataGridsOf } from './tables/data-grid.ts'
import { columnsOfTable } from './tables/table-columns.ts'
import type { Part } from './tree/outline.ts'

interface Table {
  part: Part
  element: Element
  grid: DataGrid
}

export interface TableFinding extends Finding {
  rows: Set<Element>
  hasHeader: boolean
}

const IDENTIFYING_HEADERS = 4

/** Tables that hold most of their text themselves, rather than in further tables. */
function innermostTables({ outline }: Site): Part[] {
  const tables = [...outline.parts.values()].filter(
    ({ shape, letters }) => shape.tag === 'table' && letters > 0,
  )
  const nested = new Map<Part | undefined, number>()
  for (const table of tables) {
    let outer = table.parent
    while (outer && outer.shape.tag !== 'table') outer = outer.parent
    // A table of one or two texts only dresses a cell.
    if (table.runs > 2 && !table.hidden) nested.set(outer, (nested.get(outer) ?? 0) + table.letters)
  }
  return tables.filter(
    (table) => (nested.get(table) ?? 0) < table.letters / 2 && table.element?.attribs.role !== 'presentation',
  )
}

function layoutFor(tables: Table[], site: Site): Layout {
  const { headers: all, sideways } = (tables[0] as Table).grid
  const elements = tables.map(({ element }) => element)
  const wanted = sumOf(tables, ({ grid }) => grid.rows.length)
  const isExact = (table: Layout['table']): boolean =>
    scopesOf({ table }, site.pages).flat().length === wanted
  const base = { headers: all, ...(sideways && { sideways }) }
  // With fewer headers, the template outlives a column that is renamed or dropped.
  const brief = { ...base, headers: all.slice(0, IDENTIFYING_HEADERS) }
  if (all.length > 0 && isExact(brief)) return { table: brief }
  return { table: { ...base, css: cssForAll(elements, site.documents) } }
}

function titleOf({ element }: Table): string | undefined {
  const caption = element.children.find((child) => 'name' in child && child.name === 'caption')
  const before = siblingElement(element, 'prev')
  const title = caption ?? (before && /^h\d$/.test(before.name) ? before : undefined)
  return title && textOf(title)
}

function findingOf(tables: Table[], site: Site): TableFinding {
  const [first] = tables as [Table]
  const { headers, sideways } = first.grid
  const rows = tables.flatMap(({ grid }) => grid.rows)
  const share = sumOf(tables, ({ part }) => part.letters * site.noise.weightOf(part)) / site.noise.letters
  const length = sideways ? first.grid.columns.length : rows.length / site.pages.length
  const isMenu =
    headers.length === 0 && shareOf(tables, ({ part }) => part.linkLetters > part.letters * 0.8) > 0.5
  const certainty = isMenu ? 0.1 : sideways ? 0.5 : headers.length > 0 ? 1.8 : 0.4
  return {
    kind: 'table',
    score: Math.sqrt(Math.min(1, share * certainty) * (length / (length + 1.5))),
    rows: new Set(sideways ? [] : rows.map(({ element }) => element)),
    hasHeader: headers.length > 0,
    plan() {
      const heads = sideways ? [] : rows.flatMap(({ element }) => site.outline.parts.get(element) ?? [])
      const headings = headingColumns(
        heads.map((head) => ({ head, parts: [head] })),
        site,
      )
      return {
        layout: layoutFor(tables, site),
        columns: [...columnsOfTable(first.grid, rows), ...headings],
        noun: tables.length === site.pages.length ? titleOf(first) : undefined,
        onePerPage: sideways && first.grid.rows.length === 1,
      }
    },
  }
}

/** The data tables of the first page. Tables with the same headers are read as one. */
export function findTables(site: Site): TableFinding[] {
  const tables = innermostTables(site).flatMap((part) => {
    const element = part.element as Element
    return dataGridsOf(element).map((grid): Table => ({ part, element, grid }))
  })
  const kindOf = ({ part, grid }: Table): string =>
    JSON.stringify([
      grid.sideways,
      grid.sideways ? grid.headers : grid.columns.map(({ header }) => header),
      grid.headers.length > 0 || part.path,
    ])
  return [...groupBy(tables, kindOf).values()]
    .filter(([first]) => first?.part.page === 0)
    .map((alike) => findingOf(alike, site))
}
