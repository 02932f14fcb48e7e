// The steps that follow parsing: `multiplyBy`, `divideBy` and `averageWith`, then `min` and `max`.

import { compileBoundParser } from '../../template/bounds.ts'
import type { Rule } from '../../template/format/field.ts'
import { average, type FieldType, ParseFailure, scale } from '../../types/index.ts'
import type { SingleValue } from '../types.ts'
import type { LookUp } from './source.ts'

export function compileScaling({
  multiplyBy,
  divideBy,
  averageWith,
}: Rule): ((value: number, lookUp: LookUp) => number | ParseFailure) | undefined {
  if ((multiplyBy ?? divideBy ?? averageWith) === undefined) return undefined
  return (value, lookUp) => {
    const factor = typeof multiplyBy === 'string' ? lookUp(multiplyBy) : (multiplyBy ?? 1)
    const divisor = divideBy === undefined ? 1 : lookUp(divideBy)
    if (typeof factor !== 'number')
      return new ParseFailure(`cannot be multiplied, as ${multiplyBy} is ${factor}`)
    if (typeof divisor !== 'number' || divisor === 0)
      return new ParseFailure(`cannot be divided, as ${divideBy} is ${divisor}`)
    const scaled = scale(value, factor, divisor)
    if (averageWith === undefined) return scaled
    const other = lookUp(averageWith)
    return typeof other === 'number'
      ? average(scaled, other)
      : new ParseFailure(`cannot be averaged, as ${averageWith} is ${other}`)
  }
}

/** Gives the function that fails a value outside the bounds. Dates and times are held as text that sorts in order. */
export function compileRangeCheck(
  { min, max }: Rule,
  type: FieldType,
  timezone?: string,
): ((value: SingleValue) => ParseFailure | undefined) | undefined {
  if (min === undefined && max === undefined) return undefined
  const parseBound = compileBoundParser(type, timezone)
  const [lowest, highest] = [parseBound(min), parseBound(max)]
  return (value) => {
    if (lowest !== undefined && value < lowest)
      return new ParseFailure(`gives ${value}, which is below the \`min\` of ${min}`)
    if (highest !== undefined && value > highest)
      return new ParseFailure(`gives ${value}, which is above the \`max\` of ${max}`)
    return undefined
  }
}
