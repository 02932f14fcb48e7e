// An entry may move to another page as its markup changes, and then no page has both had it and lost it.
import { isTag } from 'domhandler'
import { isInvisible } from '../../../document/display.ts'
import { visibleTextNodes } from '../../../document/text.ts'
import type { OpenPage } from '../../../extract/open-page.ts'
import { SOLD_OUT } from '../../../extract/phrases.ts'
import type { GroupPlan } from '../../group-plan.ts'

const MAX_TEXTS = 2000
const MAX_TEXT_LENGTH = 300

/** The texts of the rows that stand among a list's own, and that its selector does not match. */
export function listUnreadTexts(open: OpenPage, { rows, keepsSoldOut }: GroupPlan): string[] {
  const matches = new Set(rows?.all(open.document))
  const tags = new Set([...matches].map(({ name }) => name))
  const siblings = [...new Set([...matches].map(({ parent }) => parent))].flatMap(
    (parent) => parent?.children ?? [],
  )
  const texts = siblings.flatMap((row) => {
    if (!isTag(row) || matches.has(row) || !tags.has(row.name) || isInvisible(row)) return []
    const shown = visibleTextNodes(row)
    return !keepsSoldOut && SOLD_OUT.test(`${shown.join(' ')} ${row.attribs.class}`) ? [] : shown
  })
  return [...new Set(texts)].filter((text) => text.length <= MAX_TEXT_LENGTH).slice(0, MAX_TEXTS)
}
