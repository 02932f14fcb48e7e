import { decodeHTMLAttribute } from 'entities'
import {
  APOSTROPHE,
  decodeRange,
  EQUALS,
  endsName,
  GREATER_THAN,
  isSpace,
  QUOTE,
  SLASH,
  skipSpace,
  startsWithAt,
} from '../bytes.ts'
import { asciiLowerCase } from '../strings.ts'
import { NO_ATTRIBUTES } from './flat-tree.ts'

export type Attributes = Record<string, string>

const NEEDS_DECODING = /[&\r]/

/** These strings are interned already. A name cut from the source would be looked up on each use as a key. */
const COMMON_NAMES: (string | undefined)[] = []
for (const name of ['class', 'href', 'id', 'style', 'title', 'width', 'name', 'rel', 'onclick', 'alt']) {
  COMMON_NAMES[name.charCodeAt(0)] = name
}

/** Inherits nothing, not even `constructor`, and unlike `Object.create(null)` keeps V8's fast layout. */
const EMPTY_PROTOTYPE = Object.freeze(Object.create(null))

export function normalizeNewlines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text
}

function readName(source: Buffer, start: number, end: number): string {
  const common = COMMON_NAMES[source[start] as number]
  return common?.length === end - start && startsWithAt(source, start, common)
    ? common
    : asciiLowerCase(decodeRange(source, start, end))
}

function findNameEnd(source: Buffer, start: number): number {
  let at = start + 1
  while (source[at] !== EQUALS && !endsName(source[at] as number)) at++
  return at
}

/** `quote` is 0 for a value that has none. */
function findValueEnd(source: Buffer, start: number, quote: number): number {
  let at = start
  if (quote !== 0) while (source[at] !== quote) at++
  else while (source[at] !== GREATER_THAN && !isSpace(source[at])) at++
  return at
}

/** Gives each attribute of a tag that the scan found whole to `take`, until that gives something back. */
function walkAttributes<Found>(
  source: Buffer,
  start: number,
  take: (name: string, valueStart: number, valueEnd: number) => Found | undefined,
): Found | undefined {
  if (start === NO_ATTRIBUTES) return undefined
  for (let at = skipSpace(source, start); source[at] !== GREATER_THAN; at = skipSpace(source, at)) {
    if (source[at] === SLASH) {
      at++
      continue
    }
    const nameEnd = findNameEnd(source, at)
    const name = readName(source, at, nameEnd)
    at = skipSpace(source, nameEnd)
    const hasValue = source[at] === EQUALS
    if (hasValue) at = skipSpace(source, at + 1)
    const isQuoted = hasValue && (source[at] === QUOTE || source[at] === APOSTROPHE)
    const quote = isQuoted ? (source[at++] as number) : 0
    const end = hasValue ? findValueEnd(source, at, quote) : at
    const found = take(name, at, end)
    if (found !== undefined) return found
    at = isQuoted ? end + 1 : end
  }
  return undefined
}

function readValue(source: Buffer, start: number, end: number): string {
  const value = decodeRange(source, start, end)
  return NEEDS_DECODING.test(value) ? decodeHTMLAttribute(normalizeNewlines(value)) : value
}

/** Of attributes with the same name, the first counts. */
export function readAttributes(
  source: Buffer,
  start: number,
  attributes: Attributes = Object.create(EMPTY_PROTOTYPE),
): Attributes {
  walkAttributes(source, start, (name, from, to) => {
    attributes[name] ??= readValue(source, from, to)
  })
  return attributes
}

export function readAttribute(source: Buffer, start: number, wanted: string): string | undefined {
  return walkAttributes(source, start, (name, from, to) =>
    name === wanted ? readValue(source, from, to) : undefined,
  )
}

/** Whether a plain word stands in the tag's `class` between plain spaces. If not, entities may still spell it. */
export function showsClass(source: Buffer, start: number, word: string): boolean {
  const isShown = walkAttributes(source, start, (name, from, to) => {
    if (name !== 'class') return undefined
    for (let at = from, end = from + word.length; end <= to; at++, end++) {
      const isWhole = (at === from || isSpace(source[at - 1])) && (end === to || isSpace(source[end]))
      if (isWhole && startsWithAt(source, at, word)) return true
    }
    return false
  })
  return isShown === true
}
