import type { Locator, Page } from 'playwright-core'
import type { Group } from '../../template/format/group.ts'

const CONTAINS = /:i?contains\((["']?)(.*?)\1\)/g
const POSITION = /:(first|last|(?:eq|nth)\((-?\d+)\))(?![\w-])/g

/** A template's selector in the browser. jQuery's pseudo-classes are written in the driver's own syntax. */
export function locate(page: Page, selector: string): Locator {
  const css = selector
    .replace(CONTAINS, (_match, _quote, text: string) => `:has-text(${JSON.stringify(text)})`)
    .replace(POSITION, (_match, name: string, index?: string) => {
      return ` >> nth=${index ?? (name === 'first' ? 0 : -1)} >> css=:scope`
    })
  return page.locator(`css=${css}`)
}

function locateGroupRows(page: Page, { each, until, since, stack, table }: Group): Locator[] {
  if (table) {
    const tables = table.headers.reduce(
      (found, hasText) => found.filter({ hasText }),
      locate(page, table.css ?? 'table'),
    )
    return [tables.locator('css=tr:has(> td):not(:has(table))')]
  }
  if (!each) return []
  // Such a record is more than its match, so the siblings are kept too.
  return [(until ?? since ?? stack) ? locate(page, each).locator('xpath=../*') : locate(page, each)]
}

/** The elements that the template reads records from. */
export function locateRows(page: Page, groups: Group[]): Locator {
  const hasRows = (collection: string | undefined): boolean =>
    groups.some((group) => group.collection === collection && (group.each ?? group.table) !== undefined)
  return groups
    .filter(({ parent }) => !hasRows(parent))
    .flatMap((group) => locateGroupRows(page, group))
    .reduce((all, rows) => all.or(rows), page.locator('css=:not(*)'))
}
