// Looks at a page beyond what its template reads. This runs where pages are read, as it needs their text.
import { readHeading } from '../../extract/landmarks.ts'
import { OpenPage } from '../../extract/open-page.ts'
import { valueIn } from '../../extract/record-values.ts'
import { textOf } from '../../extract/text.ts'
import type { ExtractedRecord, Page } from '../../extract/types.ts'
import { type GroupPlan, listPageFields } from '../group-plan.ts'
import type { Reading } from '../visit/reading.ts'
import { classifyEnding } from './ending.ts'
import { findLeftovers, type Leftover } from './leftovers.ts'
import { BLOCKED, SOLD_OUT } from './phrases.ts'
import { resembles, type Signature, signPage } from './signature.ts'

/** A longer text has the site's menus, in which any word may stand. */
const MAX_NOTICE_LENGTH = 500
/** A site's own notice keeps its menus and scripts, so a page that has shrunk this much comes from elsewhere. */
const MAX_SHRINKAGE = 10
const MIN_FULL_PAGE_BYTES = 20_000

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
  if (before.signature?.text === signature.text) return before.signature.former
  const group = groups[old.group] as GroupPlan
  if (before.rules && before.rules[old.group] !== group.ruleHash) return undefined
  const fields = listPageFields(group, detailGroup !== undefined)
  const values = findPageRecord(inspection, reading)?.values ?? {}
  if (resembles(fields, old.values, values) || SOLD_OUT.test(JSON.stringify(values))) return undefined
  if (fields.every(({ name }) => valueIn(old.values, name) === null)) return undefined
  const { text, layout } = before.signature ?? signPage(fields, old.values, [], { layout: '' })
  return { text, layout, wasAtAnotherUrl: before.url !== reading.url }
}

function sign(inspection: Inspection, reading: Reading, open: OpenPage): Signature | undefined {
  const { groups, detailGroup, before } = inspection
  const record = findPageRecord(inspection, reading)
  const wasExpected = reading.rejections?.some(({ cause }) => cause === 'otherPage') || before?.signature
  if (!record && (!wasExpected || reading.linksOnly || reading.emptyGroups.length > 0)) return undefined
  const fields = record ? listPageFields(groups[record.group] as GroupPlan, detailGroup !== undefined) : []
  const landmarks = (record && reading.landmarks) ?? { layout: '', heading: readHeading(open) }
  const others = reading.records.flatMap((other) => (other === record ? [] : [other.values]))
  const signature = signPage(fields, record?.values ?? {}, others, landmarks)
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
      former: [...former.values()],
      current: records.filter(inGroup),
      explained,
    })
  })
  if (detailGroup !== undefined) reading.answered = records[0]?.answered
  return leftovers
}

/** Whether a page has lost so much that it may not be the site's page at all. */
function hasLostContent({ before }: Inspection, { records, links, signature }: Reading): boolean {
  if (signature?.former) return !signature.saysNotFound
  if (!before || records.length > 0) return before?.looksBlocked === true
  return (
    before.records.length > 0 ||
    links.length * 2 <= before.links.length - 1 ||
    (before.next !== undefined && links.length === 0)
  )
}

/** Adds to a reading all that is needed to judge whether its page can be believed. */
export function inspectPage(inspection: Inspection, reading: Reading): void {
  const { groups, page, body, before } = inspection
  const open = new OpenPage(page)
  reading.rules = groups.map(({ ruleHash }) => ruleHash)
  reading.bytes = body.length
  reading.ending = classifyEnding(page, body)
  reading.signature = sign(inspection, reading, open)
  reading.landmarks = undefined
  if (hasLostContent(inspection, reading) && looksBlocked(inspection, open)) reading.looksBlocked = true
  if (!before || reading.linksOnly) return
  const leftovers = compareWithBefore(inspection, before, reading, open)
  if (leftovers.length > 0) reading.leftovers = leftovers
}
