import type { Values } from '../../extract/types.ts'
import { saveStaged } from '../../store/crawl/staged.ts'
import type { WriteContext } from '../../store/store.ts'
import type { CrawlProgress } from '../progress.ts'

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
  /** Its page is not believed. */
  doubted?: boolean
  /** The stored values that it would replace, when it has kept nothing of its page's. */
  replaces?: Values
  /** Its page is a block or an error. */
  isRefusal?: boolean
  /** Its page may yet turn out to be a soft 404, once all pages can be compared. */
  dubious?: boolean
  /** Its page redirects, or has changed its text, so another page with the same record is the likelier owner. */
  isNewcomer?: boolean
  /** Its page is no longer linked, and was asked for only to see whether the record is still there. */
  unlinked?: boolean
  /** Its page was read for the second time. */
  isSecondLook?: boolean
  /** It would take a stored value away, so its page gets a second look. */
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
  /** It is in the crawl's tallies. */
  tallied?: boolean
}

export function stage(
  writer: WriteContext,
  crawl: number,
  progress: CrawlProgress,
  records: ScrapedRecord[],
): Promise<void> {
  progress.hasStaged ||= records.length > 0
  return saveStaged(writer, crawl, records)
}
