import { PLACEHOLDER } from '../../template/placeholders.ts'
import type { Value } from '../types.ts'

export function valueAsText(value: NonNullable<Value>): string {
  if (Array.isArray(value))
    return value.flatMap((item) => (item === null ? [] : valueAsText(item))).join(', ')
  return typeof value === 'object' ? `${value.lat},${value.lng}` : String(value)
}

/** Puts values in place of the names in braces. Gives null if any of them is null. */
export function interpolate(
  pattern: string,
  lookUp: (name: string) => Value,
  escapeAt: (text: string, offset: number) => string = (text) => text,
): string | null {
  let complete = true
  const text = pattern.replace(PLACEHOLDER, (_, name: string, offset: number) => {
    const value = lookUp(name)
    if (value === null) complete = false
    return value === null ? '' : escapeAt(valueAsText(value), offset)
  })
  return complete ? text : null
}
