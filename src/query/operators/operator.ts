import { fieldTypes } from '../../types/registry.ts'
import type { ScalarValue } from '../../types/value.ts'
import type { QueryField } from '../fields.ts'
import type { Filter } from '../filter.ts'
import { readOperand, rejectQuery } from '../input.ts'

export interface Operator {
  /** For OpenAPI and GraphQL. */
  description: string
  /** What it takes: a value of the field's type, a list of them, or true or false. */
  operand: 'value' | 'list' | 'flag'
  /** Throws `query_invalid` for a bad operand, which stands at `path` in the request. */
  toFilter(field: QueryField, operand: unknown, path: string): Filter
}

/** Reads a value of the field's type. */
export function readFieldOperand({ type }: QueryField, value: unknown, path: string): ScalarValue {
  const { compare, label } = fieldTypes[type]
  if (compare) return readOperand(compare.operand, value, path)
  return rejectQuery(
    path,
    `a ${label.toLowerCase()} can only be tested with \`exists\`; a search takes \`near\``,
  )
}
