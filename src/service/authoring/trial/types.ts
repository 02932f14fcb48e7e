import type { Page } from '../../../extract/types.ts'
import type { Route } from '../../../induce/discovery/types.ts'
import type { PageRows } from '../../../induce/trial/rows.ts'
import type { Template } from '../../../template/format/template.ts'
import type { TrialSite } from './site.ts'

/** A page with what a draft reads from it. */
export interface ReadPage extends PageRows {
  page: Page
}

/** What a trial has found out about one draft. */
export interface Survey {
  /** The session in which its pages were read. */
  site: TrialSite
  draft: Template
  route: Route
  read: ReadPage[]
  blankPages: Page[]
  isComplete: boolean
  /** Set where the draft was not made from the given pages, but from these: results, or what a script loads. */
  sources?: Page[]
  /** Why a page that the route leads to could not be read. */
  unread?: string | undefined
}

/** Gives the templates that some pages may have, best first. */
export type Drafter = (pages: Page[]) => Promise<Template[]>

export function collectRows(read: PageRows[]): Set<string> {
  return new Set(read.flatMap(({ rows }) => rows))
}

/** Adds a page if it has a row that the others lack, and says whether it did. */
export function addIfNew(read: ReadPage[], page: ReadPage): boolean {
  const known = collectRows(read)
  const isNew = page.rows.some((row) => !known.has(row))
  if (isNew) read.push(page)
  return isNew
}
