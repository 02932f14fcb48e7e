import type { SingleValue, Value } from '../extract/types.ts'
import type { FieldType } from '../template/format/field.ts'
import type { Template } from '../template/format/template.ts'
import { compileValueParser, fieldTypes, ParseFailure } from '../types/index.ts'
import { getDecimalMark } from '../types/parse/numeral.ts'
import { compileLocalFormatter } from '../types/parse/temporal.ts'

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
  if (fieldTypes[from].isInstant && fieldTypes[to].isTemporal) {
    const formatLocal = compileLocalFormatter(timeZone)
    return (value) => formatLocal(Date.parse(value as string))
  }
  if (fieldTypes[from].isFloat && fieldTypes[to].isFreeText) {
    const mark = getDecimalMark(locale)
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
  const read = compileValueParser({
    type,
    locale,
    timezone,
    format: fieldTypes[from].isTemporal ? undefined : format,
  })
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
