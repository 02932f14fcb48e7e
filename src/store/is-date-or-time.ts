import type { FieldType } from '../template/format/field.ts'

/** The types that may have a `format`. */
export function isDateOrTime(type: FieldType): boolean {
  return type === 'date' || type === 'datetime' || type === 'time'
}
