import type { Document } from 'domhandler'
import { startsWithAt } from './fast-html/bytes.ts'
import { buildEagerDocument } from './fast-html/eager-nodes.ts'
import { FlatDom, tryScan } from './fast-html/flat-dom.ts'
import { createLazyDocument } from './fast-html/lazy-nodes.ts'
import { UnsupportedMarkup } from './fast-html/unsupported.ts'
import { parseHtml } from './parse-html.ts'
import { parseXml } from './xml.ts'

const STEP_BYTES = 1024

export function stripByteOrderMark(text: string): string {
  return text.startsWith('\ufeff') ? text.slice(1) : text
}

function skipByteOrderMarks(utf8: Uint8Array): Buffer {
  let start = 0
  while (startsWithAt(utf8, start, '\xef\xbb\xbf')) start += 3
  return Buffer.from(utf8.buffer, utf8.byteOffset + start, utf8.length - start)
}

/** The whole tree of a page, as plain nodes. Throws `page_failed` for markup past the limits. */
export function parseDocument(text: string, kind: 'html' | 'xml' = 'html'): Document {
  if (kind === 'xml') return parseXml(stripByteOrderMark(text))
  const source = skipByteOrderMarks(Buffer.from(text))
  const outline = tryScan(source)
  const document = outline ? buildEagerDocument(outline) : parseHtml(source.toString())
  outline?.tree.release()
  return document
}

/** The same tree with its nodes made on demand: several times faster where a few selectors read it. */
export function openHtml(utf8: Uint8Array): Document {
  const source = skipByteOrderMarks(utf8)
  const outline = tryScan(source)
  return outline ? createLazyDocument(outline) : parseHtml(source.toString())
}

/**
 * Faster still, as the page is scanned only as far as the work reads it. The work may have to run twice,
 * and its result must hold none of the nodes.
 */
export function skimHtml<Result>(
  utf8: () => Uint8Array,
  work: (open: () => Document) => Result,
  stepBytes = STEP_BYTES,
): Result {
  let outline: FlatDom | undefined
  try {
    const result = work(() => {
      outline = new FlatDom(skipByteOrderMarks(utf8()), stepBytes)
      return createLazyDocument(outline)
    })
    outline?.verifyRemainder()
    return result
  } catch (error) {
    if (!(error instanceof UnsupportedMarkup)) throw error
    return work(() => openHtml(utf8()))
  } finally {
    outline?.tree.release()
  }
}
