import type { Document } from 'domhandler'
import { parseHtml } from './markup/html.ts'
import { parseXml } from './markup/xml.ts'
import { lazyDocument } from './outline/lazy-nodes.ts'
import { type Outline, outlineOf } from './outline/outline.ts'
import { plainDocument } from './outline/plain-nodes.ts'

export function withoutByteOrderMark(text: string): string {
  return text.startsWith('\ufeff') ? text.slice(1) : text
}

function parse(text: string, kind: 'html' | 'xml', nodesOf: (outline: Outline) => Document): Document {
  const source = withoutByteOrderMark(text)
  if (kind === 'xml') return parseXml(source)
  const outline = outlineOf(source)
  return outline ? nodesOf(outline) : parseHtml(source)
}

/** The whole tree of a page, as plain nodes. Throws `page_failed` for markup past the limits. */
export function parseDocument(text: string, kind: 'html' | 'xml' = 'html'): Document {
  return parse(text, kind, plainDocument)
}

/** The same tree with its nodes made on demand: several times faster where a few selectors read it. */
export function openDocument(text: string, kind: 'html' | 'xml'): Document {
  return parse(text, kind, lazyDocument)
}
