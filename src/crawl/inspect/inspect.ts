// Looks at a page beyond what its template reads. This runs where pages are read, as it needs their text.
import { readHeading } from '../../extract/landmarks.ts'
import { OpenPage } from '../../extract/open-page.ts'
import { valueIn } from '../../extract/record-values.ts'
import { textOf } from '../../extract/text.ts'
import type { ExtractedRecord, Page } from '../../extract/types.ts'
import { type GroupPlan, listPageFields } from '../group-plan.ts'
import type { Reading } from '../visit/reading.ts'
import { findMovedColumn, readHeaders } from './columns.ts'
import { classifyEnding } from './ending.ts'
import { findLeftovers, type Leftover } from './leftovers.ts'
import { BLOCKED, CHALLENGE, ERROR, SOLD_OUT } from './phrases.ts'
import { includesWords } from './rows.ts'
import {
  isNamedIn,
  isReplaced,
  resembles,
  type Signature,
  shareWords,
  signList,
  signPage,
} from './signature.ts'

/** A longer text has the site's menus, in which any word may stand. */
const MAX_NOTICE_LENGTH = 500
/** A site's own notice keeps its menus and scripts, so a page that has shrunk this much comes from elsewhere. */
const MAX_SHRINKAGE = 10
const MIN_FULL_PAGE_BYTES = 20_000
const MAX_REFUSAL_LINKS = 5
const MAX_ERROR_LENGTH = 120

export interface Inspection {
  groups: GroupPlan[]
  page: Page
  body: Uint8Array
  /** For a detail page, the group whose records it completes. */
  detailGroup: number | undefined
  before: Reading | undefined
}

function listRecords(reading: Reading, detailGroup: number | undefined): ExtractedRecord[] {
  if (detailGroup === undefined) return reading.records
  return [{ id: '', group: detailGroup, values: reading.detail ?? {}, answered: reading.answered }]
}

function findPageRecord({ groups, detailGroup }: Inspection, reading: Reading): ExtractedRecord | undefined {
  return listRecords(reading, detailGroup).find(
    ({ group }) => detailGroup !== undefined || (groups[group]?.repeated === false && !groups[group].isChild),
  )
}

function looksBlocked({ body, before }: Inspection, open: OpenPage): boolean {
  const { kind, text } = open.page
  const formerBytes = before?.bytes ?? 0
  if (kind === 'html' && formerBytes > MIN_FULL_PAGE_BYTES && body.length * MAX_SHRINKAGE < formerBytes)
    return true
  const shown = open.isMarkup ? textOf(open.document) : text
  return BLOCKED.test(`${readHeading(open)}\n${shown.length < MAX_NOTICE_LENGTH ? shown : ''}`)
}

/** Says what the page was, if it has lost all that it said, now or when it was last read. */
function findFormer(inspection: Inspection, reading: Reading, signature: Signature): Signature['former'] {
  const { groups, detailGroup, before } = inspection
  const old = before && findPageRecord(inspection, before)
  if (!before || !old) return undefined
  if (before.signature?.text === signature.text)
    return before.signature.layout === signature.layout ? before.signature.former : undefined
  const group = groups[old.group] as GroupPlan
  if (before.rules && before.rules[old.group] !== group.ruleHash) return undefined
  const fields = listPageFields(group, detailGroup !== undefined)
  const record = findPageRecord(inspection, reading)
  const values = record?.values ?? {}
  const heading = record ? '' : readHeading(new OpenPage(inspection.page))
  const keepsName = Object.values(old.values).some(
    (value) => typeof value === 'string' && shareWords(value, heading),
  )
  const isSimilar =
    keepsName ||
    resembles(fields, old.values, values) ||
    (!signature.saysNotFound && SOLD_OUT.test(JSON.stringify(values)))
  if (fields.every(({ name }) => valueIn(old.values, name) === null)) return undefined
  const { text, layout } = before.signature ?? signPage(fields, old.values, [], { layout: '' })
  return { text, layout, wasAtAnotherUrl: before.url !== reading.url, isSimilar }
}

/** A site that ignores a parameter gives one search's results for another, which would be stored as the other's. */
function signResults({ groups, before }: Inspection, { records }: Reading): Signature | undefined {
  const rows = records.filter(({ group }) => groups[group]?.isList && groups[group].usesParams)
  if (rows.length === 0) return undefined
  const signature = signList(
    rows.map(({ group, values }) => groups[group]?.content.map(({ name }) => valueIn(values, name))),
  )
  if (!before?.signature) return signature
  const ids = new Set(rows.map(({ id }) => id))
  const hasLostAll =
    groups[rows[0]?.group ?? 0]?.hasKey &&
    before.records.length > 1 &&
    !before.records.some(({ id }) => ids.has(id))
  if (before.signature.text === signature.text) signature.former = before.signature.former
  else if (hasLostAll)
    signature.former = { text: before.signature.text, layout: '', wasAtAnotherUrl: false, isSimilar: false }
  return signature
}

function sign(inspection: Inspection, reading: Reading, open: OpenPage): Signature | undefined {
  const { groups, detailGroup, before } = inspection
  const record = findPageRecord(inspection, reading)
  const wasExpected =
    reading.rejections?.some(({ cause }) => cause === 'otherPage') ||
    (before?.signature && !before.signature.isList)
  if (!record && (!wasExpected || reading.linksOnly || reading.emptyGroups.length > 0))
    return signResults(inspection, reading)
  const fields = record ? listPageFields(groups[record.group] as GroupPlan, detailGroup !== undefined) : []
  const landmarks = (record && reading.landmarks) ?? { layout: '', heading: readHeading(open) }
  const others = reading.records.flatMap((other) => (other === record ? [] : [other.values]))
  const signature = signPage(fields, record?.values ?? {}, others, landmarks)
  if (inspection.page.requestKey !== reading.url && isNamedIn(reading.url, fields, record?.values ?? {}))
    signature.isNamedInUrl = true
  const former = findFormer(inspection, reading, signature)
  return former ? { ...signature, former } : signature
}

function compareWithBefore(
  inspection: Inspection,
  before: Reading,
  reading: Reading,
  open: OpenPage,
): Leftover[] {
  const { groups, detailGroup } = inspection
  const [oldRecords, records] = [listRecords(before, detailGroup), listRecords(reading, detailGroup)]
  const explained = new Set(
    reading.rejections
      ?.filter(({ cause }) => cause === 'excluded' || cause === 'unreadable')
      .map(({ id }) => id),
  )
  const leftovers = groups.flatMap((group, index) => {
    if (reading.emptyGroups.includes(index) || index !== (detailGroup ?? index)) return []
    const inGroup = (record: ExtractedRecord): boolean => record.group === index
    // What a changed template leaves out may well be meant to go, unless it was lost before the change.
    const former = new Map(
      (before.rules?.[index] === group.ruleHash ? oldRecords : [])
        .filter(inGroup)
        .map((old) => [old.id, old]),
    )
    for (const leftover of before.leftovers?.filter(inGroup) ?? []) former.set(leftover.id, leftover)
    return findLeftovers({
      open,
      group: detailGroup === undefined ? group : { ...group, repeated: false, readsSource: false },
      fields: listPageFields(group, detailGroup !== undefined),
      unreadable: new Set(
        reading.problems.flatMap(
          ({ collection, field, raw }) =>
            (collection === group.collection && /\d/.test(raw ?? '') && field) || [],
        ),
      ),
      former: [...former.values()],
      current: records.filter(inGroup),
      explained,
      layouts: [before.signature?.layout, reading.signature?.layout],
    })
  })
  if (detailGroup !== undefined) reading.answered = records[0]?.answered
  return leftovers
}

/** Whether a page has lost so much that it may not be the site's page at all. */
function hasLostContent({ before }: Inspection, { records, links, signature }: Reading): boolean {
  if (isReplaced(signature)) return !signature?.saysNotFound && !signature?.isList
  if (!before || records.length > 0 || signature) return before?.looksBlocked === true
  return (
    before.records.length > 0 ||
    links.length * 2 <= before.links.length - 1 ||
    (before.next !== undefined && links.length === 0)
  )
}

/** Whether a page has nothing to give but a block or an error, which is believed even if the page is new. */
function isRefusal({ detailGroup, before }: Inspection, reading: Reading, open: OpenPage): boolean {
  const [record, second] = listRecords(reading, detailGroup)
  if (second || reading.signature?.isTyped || reading.links.length > MAX_REFUSAL_LINKS) return false
  if (record && !reading.signature) return false
  const texts = Object.values(record?.values ?? {}).filter((value) => typeof value === 'string')
  if (texts.length > 0) {
    const mayBeError = isReplaced(reading.signature) || (!before && texts.length === 1)
    return texts.some(
      (text) => text.length < MAX_ERROR_LENGTH && (CHALLENGE.test(text) || (mayBeError && ERROR.test(text))),
    )
  }
  const heading = readHeading(open)
  const shown = open.isMarkup ? textOf(open.document) : open.page.text
  return (
    CHALLENGE.test(heading) || ERROR.test(shown.length < MAX_NOTICE_LENGTH ? `${heading}\n${shown}` : heading)
  )
}

function compareColumns({ groups, page, before }: Inspection, reading: Reading): void {
  const index = groups.findIndex(({ columns }) => columns)
  const { columns, ruleHash } = groups[index] ?? {}
  if (!columns || reading.records.length === 0) return
  reading.headers = readHeaders(page, columns)
  if (before?.headers && reading.headers && before.rules?.[index] === ruleHash)
    reading.movedColumn = findMovedColumn(before.headers, reading.headers, columns)
}

/** A list that has really become shorter seldom ends with a page as full as when it went on. */
function findLostPager(before: Reading, { next, records }: Reading, { text }: Page): Reading['lostPager'] {
  const url = before.next ?? before.lostPager?.url
  if (next !== undefined || url === undefined || records.length < before.records.length) return undefined
  const { pathname, search } = new URL(url)
  return { url, isStillShown: includesWords(text.replaceAll('&amp;', '&'), (search || pathname).slice(1)) }
}

/** "Sold out" in the place of a required price is no reading fault: the record has gone. */
function excludeSoldOut({ rejections = [], problems }: Reading): void {
  const unreadable = rejections.filter(({ cause }) => cause === 'unreadable')
  if (unreadable.length > 0 && problems.every(({ raw }) => raw === undefined || SOLD_OUT.test(raw)))
    for (const rejection of unreadable) rejection.cause = 'excluded'
}

/** Adds to a reading all that is needed to judge whether its page can be believed. */
export function inspectPage(inspection: Inspection, reading: Reading): void {
  const { groups, page, body, before } = inspection
  const open = new OpenPage(page)
  reading.rules = groups.map(({ ruleHash }) => ruleHash)
  excludeSoldOut(reading)
  reading.bytes = body.length
  reading.ending = classifyEnding(
    page,
    body,
    reading.records.some(({ group }) => groups[group]?.isList),
  )
  reading.signature = sign(inspection, reading, open)
  reading.landmarks = undefined
  if (hasLostContent(inspection, reading) && looksBlocked(inspection, open)) reading.looksBlocked = true
  compareColumns(inspection, reading)
  if (isRefusal(inspection, reading, open)) reading.isRefusal = reading.looksBlocked = true
  if (!before || reading.linksOnly) return
  reading.lostPager = findLostPager(before, reading, page)
  if ((reading.records.length < before.records.length || before.showsError) && ERROR.test(page.text))
    reading.showsError = true
  const leftovers = compareWithBefore(inspection, before, reading, open)
  if (leftovers.length > 0) reading.leftovers = leftovers
}
