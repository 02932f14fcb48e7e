// A JSONPath may end at an object, which then reaches a parser as its JSON text.

import { ParseFailure } from './failure.ts'
import type { ValueParser } from './parser.ts'

const ANNOTATIONS = /^@(?:type|context|language)$/

/** The first of the `named` members that an object has. With no names, its only member. */
function unwrapObject(text: string, named?: string[]): string | number | ParseFailure {
  const failure = new ParseFailure('is a JSON object; end the path at one of its members')
  let object: Record<string, unknown>
  try {
    object = JSON.parse(text)
  } catch {
    return failure
  }
  const [only, ...others] = Object.keys(object).filter((key) => !ANNOTATIONS.test(key))
  const key = named ? named.find((each) => object[each]) : others.length === 0 ? only : undefined
  const value = key === undefined ? undefined : object[key]
  // A longer integer has lost digits in parsing.
  const isExact = typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER
  return typeof value === 'string' || isExact ? value : failure
}

/** An object's JSON text is neither a number nor a URL, though it may hold one. */
export function unwrappingObjects(parse: ValueParser, named?: string[]): ValueParser {
  return (raw, pageUrl) => {
    const isObject = typeof raw === 'string' && raw.startsWith('{"') && raw.endsWith('}')
    const member = isObject ? unwrapObject(raw, named) : raw
    return member instanceof ParseFailure ? member : parse(member, pageUrl)
  }
}
