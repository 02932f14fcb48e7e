/** Roughly the length of a value as JSON, at a fraction of the cost of writing it. Counting ends past `limit`. */
export function estimateJsonSize(value: unknown, limit = Infinity): number {
  if (typeof value === 'string') return value.length
  let size = 10
  if (typeof value !== 'object') return size
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && size <= limit; index++)
      size += estimateJsonSize(value[index], limit - size)
    return size
  }
  for (const key in value) {
    size += key.length + estimateJsonSize((value as Record<string, unknown>)[key], limit - size)
    if (size > limit) break
  }
  return size
}
