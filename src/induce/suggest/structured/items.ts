import type { DraftColumn } from '../columns/column.ts'
import type { Layout } from '../finding.ts'

/** Items of one type that the pages describe for programs. */
export interface ItemSet {
  type: string | undefined
  /** On the first page. */
  count: number
  columns: DraftColumn[]
  layout(): Layout
}
