import { LRUCache } from 'lru-cache'
import MIMEType from 'whatwg-mimetype'
import type { PageKind } from '../extract/types.ts'

export interface MediaType {
  /** `unknown`: only the bytes can tell. `other`: not a page. */
  kind: PageKind | 'unknown' | 'other'
  charset?: string
  /** A syntax that the bytes need not show: XHTML can look like HTML, and one line of JSON Lines is JSON. */
  syntax?: 'xhtml' | 'jsonl'
}

// Servers give these to whatever they have no type for, and to downloads such as a rate file.
const VAGUE = /^(?:application|binary)\/(?:octet-stream|unknown|(?:x-|force-)?download|csv)$/

const parsed = new LRUCache<string, MediaType>({
  max: 200,
  memoMethod(header): MediaType {
    const type = MIMEType.parse(header)
    return type
      ? { kind: findKind(type), charset: type.parameters.get('charset'), syntax: findSyntax(type) }
      : { kind: 'unknown' }
  },
})

export function parseMediaType(contentType: string | undefined): MediaType {
  return parsed.memo(contentType ?? '')
}

function findSyntax({ essence, subtype }: MIMEType): MediaType['syntax'] {
  if (essence === 'application/xhtml+xml') return 'xhtml'
  return /(?:^|[+-])(?:[nl]d-?json|jsonl|json-?lines|json-seq|stream\+json)$/.test(subtype)
    ? 'jsonl'
    : undefined
}

function findKind(type: MIMEType): MediaType['kind'] {
  if (type.isHTML() || type.essence === 'application/xhtml+xml') return 'html'
  if (type.type === 'image' || type.subtype === 'css' || type.subtype === 'event-stream') return 'other'
  if (type.isXML()) return 'xml'
  if (/(?:^|[+-])json$/.test(type.subtype) || findSyntax(type) === 'jsonl') return 'json'
  if (type.type === 'text' || /(?:(?:java|ecma)script|json-?p)$/.test(type.subtype)) return 'text'
  return VAGUE.test(type.essence) ? 'unknown' : 'other'
}

/** Whether a reply may be a page, by its type and, once they have come, its first bytes. */
export function isPage(contentType: string | undefined, start?: Buffer): boolean {
  const { kind } = parseMediaType(contentType)
  if (kind !== 'unknown' || !start) return kind !== 'other'
  const head = start.toString('latin1', 0, 512)
  // Text has no zero byte, unless it is UTF-16 with a byte order mark.
  return !head.startsWith('%PDF-') && (!head.includes('\0') || /^(?:\xff\xfe|\xfe\xff)/.test(head))
}
