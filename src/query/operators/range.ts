import type { Comparison } from '../filter.ts'
import { type Operator, readFieldOperand } from './operator.ts'

function comparison(sign: Comparison, description: string): Operator {
  return {
    description,
    operand: 'value',
    toFilter: (field, operand, path) => ({
      kind: 'compare',
      field,
      sign,
      value: readFieldOperand(field, operand, path),
    }),
  }
}

export const gt = comparison('>', 'Is above this value')
export const gte = comparison('>=', 'Is this value or above')
export const lt = comparison('<', 'Is below this value')
export const lte = comparison('<=', 'Is this value or below')
