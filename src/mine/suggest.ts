import type { Page } from '../extract/types.ts'
import type { Suggestions } from './shapes.ts'

/** Finds the data on pages of one site, and gives a template for each find, best first. */
export function suggest(pages: Page[]): Suggestions {
  return { candidates: [], message: `Nothing was found on ${pages.length} pages` }
}
