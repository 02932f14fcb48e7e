import { decodeHTMLAttribute } from 'entities'
import { NO_ATTRIBUTES } from './flat-tree.ts'

export type Attributes = Record<string, string>

const GREATER = 0x3e
const SLASH = 0x2f
const EQUALS = 0x3d
const NEEDS_DECODING = /[&\r]/

/** A name from here is a ready property key; one cut from the source must first be looked up. */
const COMMON_NAMES: (string | undefined)[] = []
for (const name of ['class', 'href', 'id', 'style', 'title', 'width', 'name', 'rel', 'onclick', 'alt']) {
  COMMON_NAMES[name.charCodeAt(0)] = name
}

/** Inherits nothing, not even `constructor`, and unlike `Object.create(null)` keeps V8's fast layout. */
const BARE = Object.freeze(Object.create(null))

export function isSpace(code: number): boolean {
  return code <= 0x20 && (code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d || code === 0x0c)
}

export function asciiLowerCase(name: string): string {
  return /[A-Z]/.test(name) ? name.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : name
}

export function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text
}

function nameIn(source: string, start: number, end: number): string {
  const common = COMMON_NAMES[source.charCodeAt(start)]
  return common?.length === end - start && source.startsWith(common, start)
    ? common
    : asciiLowerCase(source.slice(start, end))
}

function skipSpace(source: string, from: number): number {
  let at = from
  while (isSpace(source.charCodeAt(at))) at++
  return at
}

function endOfName(source: string, start: number): number {
  for (let at = start + 1; ; at++) {
    const code = source.charCodeAt(at)
    if (code === EQUALS || code === GREATER || code === SLASH || isSpace(code)) return at
  }
}

function endOfUnquoted(source: string, start: number): number {
  let at = start
  while (source.charCodeAt(at) !== GREATER && !isSpace(source.charCodeAt(at))) at++
  return at
}

/** Reads the attributes of a tag that the scan found whole. The first of a name counts. */
export function attributesAt(
  source: string,
  start: number,
  attributes: Attributes = Object.create(BARE),
): Attributes {
  if (start === NO_ATTRIBUTES) return attributes
  for (let at = skipSpace(source, start); source.charCodeAt(at) !== GREATER; at = skipSpace(source, at)) {
    if (source.charCodeAt(at) === SLASH) {
      at++
      continue
    }
    const nameEnd = endOfName(source, at)
    const name = nameIn(source, at, nameEnd)
    let value = ''
    at = skipSpace(source, nameEnd)
    if (source.charCodeAt(at) === EQUALS) {
      const first = skipSpace(source, at + 1)
      const quote = source[first]
      const isQuoted = quote === '"' || quote === "'"
      at = isQuoted ? source.indexOf(quote, first + 1) + 1 : endOfUnquoted(source, first)
      value = isQuoted ? source.slice(first + 1, at - 1) : source.slice(first, at)
    }
    attributes[name] ??= NEEDS_DECODING.test(value) ? decodeHTMLAttribute(withLineFeeds(value)) : value
  }
  return attributes
}
