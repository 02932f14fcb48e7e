import { isUtf8 } from 'node:buffer'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { getEncoding } from 'encoding-sniffer'
import type { PageKind } from '../extract/types.ts'
import { type MediaType, mediaTypeOf } from './media-type.ts'

export interface DecodedPage {
  text: string
  kind: PageKind
  /** Its name in the Encoding Standard, such as `UTF-8` or `GBK`. */
  encoding: string
}

const PRESCAN_BYTES = 1024

/** A reply as a browser reads it. Its text is made only if it is asked for. */
export class ReplyText implements DecodedPage {
  readonly encoding: string
  readonly kind: PageKind
  readonly utf8: Uint8Array | undefined
  readonly #body: Uint8Array
  /** Kept apart, as a caller may set `encoding` to that in which the site reads addresses. */
  readonly #encoding: string
  #text: string | undefined

  /** `charset` overrides all but a byte order mark. */
  constructor(body: Uint8Array, contentType: string | undefined, charset?: string) {
    const media = mediaTypeOf(contentType)
    this.#body = body
    this.#encoding = this.encoding = getEncoding(body, {
      userEncoding: charset,
      transportLayerEncodingLabel: media.charset,
      defaultEncoding: 'utf-8',
      // Browsers also honour a late <meta>, which can only matter where the default does not fit.
      maxBytes: isUtf8(body) ? PRESCAN_BYTES : body.length,
    })
    this.utf8 = this.encoding === 'UTF-8' ? body : undefined
    this.kind = this.#kindOf(media.kind)
  }

  get text(): string {
    this.#text ??= legacyHookDecode(this.#body, this.#encoding)
    return this.#text
  }

  /** Servers often label JSON and XML as HTML or plain text, and some label nothing. */
  #kindOf(declared: MediaType['kind']): PageKind {
    if (declared === 'json' || declared === 'xml') return declared
    const start = legacyHookDecode(this.#body.subarray(0, PRESCAN_BYTES), this.#encoding).trimStart()
    if (/^[[{]/.test(start) && isJson(this.text)) return 'json'
    if (start.startsWith('<?xml') && !/<(?:!doctype\s+)?html/i.test(start)) return 'xml'
    if (declared === 'html' || declared === 'text') return declared
    return start.startsWith('<') ? 'html' : 'text'
  }
}

export function decodePage(body: Uint8Array, contentType: string | undefined, charset?: string): DecodedPage {
  const { text, kind, encoding } = new ReplyText(body, contentType, charset)
  return { text, kind, encoding }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}
