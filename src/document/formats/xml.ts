import { stripByteOrderMark } from '../document.ts'
import { unwrapSoapResults } from '../soap.ts'
import { parseXml } from '../xml.ts'
import type { PageFormat } from './format.ts'
import { isXhtml } from './html.ts'

const FEED_ROOT = /^(?:rss|(?:\w+:)?feed|rdf:RDF|urlset|sitemapindex)$/

export const xml: PageFormat = {
  mediaTypes: /^(?:text|application)\/xml$|(?<!\/xhtml)\+xml$/,
  matches(probe) {
    const { declared, start, root } = probe
    if (declared === 'xml' && !isXhtml(probe)) return true
    if (root && FEED_ROOT.test(root)) return true
    return start.startsWith('<?xml') && !/<!doctype\s+html/i.test(start) && root?.toLowerCase() !== 'html'
  },
  parse: ({ text }) => unwrapSoapResults(parseXml(stripByteOrderMark(text))),
}
