import type { Page } from '../../extract/types.ts'
import type { BrowserAction } from '../../template/format/browser-action.ts'
import type { Fields } from '../../template/format/field.ts'
import type { Next } from '../../template/format/next.ts'
import type { Template } from '../../template/format/template.ts'
import type { Question } from '../trial/shapes.ts'

/** How a proposed template reaches its pages. */
export interface Route extends Pick<Template, 'discover' | 'fetch'> {
  /** Fields that read the parameters of a search. */
  paramFields?: Fields
  /** Those of them that tell one search from another. */
  paramKey?: string[]
  questions?: Question[]
}

/** A way in which a list may go on. */
export interface PagerGuess {
  next?: Next
  /** Where the list then starts. Only the `links` model can take such a guess. */
  start?: string
  /** In place of `next`, a regex for the links to all its pages. */
  follow?: string
  /** Nothing on the page shows it, but many sites work so. */
  isBlind?: true
}

/** Something to do in a browser that may lengthen a list. */
export interface ActionGuess {
  action: BrowserAction
  /** The button is known only by its place, so it may do anything. */
  isBlind?: boolean
}

/** What one page says about the rest of its list. Guesses come likeliest first. */
export interface PagingClues {
  /** URLs that may be nearer to the start of the list. */
  earlierPages: string[]
  pagers: PagerGuess[]
  lastPage?: string
  /** Its pager shows a higher number than its own. */
  hasLaterPages?: boolean
  /** The length of the whole list. */
  total?: number
  /** Links to its parts by letter or by year, and a regex for them. */
  index?: { urls: string[]; follow: string } | undefined
}

/** What a trial has found. */
export interface Evidence {
  route: Route
  /** Pages with records, each with the parameters of its request. */
  pages: Page[]
  /** Pages that the route leads to, and that have no records: an empty search, a gap in a series. */
  blankPages: Page[]
  /** `pages` are all that the route leads to. */
  isComplete: boolean
}
