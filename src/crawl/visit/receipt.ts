import { sumBy } from 'es-toolkit'
import type { CachedPage, PageRole } from '../../store/tables.ts'
import type { CollectionStats } from '../stats.ts'
import type { PageResult } from './page-result.ts'

/**
 * Says that a page's records were all stored just as it gave them. While the page is unchanged and they are untouched,
 * a crawl confirms them by their numbers, and neither loads nor compares them.
 */
export interface Receipt {
  /** The write sequence had come this far. */
  seq: number
  /** Their numbers, as ranges. */
  runs: [first: number, last: number][]
  /** What they add to a crawl's statistics. */
  tallies: CollectionStats[]
  /** Stands for the cached result, without its records. Paging looks at those, so a page of a chain has none. */
  summary?: { result: PageResult; role: PageRole | undefined; listing: string | undefined }
}

export function countRecords({ tallies }: Receipt): number {
  return sumBy(tallies, ({ records }) => records)
}

export function parseReceipt({ receipt }: Pick<CachedPage, 'receipt'>): Receipt | undefined {
  return receipt ? JSON.parse(receipt) : undefined
}
