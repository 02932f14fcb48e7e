import { templateLimits, tooDeep, tooMany } from '../limits.ts'

/** Why a value is too big to look into, if it is. YAML aliases can make one circular, or huge from a few lines. */
export function oversize(value: unknown): string | undefined {
  let count = 0
  const visit = (item: unknown, depth: number): string | undefined => {
    if (++count > templateLimits.values) return tooMany
    if (typeof item !== 'object' || item === null) return undefined
    if (depth >= templateLimits.depth) return tooDeep
    for (const inner of Object.values(item)) {
      const fault = visit(inner, depth + 1)
      if (fault) return fault
    }
    return undefined
  }
  return visit(value, 0)
}
