import type { LinkNotes } from '../../credentials/in-links.ts'
import type { Credential } from '../../credentials/recognize.ts'
import type { CsvRows } from '../../document/formats/format.ts'
import type { ExtractedRecord, Extraction, OtherParts, Values } from '../../extract/types.ts'
import type { Params } from '../../template/format/common.ts'
import type { Template } from '../../template/format/template.ts'
import type { FeedCounts } from '../feed/summary.ts'
import type { ResponseEnding } from '../inspect/ending.ts'
import type { Leftover } from '../inspect/leftovers/comparison.ts'
import type { ListClaims } from '../inspect/list-claims.ts'
import type { PageSignature } from '../inspect/signature.ts'
import type { PageCopy } from '../kept/copy.ts'

/** A page's records and links, and what inspection found. It is cached as JSON, and replayed while the page is unchanged. */
export interface PageResult extends Extraction {
  /** The URL after redirects, without credentials: for showing, not for fetching. */
  url: string
  /** The parameters by which the link to it named it. */
  pageParameters?: string[]
  /** For the requests that its links lead to. */
  linkNotes?: LinkNotes
  /** Discovery reads no records from this URL. */
  linksOnly?: true
  /** A detail page's values. */
  detail?: Values
  /** The detail page's fields that are null because it says so. */
  answered?: string[]
  /** The hash of each group's rules when it was read. */
  rules?: string[]
  claims?: ListClaims
  bytes?: number
  ending?: ResponseEnding
  /** For a page of one record. */
  signature?: PageSignature
  /** Its records from before its content was replaced, to compare with if that content comes back. */
  formerRecords?: ExtractedRecord[]
  leftovers?: Leftover[]
  /** The texts of the rows in its list that the template does not match. */
  unreadTexts?: string[]
  /** It has lost its content, and looks like a block page. */
  looksBlocked?: true
  /** It says outright that it turns robots away, or that it has failed. */
  isRefusal?: true
  /** It has lost records, and has an error message somewhere, or a total that says otherwise. */
  showsError?: true
  /** It has no records, and may be an error message. */
  mayBeError?: true
  /** It is not an HTML page, so its `Link` header counts. */
  isData?: true
  /**
   * The next page to which it no longer leads, although it is as full as it was; the numbers that its text gives for the
   * list's length; and whether it still has that URL.
   */
  lostPager?: { url?: string; totals?: number[]; isStillShown: boolean }
  /** The header of its table, where the template picks cells by position; and a column that has moved in it. */
  headers?: string[]
  movedColumn?: string
  /** Set for a feed that was read in parts. `records` are then only a sample. */
  feed?: { rows: number; counts?: FeedCounts }
}

/** What an extractor thread needs to know about a crawl. */
export interface ExtractorConfig {
  template: Template
  /** Present when the discovery model has to be loaded, to filter URLs. */
  plugins: string[] | undefined
  steadyFields: string[][]
}

export interface ExtractorInput {
  url: string
  contentType: string | undefined
  body: Uint8Array
  siteEncoding: string | undefined
  /** The next page by the `Link` header, where the template lets that count. */
  nextLink?: string
  /** What must not reach a record. */
  credentials?: Credential[]
  pageParameters?: string[]
  params: Params | undefined
  crawledAt: number
  requestKey: string
  /** For a detail page, the group whose records it completes. */
  group: number | undefined
  /** It was reached by a link, and redirected to another URL. */
  redirected: boolean
  /** Its last trusted `PageResult`, in JSON. */
  before: string | undefined
  /** When to give a copy of the page, and the hash of its body for that. */
  keep?: 'always' | 'flawed'
  digest?: string
  /** For a part of a feed. */
  otherParts?: OtherParts
  csvRows?: CsvRows
}

/** `reading` is a `PageResult` in JSON. */
export type ExtractorOutput = ({ reading: string } | { state: 'failed' | 'skipped'; cause: string }) & {
  copy?: PageCopy
}
