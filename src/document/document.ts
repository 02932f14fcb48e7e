import type { Document } from 'domhandler'
import { parseHtml } from './html.ts'
import { parseXml } from './xml.ts'

export function stripByteOrderMark(text: string): string {
  return text.startsWith('\ufeff') ? text.slice(1) : text
}

/** The whole tree of a page, as plain nodes. Throws `page_failed` for markup past the limits. */
export function parseDocument(text: string, kind: 'html' | 'xml' = 'html'): Document {
  return kind === 'xml' ? parseXml(stripByteOrderMark(text)) : parseHtml(text)
}
