// Recognises block pages and error messages.

import { visibleText } from '../../document/text.ts'
import { readHeading } from '../../extract/landmarks.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { BLOCKED, CHALLENGE, ERROR, NOTHING_THERE } from '../../extract/phrases.ts'
import type { PageResult } from '../visit/page-result.ts'
import { type Inspection, listRecords } from './inspection.ts'
import { isReplaced } from './signature.ts'

/** A longer text has the site's menus, in which any word may stand. */
const MAX_NOTICE_LENGTH = 500
/** A site's own notice keeps its menus and scripts, so a page that has shrunk this much comes from elsewhere. */
const MAX_SHRINKAGE = 10
const MIN_FULL_PAGE_BYTES = 20_000
const MAX_REFUSAL_LINKS = 5
const MAX_ERROR_LENGTH = 120

/** Whether a page has lost so much that it may not be the site's page at all. */
export function hasLostContent({ before }: Inspection, { records, links, signature }: PageResult): boolean {
  if (isReplaced(signature)) return !signature?.saysNotFound && !signature?.isList
  if (!before || records.length > 0 || signature) return before?.looksBlocked === true
  return (
    before.records.length > 0 ||
    links.length * 2 <= before.links.length - 1 ||
    (before.next !== undefined && links.length === 0)
  )
}

export function looksBlocked({ body, before }: Inspection, open: OpenPage): boolean {
  const { kind, text } = open.page
  const formerBytes = before?.bytes ?? 0
  if (kind === 'html' && formerBytes > MIN_FULL_PAGE_BYTES && body.length * MAX_SHRINKAGE < formerBytes)
    return true
  const shown = open.isMarkup ? visibleText(open.document) : text
  return BLOCKED.test(`${readHeading(open)}\n${shown.length < MAX_NOTICE_LENGTH ? shown : ''}`)
}

/** Whether a page has nothing to give but a block or an error, which is trusted even if the page is new. */
export function isRefusal({ detailGroup, before }: Inspection, result: PageResult, open: OpenPage): boolean {
  const [record, second] = listRecords(result, detailGroup)
  if (second || result.signature?.isTyped || result.links.length > MAX_REFUSAL_LINKS) return false
  if (record && !result.signature) return false
  // A page that says that it has no results has none to lose, whatever else it says.
  if (result.emptyGroups.length > 0 && !before?.records.length) return false
  const texts = Object.values(record?.values ?? {}).filter((value) => typeof value === 'string')
  if (texts.length > 0) {
    const mayBeError = isReplaced(result.signature) || (!before && texts.length === 1)
    return texts.some(
      (text) => text.length < MAX_ERROR_LENGTH && (CHALLENGE.test(text) || (mayBeError && ERROR.test(text))),
    )
  }
  const heading = readHeading(open)
  const shown = open.isMarkup ? visibleText(open.document) : open.page.text
  const notice = shown.length < MAX_NOTICE_LENGTH ? `${heading}\n${shown}` : heading
  return (
    CHALLENGE.test(heading) ||
    (ERROR.test(notice) && (result.emptyGroups.length > 0 || !NOTHING_THERE.test(notice)))
  )
}
