import type { Layout } from '../../records/regions/layout.ts'
import type { DraftColumn } from '../columns/column.ts'

/** Items of one type that the pages describe for programs. */
export interface ItemSet {
  type: string | undefined
  /** On the first page. */
  count: number
  columns: DraftColumn[]
  layout(): Layout
}
