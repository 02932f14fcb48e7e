import { decodeHTMLAttribute } from 'entities'
import {
  APOSTROPHE,
  EQUALS,
  endsName,
  GREATER,
  hasAt,
  isSpace,
  QUOTE,
  SLASH,
  skipSpace,
  textIn,
} from './bytes.ts'
import { NO_ATTRIBUTES } from './flat-tree.ts'

export type Attributes = Record<string, string>

const NEEDS_DECODING = /[&\r]/

/** A name from here is a ready property key; one cut from the source must first be looked up. */
const COMMON_NAMES: (string | undefined)[] = []
for (const name of ['class', 'href', 'id', 'style', 'title', 'width', 'name', 'rel', 'onclick', 'alt']) {
  COMMON_NAMES[name.charCodeAt(0)] = name
}

/** Inherits nothing, not even `constructor`, and unlike `Object.create(null)` keeps V8's fast layout. */
const BARE = Object.freeze(Object.create(null))

export function asciiLowerCase(name: string): string {
  return /[A-Z]/.test(name) ? name.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : name
}

export function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text
}

function nameIn(source: Buffer, start: number, end: number): string {
  const common = COMMON_NAMES[source[start] as number]
  return common?.length === end - start && hasAt(source, start, common)
    ? common
    : asciiLowerCase(textIn(source, start, end))
}

function endOfName(source: Buffer, start: number): number {
  let at = start + 1
  while (source[at] !== EQUALS && !endsName(source[at] as number)) at++
  return at
}

/** `quote` is 0 for a value that has none. */
function endOfValue(source: Buffer, start: number, quote: number): number {
  let at = start
  if (quote !== 0) while (source[at] !== quote) at++
  else while (source[at] !== GREATER && !isSpace(source[at])) at++
  return at
}

/** Gives each attribute of a tag that the scan found whole to `take`, until that gives something back. */
function walkAttributes<Found>(
  source: Buffer,
  start: number,
  take: (name: string, valueStart: number, valueEnd: number) => Found | undefined,
): Found | undefined {
  if (start === NO_ATTRIBUTES) return undefined
  for (let at = skipSpace(source, start); source[at] !== GREATER; at = skipSpace(source, at)) {
    if (source[at] === SLASH) {
      at++
      continue
    }
    const nameEnd = endOfName(source, at)
    const name = nameIn(source, at, nameEnd)
    at = skipSpace(source, nameEnd)
    const hasValue = source[at] === EQUALS
    if (hasValue) at = skipSpace(source, at + 1)
    const isQuoted = hasValue && (source[at] === QUOTE || source[at] === APOSTROPHE)
    const quote = isQuoted ? (source[at++] as number) : 0
    const end = hasValue ? endOfValue(source, at, quote) : at
    const found = take(name, at, end)
    if (found !== undefined) return found
    at = isQuoted ? end + 1 : end
  }
  return undefined
}

function valueIn(source: Buffer, start: number, end: number): string {
  const value = textIn(source, start, end)
  return NEEDS_DECODING.test(value) ? decodeHTMLAttribute(withLineFeeds(value)) : value
}

/** The first of a name counts. */
export function attributesAt(
  source: Buffer,
  start: number,
  attributes: Attributes = Object.create(BARE),
): Attributes {
  walkAttributes(source, start, (name, from, to) => {
    attributes[name] ??= valueIn(source, from, to)
  })
  return attributes
}

export function attributeAt(source: Buffer, start: number, wanted: string): string | undefined {
  return walkAttributes(source, start, (name, from, to) =>
    name === wanted ? valueIn(source, from, to) : undefined,
  )
}
