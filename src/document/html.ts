// The HTML5 tree of a page: by the fast route where that can read the page, and otherwise by cheerio.
import type { Document } from 'domhandler'
import { startsWithAt } from './bytes.ts'
import { parseWithCheerio } from './cheerio/parse.ts'
import { openFast, parseFast, skimFast } from './fast-html/index.ts'

function skipByteOrderMarks(utf8: Uint8Array): Buffer {
  let start = 0
  while (startsWithAt(utf8, start, '\xef\xbb\xbf')) start += 3
  return Buffer.from(utf8.buffer, utf8.byteOffset + start, utf8.length - start)
}

/** The whole tree, as domhandler's own nodes. Throws `page_failed` for markup past the limits. */
export function parseHtml(text: string): Document {
  const source = skipByteOrderMarks(Buffer.from(text))
  return parseFast(source) ?? parseWithCheerio(source.toString())
}

/** The same tree with its nodes built on demand: several times faster where a few selectors read it. */
export function openHtml(utf8: Uint8Array): Document {
  const source = skipByteOrderMarks(utf8)
  return openFast(source) ?? parseWithCheerio(source.toString())
}

/**
 * Faster still, as the page is scanned only as far as the work reads it. The work may have to run twice,
 * and its result must hold none of the nodes.
 */
export function skimHtml<Result>(getUtf8: () => Uint8Array, work: (open: () => Document) => Result): Result {
  const skimmed = skimFast(() => skipByteOrderMarks(getUtf8()), work)
  return skimmed ? skimmed.result : work(() => openHtml(getUtf8()))
}
