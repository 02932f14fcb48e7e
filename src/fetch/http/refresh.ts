import { decodePage } from '../../document/decode.ts'
import { parseMediaType } from '../../document/media-type.ts'
import { encodeQuery } from '../../extract/links/resolve.ts'
import { requestKey } from '../request-key.ts'
import { escapeBytes, parseHttpUrl, stripFragment } from '../url.ts'
import { getHeader, type HttpResponse } from './dispatch.ts'
import { findLastRefreshOffset, scanRefreshMarkup } from './meta-refresh.ts'

// A page that refreshes sooner than this is not meant to be read.
const MIN_READING_SECONDS = 5
// A notice such as "We have moved" stays a little longer, and says little.
const MAX_NOTICE_SECONDS = 15
const MAX_NOTICE_CHARACTERS = 500

export interface Refresh {
  seconds: number
  /** Empty if the page reloads itself. */
  href: string
}

/** The "shared declarative refresh steps" of the HTML Standard (4.2.5.3). */
export function parseRefresh(content: string): Refresh | undefined {
  const start = /^[\t\n\f\r ]*(?=[\d.])(\d*)(?:\.[\d.]*)?(?:$|(?=[;,\t\n\f\r ])\s*[;,]?\s*)/.exec(content)
  if (!start) return undefined
  const href = content.slice(start[0].length).replace(/^url\s*=\s*/i, '')
  const quote = /^["']/.exec(href)?.[0]
  return { seconds: Number(start[1]), href: quote ? (href.split(quote)[1] as string) : href }
}

/** Where a response sends its visitor by a `Refresh` header or a `<meta>`, if that amounts to a redirect. */
export function findRefresh(
  from: URL,
  response: HttpResponse,
  { charset, isRendered }: { charset?: string; isRendered?: boolean },
): Refresh | undefined {
  const { status, body } = response
  if (status >= 300 || !body) return undefined
  const contentType = getHeader(response, 'content-type')
  const header = getHeader(response, 'refresh')
  const isUtf16 = body[0] === 0xff || body[0] === 0xfe
  const mayBeHtml = parseMediaType(contentType).kind !== 'json'
  const lastOffset = isUtf16 ? body.length : mayBeHtml ? findLastRefreshOffset(body) : -1
  if (header === undefined && lastOffset < 0) return undefined

  const { text, kind, encoding } = decodePage(body, contentType, charset)
  const { contents, base } = scanRefreshMarkup(kind === 'html' ? text : '', lastOffset)
  const baseUrl = URL.parse(base ?? '', from.href) ?? from
  const refresh =
    findFirstValid([escapeBytes(header ?? '')], from, undefined) ??
    findFirstValid(contents, baseUrl, encoding)
  if (!refresh || !leadsElsewhere(refresh, from) || refresh.seconds > MAX_NOTICE_SECONDS) return undefined
  // The browser will leave at once by itself, after scripts that may set a cookie for the next page.
  if (isRendered && refresh.seconds === 0 && kind === 'html' && /<script/i.test(text)) return undefined
  if (refresh.seconds < MIN_READING_SECONDS) return refresh
  return scanRefreshMarkup(text, text.length).textLength <= MAX_NOTICE_CHARACTERS ? refresh : undefined
}

/** A browser obeys the first refresh that it can parse. Its `href` is made absolute. */
function findFirstValid(contents: string[], base: URL, encoding: string | undefined): Refresh | undefined {
  for (const content of contents) {
    const refresh = parseRefresh(content)
    if (refresh?.href.trim() === '') return { ...refresh, href: '' }
    const target = refresh && URL.parse(encodeQuery(encoding, refresh.href), base.href)
    if (target) return { ...refresh, href: target.href }
  }
  return undefined
}

/** With another scheme, such as an app's, the browser stays on the page. */
function leadsElsewhere({ href }: Refresh, from: URL): boolean {
  if (!parseHttpUrl(href)) return false
  return requestKey({ url: stripFragment(href) }) !== requestKey({ url: from.href })
}
