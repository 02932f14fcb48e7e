import type { PublicRecord } from '../store/shapes.ts'
import type { FieldInfo } from '../template/fields.ts'

export type ExportField = Pick<FieldInfo, 'name' | 'type' | 'list' | 'label'> & {
  /** For `parent.city`, the field `city` of the record's `parent`. */
  ofParent?: ExportField
  /** For `rooms.price`, the field `price` of the row's `_child`. */
  ofChild?: ExportField
  /** The money field whose converted amount it is. */
  convertedFrom?: string
  /** It holds a money field's currency. By template, an ISO code or the field that has one. */
  currencySources?: Record<string, string>
}

export interface ExportSource {
  /** The collection's name. */
  name: string
  fields: ExportField[]
  /** A record has a row for each of its children, so its id repeats. */
  isJoined?: boolean
  /** The next page is asked for only once the reader has taken the last one. */
  pages: AsyncIterable<PublicRecord[]>
}

export interface ExportFormat {
  contentType: string
  extension: string
  /** The caller refuses a larger export before it starts. */
  maxRecords?: number
  /** It can hold records within records. The others get a column for each field of a parent or a child. */
  isNested?: boolean
  write(source: ExportSource): AsyncIterable<string | Uint8Array>
}
