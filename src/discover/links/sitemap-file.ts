import { Parser } from 'htmlparser2'
import { decodePage } from '../../document/decode.ts'
import { decompress } from '../../fetch/http/decompress.ts'
import { MAX_FILE_BYTES } from '../../fetch/limits.ts'

const ROOTS = ['urlset', 'sitemapindex', 'rss', 'rdf', 'feed']

export interface Sitemap {
  pages: string[]
  /** What an index lists. */
  sitemaps: string[]
  isTruncated: boolean
}

/** Reads a sitemap or an index, in XML or as lines of text, or an RSS or Atom feed, which the protocol allows too. Gzip is detected from the bytes. */
export function readSitemap(body: Uint8Array): Sitemap {
  const text = decodePage(decompress(body, 'gzip', MAX_FILE_BYTES), undefined).text.trim()
  if (text.startsWith('<')) return readXml(text)
  const pages = text.split(/[\r\n]+/).filter((line) => /^\s*https?:/i.test(line))
  if (pages.length === 0) throw new Error('It is not a sitemap')
  return { pages: pages.map((line) => line.trim()), sitemaps: [], isTruncated: false }
}

function readXml(text: string): Sitemap {
  const sitemap: Sitemap = { pages: [], sitemaps: [], isTruncated: false }
  const open: string[] = []
  let root: string | undefined
  let url = ''
  const parser = new Parser(
    {
      onopentagname(name): void {
        open.push(name.slice(name.indexOf(':') + 1).toLowerCase())
        root ??= open[0]
        url = ''
      },
      onopentag(_name, { href, rel = 'alternate' }): void {
        if (open.join() === 'feed,entry,link' && href && rel === 'alternate') sitemap.pages.push(href.trim())
      },
      ontext(part): void {
        url += part
      },
      onclosetag(): void {
        const name = open.pop()
        // An image's or a video's `loc` lies deeper.
        const isUrl = name === 'loc' ? open.length === 2 : name === 'link' && open.at(-1) === 'item'
        if (!isUrl || sitemap.isTruncated) return
        const list = open[1] === 'sitemap' ? sitemap.sitemaps : sitemap.pages
        if (url.trim()) list.push(url.trim())
      },
    },
    { xmlMode: true },
  )
  parser.write(text)
  sitemap.isTruncated = open.length > 0
  parser.end()
  if (!ROOTS.includes(root as string)) throw new Error('It is not a sitemap')
  return sitemap
}
