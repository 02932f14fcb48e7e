import type { Params } from '../../template/format/common.ts'
import { combinations, countCombinations, type ParamDomain } from '../domain.ts'

const MAX_COUNTED = 100_000

export function areDistinct(params: Params, names: string[]): boolean {
  const values = names.filter((name) => Object.hasOwn(params, name)).map((name) => String(params[name]))
  return new Set(values).size === values.length
}

/** How many combinations remain. Where they are too many to count, how many do at least. */
export function countDistinct(domains: ParamDomain[], names: string[]): number {
  const bound = domains.filter((domain) => domain.names.some((name) => names.includes(name)))
  const free = countCombinations(domains.filter((domain) => !bound.includes(domain)))
  if (countCombinations(bound) > MAX_COUNTED) {
    const sizes = bound.map(({ size }) => size).sort((a, b) => a - b)
    return sizes.reduce((product, size, taken) => product * Math.max(0, size - taken), free)
  }
  let count = 0
  for (const { params } of combinations(bound)) if (areDistinct(params, names)) count++
  return count * free
}
