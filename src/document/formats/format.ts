import type { Document } from 'domhandler'

export type PageKind = 'html' | 'xml' | 'json' | 'text'

/** A response that is ready to be read. */
export interface PageContent {
  kind: PageKind
  text: string
  /** The same in UTF-8, where that is at hand. Selectors read this, so `text` may be a getter that is never called. */
  utf8?: Uint8Array
  /** What the page was decoded from, in which its links' queries are written. Default UTF-8. */
  encoding?: string
  /** For a CSV file, whose `text` is its tables as HTML: the file's own text, which regexes read. */
  source?: string
}

/** What is known of a text response before its format is. */
export interface TextProbe {
  /** The format that its content type names, if any. */
  declared: PageKind | undefined
  /** Such as `text/html`. */
  mediaType: string
  /** Its first characters, without leading space. */
  start: string
  /** The name of its first element. */
  root: string | undefined
  /** Decodes all of it. */
  readText(): string
}

/** A format that is read as it stands. */
export interface PageFormat {
  /** Matches the media types that name it. */
  mediaTypes: RegExp
  /** Servers often give the wrong type, or none, so the content has a say. */
  matches(probe: TextProbe): boolean
  /** Rewrites a dialect, such as XHTML, in the format's usual syntax. Undefined leaves the text as it is. */
  normalize?(probe: TextProbe): string | undefined
  parse(page: PageContent): Document
}

export interface RawResponse {
  body: Uint8Array
  contentType?: string
  /** Overrides all but a byte order mark. */
  charset?: string
}

/** In a part of a large CSV file: how many rows it has, and which are its own. The others are there as context. */
export interface CsvRows {
  count: number
  from: number
  to: number
}

export interface OpenOptions {
  /** Whether text is read as CSV. With `auto` it is if it looks like a table. */
  tables: boolean | 'auto'
  csvRows?: CsvRows
}

export interface ConvertOptions extends OpenOptions {
  /** Reads this file as text. */
  decode(): PageContent
  /** Opens a file that lies inside this one. One with no name has this one's type. Undefined if it is of no known format. */
  open(body: Uint8Array, name?: string): Promise<PageContent | undefined>
  /** How many more bytes may be unpacked. All archives inside one response share it. */
  budget: { bytes: number }
}

/** A format that is converted to a page. Its library is imported by `convert`, so that other crawls never load it. */
export interface FileFormat {
  /** For messages. */
  name: string
  /** Matches the media types that are worth downloading for it. */
  mediaTypes: RegExp
  /** Matches the first bytes of such a file, read as Latin-1. */
  signature?: RegExp
  /** Tells it from other formats with the same signature. */
  confirm?(body: Uint8Array): Promise<boolean>
  /** Whether it takes a text response, which has no signature. */
  matchesText?(page: PageContent, mediaType: string, options: OpenOptions): boolean
  convert(body: Uint8Array, options: ConvertOptions): Promise<PageContent>
}
