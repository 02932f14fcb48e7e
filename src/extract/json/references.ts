// Frameworks write shared and circular data as references. JSONPath needs a tree.
import type { JSONValue } from 'json-p3'
import { inWrittenOrder } from '../../document/json/parse.ts'
import { checkDepth, pageError } from '../../document/limits.ts'

/** A few references can stand for billions of values. */
const MAX_EXPANDED_VALUES = 5_000_000

/** Stands for a value that the page does not state, such as the result of a function. To JSONPath it is `{}`. */
export class UnknownValue {
  readonly #description: string

  constructor(description: string) {
    this.#description = description
  }

  describe(): string {
    return this.#description
  }

  toJSON(): null {
    return null
  }
}

/**
 * Copies a value with each reference replaced by what `resolve` gives for it: a scalar, or an array, Map or object of
 * further references, the same one each time. A reference to something that encloses it becomes null.
 */
export function expandReferences(root: unknown, resolve = (value: unknown): unknown => value): JSONValue {
  const ancestors = new Set<unknown>()
  let count = 0
  function expand(reference: unknown): JSONValue {
    const value = resolve(reference) ?? null
    if (typeof value !== 'object' || value === null || value instanceof UnknownValue)
      return value as JSONValue
    if (ancestors.has(value)) return null
    const entries = Array.isArray(value) || value instanceof Map ? value : Object.entries(value)
    count += entries instanceof Map ? entries.size : entries.length
    if (count > MAX_EXPANDED_VALUES)
      throw pageError(`The data in a script expands to more than ${MAX_EXPANDED_VALUES} values`)
    checkDepth(ancestors.add(value).size)
    const copy = Array.isArray(value)
      ? Array.from(value, expand)
      : inWrittenOrder(new Map(Array.from(entries, ([key, member]) => [String(key), expand(member)])))
    ancestors.delete(value)
    return copy
  }
  return expand(root)
}
