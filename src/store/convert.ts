import type { SingleValue, Value } from '../extract/types.ts'
import type { FieldType } from '../template/format/field.ts'
import type { Template } from '../template/format/template.ts'
import { compileValueParser, ParseFailure } from '../types/index.ts'
import { isDateOrTime } from './is-date-or-time.ts'

export interface NewType {
  type: FieldType
  format?: string
}

/** Writes a stored value as its site would, so that it keeps its meaning in the site's locale and time zone. */
function createFormatter(
  { locale, timezone: timeZone = 'UTC' }: Template,
  from: FieldType,
  to: FieldType,
): (value: SingleValue) => string | number | boolean {
  if (from === 'datetime' && isDateOrTime(to)) {
    // Swedish writes a moment as ISO 8601 does.
    const local = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' })
    return (value) => local.format(new Date(value as string))
  }
  if (from === 'number' && to === 'string') {
    const mark = new Intl.NumberFormat(locale ?? 'en', { numberingSystem: 'latn' }).format(1.5).charAt(1)
    return (value) => String(value).replace('.', mark)
  }
  return (value) => (typeof value === 'object' ? `${value.lat}, ${value.lng}` : value)
}

/** Gives a stored value another type. What cannot be read as that type becomes null. */
export function compileConverter(
  template: Template,
  from: FieldType,
  { type, format }: NewType,
): (value: Value, url: string) => Value {
  const { locale, timezone } = template
  // A stored moment is in ISO 8601, whatever the site's format.
  const read = compileValueParser({ type, locale, timezone, format: isDateOrTime(from) ? undefined : format })
  const formatValue = createFormatter(template, from, type)
  const convert = (value: SingleValue, url: string): SingleValue | null => {
    const converted = read(formatValue(value), url)
    return converted instanceof ParseFailure ? null : converted
  }
  return (value, url) => {
    if (!Array.isArray(value)) return value === null ? null : convert(value, url)
    const items = value.map((item) => (item === null ? null : convert(item, url)))
    return items.some((item) => item !== null) ? items : null
  }
}
