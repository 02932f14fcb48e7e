import type { Credential } from '../../credentials/recognize.ts'
import type { ExtractedRecord, Extraction, Values } from '../../extract/types.ts'
import type { Params } from '../../template/format/common.ts'
import type { Template } from '../../template/format/template.ts'
import type { ResponseEnding } from '../inspect/ending.ts'
import type { Leftover } from '../inspect/leftovers/comparison.ts'
import type { PageSignature } from '../inspect/signature.ts'

/** What a page gave. It is stored, so that an unchanged page can give it again unread. */
export interface PageResult extends Extraction {
  /** The URL after redirects, without credentials: for showing, not for fetching. */
  url: string
  /** Discovery reads no records from this address. */
  linksOnly?: true
  /** From a detail page, which gives nothing else. */
  detail?: Values
  /** The detail page's fields that are null because it says so. */
  answered?: string[]
  /** The hash of each group's rules when it was read. */
  rules?: string[]
  bytes?: number
  ending?: ResponseEnding
  /** For a page of one record. */
  signature?: PageSignature
  /** What it gave before it lost all that it said, to compare with should it come back. */
  formerRecords?: ExtractedRecord[]
  leftovers?: Leftover[]
  /** The texts of the rows in its list that the template does not match. */
  unreadTexts?: string[]
  /** It has lost its content, and looks like a page that stands in front of the real one. */
  looksBlocked?: true
  /** It says outright that it turns robots away, or that it has failed. */
  isRefusal?: true
  /** It has lost records, and has an error message somewhere. */
  showsError?: true
  /** The next page to which it no longer leads, although it is as full as it was; and whether it still has that URL. */
  lostPager?: { url: string; isStillShown: boolean }
  /** The header of its table, where the template picks cells by position; and a column that has moved in it. */
  headers?: string[]
  movedColumn?: string
}

/** How a crawl's pages are read. */
export interface ExtractorConfig {
  template: Template
  /** Present when the discovery model has to be loaded, to judge addresses. */
  plugins: string[] | undefined
}

export interface ExtractorInput {
  url: string
  contentType: string | undefined
  body: Uint8Array
  siteEncoding: string | undefined
  /** What must not reach a record. */
  credentials?: Credential[]
  params: Params | undefined
  requestKey: string
  /** For a detail page, the group whose records it completes. */
  group: number | undefined
  /** It was asked for by a link, and answered from another address. */
  redirected: boolean
  /** What it gave when it was last believed, in JSON. */
  before: string | undefined
}

/** The reading is in JSON. */
export type ExtractorOutput = { reading: string } | { state: 'failed' | 'skipped'; cause: string }
