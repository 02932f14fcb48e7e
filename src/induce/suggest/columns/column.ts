import type { Rule } from '../../../template/format/field.ts'

/** A field before it has its final name and type. */
export interface DraftColumn {
  rule: Rule
  /** Rules for records of another layout, tried when the first gives nothing. */
  alternatives?: Rule[]
  /** The header or label that the page gives it. */
  label?: string | undefined
  /** A name from the markup, or for its role. */
  name?: string | undefined
  /** A date from outside the records, wanted only if they have none of their own. */
  isFallback?: boolean
}

/** The most fields that a table or a structured item gives. */
export const MAX_COLUMNS = 200
