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

/** Turns a reply into text as a browser does. `charset` overrides all but a byte order mark. */
export function decodePage(body: Uint8Array, contentType: string | undefined, charset?: string): DecodedPage {
  const media = mediaTypeOf(contentType)
  const encoding = getEncoding(body, {
    userEncoding: charset,
    transportLayerEncodingLabel: media.charset,
    defaultEncoding: 'utf-8',
    // Browsers also honour a late <meta>, which can only matter where the default does not fit.
    maxBytes: isUtf8(body) ? PRESCAN_BYTES : body.length,
  })
  const text = legacyHookDecode(body, encoding)
  return { text, kind: kindOf(text, media.kind), encoding }
}

/** Servers often label JSON and XML as HTML or plain text, and some label nothing. */
function kindOf(text: string, declared: MediaType['kind']): PageKind {
  if (declared === 'json' || declared === 'xml') return declared
  const start = text.slice(0, PRESCAN_BYTES).trimStart()
  if (/^[[{]/.test(start) && isJson(text)) return 'json'
  if (start.startsWith('<?xml') && !/<(?:!doctype\s+)?html/i.test(start)) return 'xml'
  if (declared === 'html' || declared === 'text') return declared
  return start.startsWith('<') ? 'html' : 'text'
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}
