import { readBoolean } from '../input.ts'
import type { Operator } from './operator.ts'

export const exists: Operator = {
  description: 'Whether it has a value',
  operand: 'flag',
  toFilter: (field, operand, path) => ({ kind: 'exists', field, value: readBoolean(operand, path) }),
}
