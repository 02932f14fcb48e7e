import { uniq } from 'es-toolkit'
import { leadsOn } from '../../discover/next-request.ts'
import { OpenPage } from '../../extract/open-page.ts'
import { ERROR, SOLD_OUT } from '../../extract/phrases.ts'
import type { ExtractedRecord, Page } from '../../extract/types.ts'
import { listPageFields } from '../group-plan.ts'
import type { PageResult } from '../visit/page-result.ts'
import { hasLostContent, isRefusal, looksBlocked } from './blocks.ts'
import { findMovedColumn, readHeaders } from './columns.ts'
import { computeSignature } from './compute-signature.ts'
import { classifyEnding } from './ending.ts'
import { mayBeErrorBody } from './error-body.ts'
import { type Inspection, listRecords } from './inspection.ts'
import type { Leftover } from './leftovers/comparison.ts'
import { compareList } from './leftovers/in-list.ts'
import { comparePage } from './leftovers/in-page.ts'
import { includesWords } from './leftovers/rows.ts'
import { listUnreadTexts } from './leftovers/unread-rows.ts'
import { isReplaced } from './signature.ts'
import { contradictsTotal, listStatedTotals } from './stated-total.ts'

/** JSON that still has a cursor, perhaps under a new name, or says that more follows. */
const SAYS_MORE = /"(?:next|continuation)\w*"\s*:\s*"[^"]|"has_?(?:more|next)\w*"\s*:\s*true/i

/** Also marks a number as answered where it is missing because the page says that the thing is sold out. */
function compareWithBefore(
  inspection: Inspection,
  before: PageResult,
  result: PageResult,
  open: OpenPage,
): Leftover[] {
  const { groups, detailGroup } = inspection
  const [oldRecords, records] = [listRecords(before, detailGroup), listRecords(result, detailGroup)]
  const explained = new Set(
    result.rejections
      ?.filter(({ cause }) => cause === 'excluded' || cause === 'unreadable')
      .map(({ id }) => id),
  )
  const leftovers = groups.flatMap((group, index) => {
    const isOwner = index === detailGroup
    if (result.emptyGroups.includes(index) || !(isOwner || group.owner === detailGroup)) return []
    const inGroup = (record: ExtractedRecord): boolean => record.group === index
    // What a changed template leaves out may well be meant to go, unless it was lost before the change.
    const former = new Map(
      (before.rules?.[index] === group.ruleHash ? oldRecords : [])
        .filter(inGroup)
        .map((old) => [old.id, old]),
    )
    for (const leftover of before.leftovers?.filter(inGroup) ?? []) former.set(leftover.id, leftover)
    const compare = group.repeated && !isOwner ? compareList : comparePage
    return compare({
      open,
      group: isOwner ? { ...group, readsSource: false } : group,
      fields: listPageFields(group, isOwner),
      unreadable: new Set(
        result.problems.flatMap(
          ({ collection, field, raw }) =>
            (collection === group.collection && /\d/.test(raw ?? '') && field) || [],
        ),
      ),
      former: [...former.values()],
      current: records.filter(inGroup),
      explained,
      layouts:
        group.owner === undefined
          ? [before.signature?.layout, result.signature?.layout]
          : [undefined, undefined],
    })
  })
  if (detailGroup !== undefined) result.answered = records[0]?.answered
  return leftovers
}

function compareColumns({ groups, page, before, detailGroup }: Inspection, result: PageResult): void {
  const index = groups.findIndex(({ columns, owner }) => columns && owner === detailGroup)
  const { columns, ruleHash } = groups[index] ?? {}
  if (!columns || result.records.length === 0) return
  result.headers = readHeaders(page, columns)
  if (before?.headers && result.headers && before.rules?.[index] === ruleHash)
    result.movedColumn = findMovedColumn(before.headers, result.headers, columns)
}

/** The rows of its first group, which a stated total counts. */
function countRows({ feed, records }: PageResult): number {
  return feed?.rows ?? records.filter(({ group }) => group === records[0]?.group).length
}

/** A list that has really become shorter seldom ends with a page as full as when it went on. */
function findLostPager(before: PageResult, now: PageResult, page: Page): PageResult['lostPager'] {
  if (leadsOn(now) || !(leadsOn(before) || before.lostPager) || now.records.length < before.records.length)
    return undefined
  const url = before.next ?? before.lostPager?.url
  const saysMore = page.kind === 'json' && SAYS_MORE.test(page.text)
  const totals = page.kind === 'html' ? uniq(listStatedTotals(page)) : undefined
  if (url === undefined) return { totals, isStillShown: saysMore }
  const { pathname, search } = new URL(url)
  return {
    url,
    totals,
    isStillShown:
      saysMore || includesWords(page.text.replaceAll('&amp;', '&'), (search || pathname).slice(1)),
  }
}

/** "Sold out" in the place of a required price is no reading fault: the record has gone. */
function excludeSoldOut({ rejections = [], problems }: PageResult): void {
  const unreadable = rejections.filter(({ cause }) => cause === 'unreadable')
  const texts = unreadable.length > 0 ? problems.flatMap(({ raw }) => raw ?? []) : []
  if (texts.length > 0 && texts.every((text) => SOLD_OUT.test(text)))
    for (const rejection of unreadable) rejection.cause = 'excluded'
}

/** Adds to a result all that is needed to judge whether its page can be trusted. */
export function inspectPage(inspection: Inspection, result: PageResult): void {
  const { groups, page, body, before } = inspection
  const open = new OpenPage(page)
  result.rules = groups.map(({ ruleHash }) => ruleHash)
  excludeSoldOut(result)
  if (!result.detail) result.claims = inspection.readClaims?.(open)
  result.bytes = body.length
  result.ending = classifyEnding(
    page,
    body,
    result.records.some(({ group }) => groups[group]?.isList),
  )
  result.signature = computeSignature(inspection, result, open)
  result.landmarks = undefined
  if (hasLostContent(inspection, result) && looksBlocked(inspection, open)) result.looksBlocked = true
  compareColumns(inspection, result)
  if (isRefusal(inspection, result, open)) result.isRefusal = result.looksBlocked = true
  const isBare =
    result.records.length + result.emptyGroups.length + result.links.length === 0 && !result.detail
  if (isBare && mayBeErrorBody(open, body.length)) result.mayBeError = true
  if (!before || result.linksOnly) return
  result.lostPager = findLostPager(before, result, page)
  // A part of a large feed has only some of its rows.
  const [rowsBefore, rows] = [
    countRows(before),
    page.otherParts ? Number.POSITIVE_INFINITY : countRows(result),
  ]
  const hasLostRows = result.records.length < before.records.length || rows < rowsBefore
  if (
    ((hasLostRows || before.showsError) && ERROR.test(page.text)) ||
    contradictsTotal(page, rowsBefore, rows)
  )
    result.showsError = true
  // A page in mid-list that is as full as it was has no row to spare.
  const mayHideRows = !leadsOn(result) || result.records.length < before.records.length || before.unreadTexts
  const lists = groups.filter(
    ({ mayMove, ruleHash }, index) => mayMove && mayHideRows && before.rules?.[index] === ruleHash,
  )
  const unreadTexts = open.isMarkup ? lists.flatMap((group) => listUnreadTexts(open, group)) : []
  if (unreadTexts.length > 0) result.unreadTexts = unreadTexts
  const hasReturned = before.formerRecords && before.signature?.former?.text === result.signature?.text
  if (isReplaced(result.signature)) result.formerRecords = before.formerRecords ?? before.records
  const lastOwn = hasReturned
    ? { ...before, records: before.formerRecords ?? [], signature: undefined }
    : before
  const leftovers = compareWithBefore(inspection, lastOwn, result, open)
  if (leftovers.length > 0) result.leftovers = leftovers
}
