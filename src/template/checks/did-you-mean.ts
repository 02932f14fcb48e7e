import { distance } from 'fastest-levenshtein'

/** The end of a message about an unknown name: the nearest known one, or else all of them. */
export function didYouMean(name: string, known: string[]): string {
  const lower = name.slice(0, 100).toLowerCase()
  const distanceTo = (candidate: string): number => {
    const other = candidate.toLowerCase()
    const isPart =
      Math.min(lower.length, other.length) > 3 && (other.startsWith(lower) || lower.startsWith(other))
    const isShuffled = [...lower].sort().join() === [...other].sort().join()
    return Math.min(distance(lower, other), isPart || isShuffled ? 1.5 : Number.POSITIVE_INFINITY)
  }
  const [nearest] = known.map((word) => ({ word, gap: distanceTo(word) })).sort((a, b) => a.gap - b.gap)
  if (!nearest) return ''
  if (nearest.gap <= Math.max(1.5, lower.length / 3)) return `; did you mean "${nearest.word}"?`
  return `; choose from ${known.slice(0, 30).join(', ')}`
}
