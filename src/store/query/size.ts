/** Roughly the length of a value as JSON, at a fraction of the cost of writing it. Counting ends past `enough`. */
export function measure(value: unknown, enough = Infinity): number {
  if (typeof value === 'string') return value.length
  let size = 10
  if (typeof value !== 'object') return size
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && size <= enough; index++)
      size += measure(value[index], enough - size)
    return size
  }
  for (const key in value) {
    size += key.length + measure((value as Record<string, unknown>)[key], enough - size)
    if (size > enough) break
  }
  return size
}
