import { TOO_DEEP, TOO_MANY_VALUES, templateLimits } from '../limits.ts'

/** Why a value is too big to look into, if it is. YAML aliases can make one circular, or huge from a few lines. */
export function checkSize(value: unknown): string | undefined {
  let count = 0
  const visit = (item: unknown, depth: number): string | undefined => {
    if (++count > templateLimits.values) return TOO_MANY_VALUES
    if (typeof item !== 'object' || item === null) return undefined
    if (depth >= templateLimits.depth) return TOO_DEEP
    for (const inner of Object.values(item)) {
      const error = visit(inner, depth + 1)
      if (error) return error
    }
    return undefined
  }
  return visit(value, 0)
}
