import type { ScalarValue, SingleValue } from '../value.ts'
import { ParseFailure } from './failure.ts'
import { normalizeCharacters } from './text.ts'

export interface ParserSettings {
  locale?: string
  timezone?: string
  format?: string
}

/** Null is an absent value. */
export type ValueParser = (raw: ScalarValue, pageUrl: string) => SingleValue | null | ParseFailure

/** A longer text is prose, or a selector that caught too much. */
const MAX_LENGTH = 1000
const ABSENT = /^(?:[-–—―_.…\s]*|n\/a|n\.a\.?|null)$/i

export function isAbsent(text: string): boolean {
  return ABSENT.test(text)
}

/** Wraps a function that expects short, normalized text that is not a placeholder for "no value". */
export function textParser(parse: (text: string) => SingleValue | ParseFailure): ValueParser {
  return (raw) => {
    const text = String(raw).trim()
    if (text.length > MAX_LENGTH) return new ParseFailure(`is longer than ${MAX_LENGTH} characters`)
    const cleaned = normalizeCharacters(text)
    return isAbsent(cleaned) ? null : parse(cleaned)
  }
}
