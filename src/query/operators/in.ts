import { fieldTypes } from '../../types/registry.ts'
import type { QueryField } from '../fields.ts'
import type { Condition } from '../filter.ts'
import { asList, rejectQuery } from '../input.ts'
import { MAX_IN_VALUES } from '../limits.ts'
import { type Operator, readFieldOperand } from './operator.ts'

function listChoices({ type }: QueryField, value: unknown): unknown[] {
  if (typeof value !== 'string') return asList(value) ?? [value]
  const pieces = value.split(',').map((piece) => piece.trim())
  // `in=a,b` is a list, but so is the lone `in=Paris, France` that a client makes of a list of one.
  return fieldTypes[type].isText && pieces.length > 1 ? [value, ...pieces] : pieces
}

export const oneOf: Operator = {
  description: 'Equals one of these values',
  operand: 'list',
  toFilter(field, operand, path) {
    const choices = listChoices(field, operand)
    if (choices.length > MAX_IN_VALUES)
      rejectQuery(path, `has ${choices.length} values; the limit is ${MAX_IN_VALUES}`)
    const values = choices.flatMap((choice, index) =>
      choice === null ? [] : readFieldOperand(field, choice, `${path}[${index}]`),
    )
    const condition: Condition = { kind: 'in', field, values }
    return choices.includes(null)
      ? { kind: 'or', parts: [condition, { kind: 'exists', field, value: false }] }
      : condition
  },
}
