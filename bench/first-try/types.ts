import type { seeded } from '../../test/support/random.ts'

export type Random = ReturnType<typeof seeded>

export type Column = {
  name: string
  label: string
  type: 'text' | 'count' | 'money' | 'date'
  /** Shown on the row's own page, and not in the list. */
  isDetail?: boolean
}

/** A date is held as `2027-03-04`. */
export type Row = Record<string, string | number>

/** What a site lists, which also decides what its key can be. */
export type Subject = {
  title: string
  columns: Column[]
  row(index: number, random: Random): Row
  /** Whether each row's first value links to a page of its own. */
  hasPages?: boolean
}

export type Locale = { lang?: string; money(amount: number): string; date(day: string): string }

export type Cell = Column & { html: string }

/** Writes a list, given each row's cells. */
export type Markup = (rows: Cell[][]) => string

/** What a navigation builds a site from. */
export type Parts = {
  random: Random
  rows: Row[]
  pageSize: number
  columns: Column[]
  list(rows: Row[]): string
  page(main: string): string
}

export type Request = { path: string; params: URLSearchParams }

/** How a site leads to its rows. */
export type Navigation = (parts: Parts) => {
  /** The one URL that the user gives. */
  entry: string
  /** HTML, JSON, or nothing for a 404. */
  respond(request: Request): string | object | undefined
  /** Columns that only the search tells, which this has added to the rows. */
  searchColumns?: Column[]
}

export type Kinds = {
  subject: Record<string, Subject>
  locale: Record<string, Locale>
  markup: Record<string, Markup>
  navigation: Record<string, Navigation>
}
