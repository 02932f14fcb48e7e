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

/** Reads the attributes of a tag that the scan found whole. The first of a name counts. */
export function attributesAt(
  source: Buffer,
  start: number,
  attributes: Attributes = Object.create(BARE),
): Attributes {
  if (start === NO_ATTRIBUTES) return attributes
  for (let at = skipSpace(source, start); source[at] !== GREATER; at = skipSpace(source, at)) {
    if (source[at] === SLASH) {
      at++
      continue
    }
    const nameEnd = endOfName(source, at)
    const name = nameIn(source, at, nameEnd)
    let value = ''
    at = skipSpace(source, nameEnd)
    if (source[at] === EQUALS) {
      at = skipSpace(source, at + 1)
      const quote = source[at] === QUOTE || source[at] === APOSTROPHE ? (source[at++] as number) : 0
      const end = endOfValue(source, at, quote)
      value = textIn(source, at, end)
      at = quote === 0 ? end : end + 1
    }
    attributes[name] ??= NEEDS_DECODING.test(value) ? decodeHTMLAttribute(withLineFeeds(value)) : value
  }
  return attributes
}
