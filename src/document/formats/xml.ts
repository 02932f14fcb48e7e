import { stripByteOrderMark } from '../document.ts'
import { knownTag } from '../fast-html/index.ts'
import { unwrapSoapResults } from '../soap.ts'
import { parseXml } from '../xml.ts'
import type { PageFormat, TextProbe } from './format.ts'
import { isXhtml } from './html.ts'

const FEED_ROOT = /^(?:rss|(?:\w+:)?feed|rdf:RDF|urlset|sitemapindex)$/

const HTML_DOCTYPE = /<!doctype\s+html/i
/** HTML has CDATA only in scripts, behind the mark of a comment. */
const CDATA_CONTENT = />\s*<!\[CDATA\[/

/** A piece of HTML begins with one of HTML's elements, or with a custom one, whose name has a hyphen. */
function looksLikeXml({ root, start }: TextProbe): boolean {
  if (root === undefined) return false
  return CDATA_CONTENT.test(start) || (knownTag(root.toLowerCase()) === undefined && !root.includes('-'))
}

export const xml: PageFormat = {
  mediaTypes: /^(?:text|application)\/xml$|(?<!\/xhtml)\+xml$/,
  matches(probe) {
    const { declared, start, root } = probe
    if (declared === 'xml' && !isXhtml(probe)) return true
    if (root && FEED_ROOT.test(root)) return true
    if (HTML_DOCTYPE.test(start) || root?.toLowerCase() === 'html') return false
    // The declaration is optional, and a download or a file in gzip has no type of its own.
    return start.startsWith('<?xml') || (!declared && looksLikeXml(probe))
  },
  parse: ({ text }) => unwrapSoapResults(parseXml(stripByteOrderMark(text))),
}
