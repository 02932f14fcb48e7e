import type { Document } from 'domhandler'
import { parseHtml } from './markup/html.ts'
import { parseXml } from './markup/xml.ts'
import { hasAt } from './outline/bytes.ts'
import { LazyNode, lazyDocument } from './outline/lazy-nodes.ts'
import { type Outline, outlineOf } from './outline/outline.ts'
import { plainDocument } from './outline/plain-nodes.ts'

export function withoutByteOrderMark(text: string): string {
  return text.startsWith('\ufeff') ? text.slice(1) : text
}

function parseUtf8(page: Uint8Array, nodesOf: (outline: Outline) => Document): Document {
  let start = 0
  while (hasAt(page, start, '\xef\xbb\xbf')) start += 3
  const source = Buffer.from(page.buffer, page.byteOffset + start, page.length - start)
  const outline = outlineOf(source)
  return outline ? nodesOf(outline) : parseHtml(source.toString())
}

function allNodesOf(outline: Outline): Document {
  const document = plainDocument(outline)
  outline.tree.release()
  return document
}

/** The whole tree of a page, as plain nodes. Throws `page_failed` for markup past the limits. */
export function parseDocument(text: string, kind: 'html' | 'xml' = 'html'): Document {
  return kind === 'xml' ? parseXml(withoutByteOrderMark(text)) : parseUtf8(Buffer.from(text), allNodesOf)
}

/** The same tree with its nodes made on demand: several times faster where a few selectors read it. */
export function openHtml(utf8: Uint8Array): Document {
  return parseUtf8(utf8, lazyDocument)
}

/** Lets the next page have an opened page's memory. None of its nodes may be read afterwards. */
export function closeDocument(document: Document | undefined): void {
  if (document instanceof LazyNode) document.release()
}
