// Whether a value is an earlier one, read by a tidier or a greedier rule. Pure.
import { valueAsText } from '../../extract/fields/join.ts'
import type { Value } from '../../extract/types.ts'

/** A number is one token with its separators, so that 1 is no part of 1.5 or of 10. */
const TOKEN = /\p{N}+(?:[.,]\p{N}+)*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}]+/gu

export function tokenize(value: Value): string[] {
  return value === null ? [] : (valueAsText(value).toLowerCase().match(TOKEN) ?? [])
}

/**
 * The share of the longer value that the shorter one is, if all its tokens are in it, in order. 0 where one
 * is empty, which says nothing, and undefined where they contradict each other.
 */
export function scoreSimilarity(first: string[], second: string[]): number | undefined {
  const [short, long] = first.length <= second.length ? [first, second] : [second, first]
  let found = 0
  for (const token of long) if (token === short[found]) found++
  return found === short.length ? found / Math.max(long.length, 1) : undefined
}
