import { compileValueParser, type FieldType, fieldTypes } from '../types/registry.ts'
import type { Rule } from './format/field.ts'

/**
 * Gives the function that reads a `min` or a `max` as a value of the field, or gives undefined. A bound is written
 * as in a query, whatever the site's locale, except that a time with no offset is in the template's zone.
 */
export function compileBoundParser(
  type: FieldType,
  timezone?: string,
): (bound: Rule['min']) => string | number | undefined {
  const { compare, isTemporal } = fieldTypes[type]
  return (bound) => {
    const operand = compare?.operand.parse(bound)
    const value = isTemporal && operand ? compileValueParser({ type, timezone })(String(bound), '') : operand
    // A local time that the clocks skip has no instant, and is taken as UTC.
    return (typeof value === 'string' ? value : operand) as string | number | undefined
  }
}
