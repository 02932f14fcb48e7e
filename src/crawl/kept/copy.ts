// A response as it is kept: text with no credentials, compressed.
import { promisify } from 'node:util'
import { gunzip, gzipSync } from 'node:zlib'
import { redactNamedValues } from '../../credentials/named-values.ts'
import type { Redactor } from '../../credentials/redactor.ts'
import { decodePage } from '../../document/decode.ts'
import type { PageContent, RawResponse } from '../../document/formats/format.ts'
import { needsConversion } from '../../document/open.ts'
import type { KeptPageRow } from '../../store/tables.ts'

export const MAX_KEPT_PAGE_BYTES = 5 * 2 ** 20
/** A byte order mark overrides the encodings that a page and a template declare. */
const BOM = '\uFEFF'
const TYPE_BY_KIND = { html: 'text/html', xml: 'text/xml', json: 'application/json', text: 'text/plain' }

export type PageCopy = Pick<KeptPageRow, 'url' | 'content_type' | 'site_encoding' | 'body'>

export interface CopyOptions {
  redactor: Redactor
  /** What the response was opened as, if it could be. */
  content?: PageContent
  /** What was read from it, in JSON. A value in there is no secret, and must be read the same again. */
  reading?: string
}

/** A binary file could hide credentials, so it is kept as the page that it was converted to. */
function toText(
  response: RawResponse,
  content: PageContent | undefined,
): { text: string; type: string | undefined; encoding?: string } | undefined {
  const { body, contentType: type, charset } = response
  if (content?.source !== undefined) return { text: content.source, type: 'text/csv' }
  if (!needsConversion(response, { tables: false })) return { ...decodePage(body, type, charset), type }
  return content && { text: content.text, type: TYPE_BY_KIND[content.kind] }
}

/** Undefined if the response is too large, or is not text. */
export function copyPage(
  response: RawResponse & { url: string; siteEncoding?: string },
  { redactor, content, reading = '' }: CopyOptions,
): PageCopy | undefined {
  const page = response.body.length <= MAX_KEPT_PAGE_BYTES ? toText(response, content) : undefined
  if (!page || page.text.length > MAX_KEPT_PAGE_BYTES) return undefined
  const text = redactNamedValues(redactor.redact(page.text), (value) => reading.includes(value))
  return {
    url: redactor.redact(response.url),
    content_type: page.type ?? null,
    site_encoding: response.siteEncoding ?? page.encoding ?? null,
    body: gzipSync(BOM + text, { level: 1 }).toString('base64'),
  }
}

/** In UTF-8, and in a buffer of its own, as extraction frees it. */
export async function unpackBody({ body }: Pick<PageCopy, 'body'>): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await promisify(gunzip)(Buffer.from(body, 'base64')))
}
