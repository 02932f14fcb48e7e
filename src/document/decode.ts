import { isUtf8 } from 'node:buffer'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer'
import type { PageContent, PageKind, TextProbe } from './formats/format.ts'
import { PAGE_FORMATS, PAGE_KINDS } from './formats/index.ts'
import { parseMediaType } from './media-type.ts'

export interface DecodedPage {
  text: string
  kind: PageKind
  /** Its name in the Encoding Standard, such as `UTF-8` or `GBK`. */
  encoding: string
}

const PRESCAN_BYTES = 1024
const BOM_BYTES = 3
const ROOT_ELEMENT =
  /^(?:\s|<\?[^>]*>|<!--(?:[^-]|-(?!->))*-->|<!doctype[^>[]*(?:\[[^\]]*\]\s*)?>)*<([\w:.-]+)/i

function sniffEncoding(
  body: Uint8Array,
  userEncoding?: string,
  transportLayerEncodingLabel?: string,
): string {
  // Browsers also honour a late <meta>, which can only matter where the default does not fit.
  const sniffer = new Sniffer({
    userEncoding,
    transportLayerEncodingLabel,
    defaultEncoding: 'utf-8',
    maxBytes: body.length,
  })
  const isDeclared = sniffer.resultType === ResultType.PASSED
  sniffer.write(body.subarray(0, isDeclared ? BOM_BYTES : isUtf8(body) ? PRESCAN_BYTES : body.length))
  return sniffer.encoding
}

/** A text response as a browser reads it. Its text is made only if it is asked for. */
export class DecodedResponse implements DecodedPage, PageContent {
  readonly encoding: string
  readonly kind: PageKind
  readonly utf8: Uint8Array | undefined
  readonly #body: Uint8Array
  /** Kept apart, as a caller may set `encoding` to that in which the site reads URLs. */
  readonly #encoding: string
  #text: string | undefined

  /** `charset` overrides all but a byte order mark. */
  constructor(body: Uint8Array, contentType: string | undefined, charset?: string) {
    const media = parseMediaType(contentType)
    this.#body = body
    this.#encoding = this.encoding = sniffEncoding(body, charset, media.charset)
    const start = legacyHookDecode(body.subarray(0, PRESCAN_BYTES), this.#encoding).trimStart()
    const probe: TextProbe = {
      declared: PAGE_KINDS.find((kind) => kind === media.kind),
      mediaType: media.essence,
      start,
      root: ROOT_ELEMENT.exec(start)?.[1],
      readText: () => this.text,
    }
    this.kind = PAGE_KINDS.find((kind) => PAGE_FORMATS[kind].matches(probe)) ?? 'text'
    const normalized = PAGE_FORMATS[this.kind].normalize?.(probe)
    if (normalized !== undefined) this.#text = normalized
    this.utf8 = this.encoding === 'UTF-8' && normalized === undefined ? body : undefined
  }

  get text(): string {
    this.#text ??= legacyHookDecode(this.#body, this.#encoding)
    return this.#text
  }
}

export function decodePage(body: Uint8Array, contentType: string | undefined, charset?: string): DecodedPage {
  const { text, kind, encoding } = new DecodedResponse(body, contentType, charset)
  return { text, kind, encoding }
}
