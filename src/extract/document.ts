import type { Document } from 'domhandler'
import { parseHtml } from './markup/html.ts'
import { parseXml } from './markup/xml.ts'

/** The whole tree of a page, as plain nodes. Throws `page_failed` for markup past the limits. */
export function parseDocument(text: string, kind: 'html' | 'xml' = 'html'): Document {
  return kind === 'xml' ? parseXml(text) : parseHtml(text)
}
