// What a visitor might do to see more of a list, where no link or form leads on.
import { type Element, isTag } from 'domhandler'
import { closest, parentElement, siblingElement } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { hasMoreTextThan } from '../../document/text.ts'
import { findSubmission } from '../../extract/links/pager-control.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { type Control, isUsable, listControls, listOnwardControls, writeControlSelector } from './controls.ts'
import { findCurrentPage, findPageControls } from './numbered-pager.ts'
import type { ActionGuess } from './types.ts'
import { ACTION_WORD, SCROLL_SIGN, TOOL_WORD } from './words.ts'

const SCRIPTS = compileSelector('script')
const MIN_SCROLLED_ROWS = 10
const MIN_ROWS_BEFORE_BUTTON = 4
/** A line such as "12 of 57" may stand between a list and its button. */
const MAX_TEXT_BEFORE_BUTTON = 80
/** As in a `<div>` around a table and its body. */
const MAX_LIST_DEPTH = 3

function holdsRows(element: Element, rowCount: number, depth: number): boolean {
  const children = element.children.filter(isTag)
  return (
    children.length >= rowCount ||
    (depth > 0 && children.some((child) => holdsRows(child, rowCount, depth - 1)))
  )
}

/** Whether the nearest long text before an element is a list, or else the last row of the list that it closes. */
function followsList(element: Element, rowCount: number): boolean {
  const parent = parentElement(element)
  if (!parent) return false
  for (let other = siblingElement(element, 'prev'); other; other = siblingElement(other, 'prev')) {
    if (holdsRows(other, rowCount, MAX_LIST_DEPTH)) return true
    if (hasMoreTextThan(other, MAX_TEXT_BEFORE_BUTTON)) break
  }
  return hasMoreTextThan(parent, MAX_TEXT_BEFORE_BUTTON)
    ? holdsRows(parent, rowCount + 1, 0) && !siblingElement(element, 'next')
    : followsList(parent, rowCount)
}

/** Whatever its label, a button that stands alone under a list is likely to lengthen it. */
function findButtonUnderList(controls: Control[], open: OpenPage, rowCount: number): string | undefined {
  if (rowCount < MIN_ROWS_BEFORE_BUTTON) return undefined
  const under = controls.filter(
    ({ element, words, url }) =>
      !url &&
      !ACTION_WORD.test(words) &&
      !TOOL_WORD.test(words) &&
      isUsable(element) &&
      !closest(element, ({ name }) => name === 'footer' || name === 'dialog') &&
      followsList(element, rowCount) &&
      !findSubmission([element], open.document),
  )
  return under.length === 1 ? writeControlSelector(under[0] as Control, open) : undefined
}

export function listPagingActions(open: OpenPage, rowCount: number): ActionGuess[] {
  if (open.page.kind !== 'html') return []
  if (!SCRIPTS.first(open.document) && !/\sonclick=/i.test(open.page.text)) return []
  const controls = listControls(open)
  const buttons = listOnwardControls(controls, open).flatMap(({ url, css }) => (url ? [] : css))
  const numbers = findPageControls(open, rowCount).filter(({ url }) => !url)
  const clicks = [...buttons, findCurrentPage(numbers)?.next ?? []].flat()
  const unnamed = findButtonUnderList(controls, open, rowCount)
  // What a script in another file does cannot be seen, but such lists come in round numbers.
  const isRound = rowCount >= MIN_SCROLLED_ROWS && [4, 5].some((factor) => rowCount % factor === 0)
  const mayScroll =
    SCROLL_SIGN.test(open.page.text) ||
    (isRound && SCRIPTS.all(open.document).some(({ attribs }) => attribs.src))
  return [
    ...clicks.map((click) => ({ action: { click, repeat: true } })),
    ...(unnamed && !clicks.includes(unnamed)
      ? [{ action: { click: unnamed, repeat: true }, isBlind: true }]
      : []),
    ...(mayScroll ? [{ action: { scroll: 'bottom', repeat: true } }] : []),
  ]
}
