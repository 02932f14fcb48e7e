import { extname } from 'node:path'
import { LRUCache } from 'lru-cache'
import MIMEType from 'whatwg-mimetype'
import type { PageKind } from './formats/format.ts'
import { FILE_FORMATS, PAGE_FORMATS, PAGE_KINDS } from './formats/index.ts'

export interface MediaType {
  /** Such as `text/html`; empty if there is none. */
  essence: string
  /** `file`: a format that is converted. `unknown`: only the bytes can tell. `other`: nothing that can be read. */
  kind: PageKind | 'file' | 'unknown' | 'other'
  charset?: string
}

// Servers give these to whatever they have no type for, and to downloads such as a rate file.
const VAGUE = /^(?:application|binary)\/(?:(?:x-)?octet-?stream|unknown|binary|(?:x-|force-)?download|csv)$/
const NEVER_READ = /^image\/|\/(?:css|event-stream)$/
const SNIFFED_BYTES = 1024

/** The types that a file's content need not show. */
const TYPES_BY_EXTENSION: Record<string, string> = {
  '.txt': 'text/plain',
  '.csv': 'text/csv',
  '.tsv': 'text/tab-separated-values',
  '.xhtml': 'application/xhtml+xml',
  '.jsonl': 'application/jsonl',
  '.ndjson': 'application/jsonl',
}

function findKind(essence: string): MediaType['kind'] {
  if (NEVER_READ.test(essence)) return 'other'
  const kind = PAGE_KINDS.find((each) => PAGE_FORMATS[each].mediaTypes.test(essence))
  if (kind) return kind
  if (VAGUE.test(essence)) return 'unknown'
  return FILE_FORMATS.some(({ mediaTypes }) => mediaTypes.test(essence)) ? 'file' : 'other'
}

const parsed = new LRUCache<string, MediaType>({
  max: 200,
  memoMethod(header): MediaType {
    const type = MIMEType.parse(header)
    return type
      ? { essence: type.essence, kind: findKind(type.essence), charset: type.parameters.get('charset') }
      : { essence: '', kind: 'unknown' }
  },
})

export function parseMediaType(contentType: string | undefined): MediaType {
  return parsed.memo(contentType ?? '')
}

export function findTypeByExtension(fileName: string): string | undefined {
  return TYPES_BY_EXTENSION[extname(fileName).toLowerCase()]
}

/** The first bytes of a body, in the form in which signatures are written. */
export function readHead(body: Uint8Array): string {
  return Buffer.from(body.buffer, body.byteOffset, body.length).toString('latin1', 0, SNIFFED_BYTES)
}

const hasFileSignature = (head: string): boolean =>
  FILE_FORMATS.some(({ signature }) => signature?.test(head))

/** Text has a stray zero byte at most, unless it is UTF-16 with a byte order mark. */
export function isBinary(head: string): boolean {
  return (
    head.includes('\0') &&
    !/^(?:\xff\xfe|\xfe\xff)/.test(head) &&
    /[^\t-\r -\xff].*[^\t-\r -\xff]/s.test(head)
  )
}

/** Whether a response may be a page, by its type and, once they have come, its first bytes. */
export function isPage(contentType: string | undefined, start?: Uint8Array): boolean {
  const { kind } = parseMediaType(contentType)
  if (kind !== 'unknown' || !start) return kind !== 'other' && kind !== 'file'
  const head = readHead(start)
  return !hasFileSignature(head) && !isBinary(head)
}

export function isPageOrFile(contentType: string | undefined, start?: Uint8Array): boolean {
  const { kind } = parseMediaType(contentType)
  if (kind === 'file' || isPage(contentType, start)) return true
  return kind === 'unknown' && start !== undefined && hasFileSignature(readHead(start))
}

/** Whether a response with this start may be CSV, JSON or XML, as opposed to a web page or a binary file. */
export function mayBeFeed(contentType: string | undefined, start: Uint8Array): boolean {
  const head = readHead(start)
  const isHtml = parseMediaType(contentType).kind === 'html' && /^\s*<(?!\?xml|rss|feed)/.test(head)
  return !isHtml && !hasFileSignature(head) && !isBinary(head)
}
