import { decodeHTMLAttribute } from 'entities'
import { NO_ATTRIBUTES } from './flat-tree.ts'

export type Attributes = Record<string, string>

const ATTRIBUTE =
  /[\t\n\f\r /]*([^\t\n\f\r />][^\t\n\f\r />=]*)(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f\r >]*)))?/y

/** Inherits nothing, not even `constructor`, and unlike `Object.create(null)` keeps V8's fast layout. */
const BARE = Object.freeze(Object.create(null))

export function asciiLowerCase(name: string): string {
  return /[A-Z]/.test(name) ? name.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : name
}

export function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text
}

/** Reads a tag's attributes from the source. The first of a name counts. */
export function attributesAt(
  source: string,
  start: number,
  attributes: Attributes = Object.create(BARE),
): Attributes {
  if (start === NO_ATTRIBUTES) return attributes
  ATTRIBUTE.lastIndex = start
  for (let match = ATTRIBUTE.exec(source); match; match = ATTRIBUTE.exec(source)) {
    const value = withLineFeeds(match[2] ?? match[3] ?? match[4] ?? '')
    attributes[asciiLowerCase(match[1] as string)] ??= value.includes('&')
      ? decodeHTMLAttribute(value)
      : value
  }
  return attributes
}
