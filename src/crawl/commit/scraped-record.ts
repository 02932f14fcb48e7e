import type { Values } from '../../extract/types.ts'
import { saveStaged } from '../../store/crawl/staged.ts'
import type { WriteContext } from '../../store/store.ts'
import { detailPageKey, isFirstOutcome } from '../frontier.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import { listExpiries } from '../policy/expiry.ts'
import type { CrawlProgress } from '../progress.ts'
import type { Visit } from '../visit/visit.ts'

/** A record as one page of a crawl gave it. */
export interface ScrapedRecord {
  id: string
  parentId: string | undefined
  group: number
  values: Values
  url: string
  pageKey: string
  position: number
  /** Key of the detail page that has yet to complete it. */
  waitsFor?: string
  /** Its page is not trusted. */
  doubted?: boolean
  /** The stored values that it would replace, when it has kept nothing of its page's. */
  replaces?: Values
  /** Its page is a block or an error. */
  isRefusal?: boolean
  /** Its page may yet turn out to be a soft 404, once all pages can be compared. */
  dubious?: boolean
  /** Its page redirects, or has changed its text, so another page with the same record is the likelier owner. */
  isNewcomer?: boolean
  /** Its page is no longer linked, and was requested only to see whether the record is still there. */
  unlinked?: boolean
  /** Its page was read for the second time. */
  isSecondLook?: boolean
  /** Its page was interrupted and is read again, so it replaces what the same row gave then. */
  isReread?: boolean
  /** It would take a stored value away, so its page gets a recheck. */
  lossy?: boolean
  answered?: string[]
  /** Fields that are null although the page still shows their stored values. */
  leftovers?: string[]
  /** By which factor each number differs from the stored one, where that is large. */
  jumps?: Record<string, number>
  /** Most of the numbers on its page jump. */
  pageJumps?: boolean
  /** Its page shows something that it no longer gives, so its new records may be misread. */
  isBesideLeftovers?: boolean
  /** Its detail page failed, so the stored values stand in for that page's. */
  isPartial?: boolean
  /** It is not in the store. */
  isFresh?: boolean
  /** It is in the crawl's statistics. */
  tallied?: boolean
  /** For a record from a detail page: the computed id of the record that links to it, and that record's page. */
  owner?: { id: string; pageKey?: string }
  /** Its own and its ancestors' `expires` values, as far as they were known when its page was read. */
  expiries?: string[]
  /** It is past its `expires`, and is staged only so that the crawl knows that it has seen it. */
  expired?: boolean
  /** The stored values of the merged lists that it would change. */
  storedLists?: Values
  /** By page key, the lists of dubious pages, which count only if those pages turn out to be real. */
  pendingLists?: Record<string, Values>
}

export function stage(
  writer: WriteContext,
  crawl: number,
  progress: CrawlProgress,
  records: ScrapedRecord[],
): Promise<void> {
  progress.hasStaged ||= records.length > 0
  if (records.some(({ storedLists, pendingLists }) => storedLists ?? pendingLists))
    progress.hasStagedLists = true
  return saveStaged(writer, crawl, records)
}

/** The records of a page that is not a detail page. An expired one loses its `detailUrl`, so that it is not followed. */
export function listScrapedRecords(plan: CrawlPlan, visit: Visit): ScrapedRecord[] {
  const { entry, state, result } = visit
  if (!result || result.feed || visit.receipt || visit.doubt === 'repeat' || entry.task.via === 'detail')
    return []
  const lostFields = new Map(result.leftovers?.map(({ id, fields }) => [id, fields]))
  const expiriesById = listExpiries(plan.groups, result.records)
  const flags: Partial<ScrapedRecord> = {}
  if (state === 'suspect') flags.doubted = true
  if (result.isRefusal) flags.isRefusal = true
  if (visit.doubt === 'dubious') flags.dubious = true
  if (flags.dubious && (visit.target !== undefined || result.signature?.former)) flags.isNewcomer = true
  if (entry.firstState === 'unlinked') flags.unlinked = true
  if (!isFirstOutcome(visit)) flags.isSecondLook = true
  if (lostFields.size > 0) flags.isBesideLeftovers = true
  const { url } = result
  return result.records.map((record) => {
    const { id, parentId, group, values, answered } = record
    const scraped: ScrapedRecord = {
      id,
      parentId,
      group,
      values,
      url,
      pageKey: entry.key,
      position: entry.position,
      answered,
      leftovers: lostFields.get(id),
      ...flags,
    }
    if (visit.isReread?.(id)) scraped.isReread = true
    if (expiriesById.size > 0) {
      scraped.expiries = expiriesById.get(id)
      if (scraped.expiries?.some((value) => plan.isPast(value))) record.detailUrl = undefined
    }
    if (record.detailUrl === undefined) {
      for (const { name, onDetailPage } of (plan.groups[group] as GroupPlan).fields.values())
        if (onDetailPage) values[name] = null
    } else if (!flags.doubted && !flags.unlinked) scraped.waitsFor = detailPageKey(group, record.detailUrl)
    return scraped
  })
}
