import { countBy } from 'es-toolkit'
import { CRASH } from '../../extract/phrases.ts'
import type { Page } from '../../extract/types.ts'

/**
 * How a response ends, best first: with the end of a `document`; with nothing left open, as a `fragment` does;
 * inside a table, list or block that is still `open`; or `cut` off in the middle of an element.
 */
export const ENDINGS = ['document', 'fragment', 'open', 'cut'] as const
export type ResponseEnding = (typeof ENDINGS)[number]

const TAIL_BYTES = 256
const MAX_NOTES_LENGTH = 5000
const END_OF_DOCUMENT = /<\/(?:html|body)\s*>/i
const NOT_MARKUP = /<!--.*?-->|<(script|style)\b.*?<\/\1\s*>/gis
const TAG = /<(\/?)([a-z][\w-]*)[^<>]*>/gi
const LIST_TAG = /<\/?(?:table|ul)/g
const CONTAINERS = ['table', 'ul', 'ol', 'dl', 'div', 'main', 'section', 'article']
const NEEDS_END_TAG = /^(?:a|b|i|em|strong|span|small|sup|time|div|h[1-6]|title|script)$/

function classifyHtml(html: string): ResponseEnding {
  if (END_OF_DOCUMENT.test(html)) return 'document'
  const markup = html.replace(NOT_MARKUP, '')
  if (/^<\/?(?:[a-z][^>]*)?$/i.test(markup.slice(markup.lastIndexOf('<')))) return 'cut'
  const depths = new Map<string, number>()
  const closed = new Set<string>()
  let lastOpened = ''
  for (const [, slash, tag = ''] of markup.matchAll(TAG)) {
    const name = tag.toLowerCase()
    depths.set(name, (depths.get(name) ?? 0) + (slash ? -1 : 1))
    if (slash) closed.add(name)
    lastOpened = slash ? '' : name
  }
  const isOpen = CONTAINERS.some((name) => (depths.get(name) ?? 0) > 0)
  // End tags such as </td> may be left out, but a page that writes them elsewhere would have written this one.
  if (NEEDS_END_TAG.test(lastOpened) || (isOpen && closed.has(lastOpened))) return 'cut'
  // So would a whole document that writes the end tags of its rows have closed its list.
  const isTidy = /<html|<!doctype/i.test(markup) && (closed.has('li') || closed.has('td'))
  if (isTidy && ['table', 'ul', 'ol'].some((name) => (depths.get(name) ?? 0) > 0)) return 'cut'
  return isOpen ? 'open' : 'fragment'
}

/** A framework may still write the page's last tags after the list in it has broken off. */
function leavesListOpen(bytes: Buffer): boolean {
  const tags = countBy(bytes.toString('latin1').match(LIST_TAG) ?? [], String)
  return ['table', 'ul'].some((name) => (tags[`<${name}`] ?? 0) > (tags[`</${name}`] ?? 0))
}

/** A CSV file has become HTML, in which the lines after its rows are paragraphs. */
function endsWithCrash({ text }: Page): boolean {
  const at = text.lastIndexOf('</table>')
  return at >= 0 && CRASH.test(text.slice(at, at + MAX_NOTES_LENGTH))
}

/** JSON and XML that stop short do not parse, so only HTML, CSV and plain text need this. */
export function classifyEnding(page: Page, body: Uint8Array, isList = false): ResponseEnding {
  const plain = page.kind === 'text' ? page.text : page.source
  if (page.source !== undefined && endsWithCrash(page)) return 'cut'
  if (plain !== undefined) return /[\r\n]$/.test(plain) ? 'document' : 'fragment'
  if (page.kind !== 'html') return 'document'
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length)
  if (!END_OF_DOCUMENT.test(bytes.subarray(-TAIL_BYTES).toString('latin1'))) return classifyHtml(page.text)
  return isList && leavesListOpen(bytes) ? 'open' : 'document'
}
