import { isUtf8 } from 'node:buffer'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { getEncoding } from 'encoding-sniffer'
import type { PageKind } from '../extract/types.ts'
import { findLiteralEnd } from './json/literal.ts'
import { isJsonResponse, mayBeJsonResponse } from './json/response.ts'
import { type MediaType, parseMediaType } from './media-type.ts'
import { convertXhtml } from './xhtml.ts'

export interface DecodedPage {
  text: string
  kind: PageKind
  /** Its name in the Encoding Standard, such as `UTF-8` or `GBK`. */
  encoding: string
}

const PRESCAN_BYTES = 1024
const ROOT_ELEMENT = /^(?:\s|<\?[^>]*>|<!--(?:[^-]|-(?!->))*-->|<!doctype[^>]*>)*<([\w:.-]+)/i
const FEED_ROOT = /^(?:rss|(?:\w+:)?feed|rdf:RDF|urlset|sitemapindex)$/
const XHTML = 'http://www.w3.org/1999/xhtml'

function holdsAtMostOneObject(text: string): boolean {
  return text === '' || (text.startsWith('{') && findLiteralEnd(text, 0) === text.length)
}

/** A reply as a browser reads it. Its text is made only if it is asked for. */
export class DecodedResponse implements DecodedPage {
  readonly encoding: string
  readonly kind: PageKind
  readonly utf8: Uint8Array | undefined
  readonly #body: Uint8Array
  /** Kept apart, as a caller may set `encoding` to that in which the site reads addresses. */
  readonly #encoding: string
  #text: string | undefined

  /** `charset` overrides all but a byte order mark. */
  constructor(body: Uint8Array, contentType: string | undefined, charset?: string) {
    const media = parseMediaType(contentType)
    this.#body = body
    this.#encoding = this.encoding = getEncoding(body, {
      userEncoding: charset,
      transportLayerEncodingLabel: media.charset,
      defaultEncoding: 'utf-8',
      // Browsers also honour a late <meta>, which can only matter where the default does not fit.
      maxBytes: isUtf8(body) ? PRESCAN_BYTES : body.length,
    })
    const start = legacyHookDecode(body.subarray(0, PRESCAN_BYTES), this.#encoding).trimStart()
    const root = ROOT_ELEMENT.exec(start)?.[1]
    const isXhtml =
      media.syntax === 'xhtml' || (media.kind === 'xml' && root === 'html' && start.includes(XHTML))
    this.kind = this.#findKind(isXhtml ? 'html' : media.kind, start, root)
    if (isXhtml && this.kind === 'html') this.#text = convertXhtml(this.text)
    // JSON Lines opens as an array, however few its lines.
    if (media.syntax === 'jsonl' && holdsAtMostOneObject(this.text.trim()))
      this.#text = `[${this.text.trim()}]`
    this.utf8 = this.encoding === 'UTF-8' && !isXhtml ? body : undefined
  }

  get text(): string {
    this.#text ??= legacyHookDecode(this.#body, this.#encoding)
    return this.#text
  }

  /** Servers often label JSON and XML as HTML or plain text, and some label nothing. */
  #findKind(declared: MediaType['kind'], start: string, root: string | undefined): PageKind {
    if (declared === 'json' || declared === 'xml') return declared
    if (!start.startsWith('<') && mayBeJsonResponse(start) && isJsonResponse(this.text)) return 'json'
    if (root && FEED_ROOT.test(root)) return 'xml'
    if (start.startsWith('<?xml') && !/<!doctype\s+html/i.test(start) && root?.toLowerCase() !== 'html')
      return 'xml'
    if (declared === 'html' || declared === 'text') return declared
    return start.startsWith('<') ? 'html' : 'text'
  }
}

export function decodePage(body: Uint8Array, contentType: string | undefined, charset?: string): DecodedPage {
  const { text, kind, encoding } = new DecodedResponse(body, contentType, charset)
  return { text, kind, encoding }
}
