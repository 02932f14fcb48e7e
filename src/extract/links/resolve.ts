import '@exodus/bytes/encoding.js'
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js'

/** Gives the absolute http(s) URL of a link, without its fragment. */
export type ResolveUrl = (href: string) => string | undefined

// Paths and queries that the URL parser would leave as they are: no dot segment, nothing to escape.
const SEGMENT = String.raw`[\w~!$&()*+,;=@-][\w~!$&()*+,;=@.-]*`
const PLAIN_REFERENCE = new RegExp(
  String.raw`^(?:/(?!/)|(?=\w))(?:${SEGMENT}(?:/|(?=\?|$)))*(?:\?[\w~!$&()*+,;=@.%/:-]*)?$`,
)
const MAX_PLAIN_LENGTH = 2000
const NON_ASCII = /[^\0-\x7f]+/g

/** A browser writes a link's query, though not its path, in the encoding of the page (URL Standard, "query state"). */
export function encodeQuery(encoding: string | undefined, href: string): string {
  if (!encoding || /^(?:utf|replacement)/i.test(encoding) || !href.includes('?')) return href
  const encode = (text: string): string => percentEncodeAfterEncoding(encoding, text, '#')
  return href.replace(/^([^?#]*)(\?[^#]*)/, (_, path, query) => path + query.replace(NON_ASCII, encode))
}

export function compileResolver(base: string, encoding?: string): ResolveUrl {
  const folder = /^https?:/.test(base) ? URL.parse('.', base)?.href : undefined
  const root = folder?.slice(0, folder.indexOf('/', 'https://'.length))
  return (href) => {
    if (folder && href.length < MAX_PLAIN_LENGTH) {
      const reference = href.startsWith(`${root}/`) ? href.slice(root?.length) : href
      if (PLAIN_REFERENCE.test(reference)) return (reference[0] === '/' ? root : folder) + reference
    }
    const url = (URL.parse(encodeQuery(encoding, href), base) ?? URL.parse(href))?.href
    if (!url?.startsWith('http:') && !url?.startsWith('https:')) return undefined
    const fragment = url.indexOf('#')
    return fragment < 0 ? url : url.slice(0, fragment)
  }
}
