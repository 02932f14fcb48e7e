import { type Operator, readFieldOperand } from './operator.ts'

export const eq: Operator = {
  description: 'Equals this value; null finds records without one',
  operand: 'value',
  toFilter: (field, operand, path) =>
    operand === null
      ? { kind: 'exists', field, value: false }
      : { kind: 'in', field, values: [readFieldOperand(field, operand, path)] },
}

export const ne: Operator = {
  description: 'Has a value other than this one',
  operand: 'value',
  toFilter: (field, operand, path) =>
    operand === null
      ? { kind: 'exists', field, value: true }
      : { kind: 'ne', field, value: readFieldOperand(field, operand, path) },
}
