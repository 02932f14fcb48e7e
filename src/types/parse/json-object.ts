// A JSONPath may end at an object, which then reaches a reader as its JSON text.
import { ParseFailure } from './failure.ts'

const ANNOTATIONS = /^@(?:type|context|language)$/

export function isJsonObject(text: string): boolean {
  return text.startsWith('{"') && text.endsWith('}')
}

/** The first of the `named` members that an object has. With no names, its only member. */
export function unwrapObject(text: string, named?: string[]): string | number | ParseFailure {
  const refusal = new ParseFailure('is a JSON object; end the path at one of its members')
  let object: Record<string, unknown>
  try {
    object = JSON.parse(text)
  } catch {
    return refusal
  }
  const [only, ...others] = Object.keys(object).filter((key) => !ANNOTATIONS.test(key))
  const key = named ? named.find((each) => object[each]) : others.length === 0 ? only : undefined
  const value = key === undefined ? undefined : object[key]
  // A longer integer has lost digits in parsing.
  const isExact = typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER
  return typeof value === 'string' || isExact ? value : refusal
}
