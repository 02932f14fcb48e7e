import type { JSONValue } from 'json-p3'
import type { PageContent } from '../document/formats/format.ts'
import type { Params } from '../template/format/common.ts'
import type { Group } from '../template/format/group.ts'
import type { Values } from '../types/value.ts'

export type { GeoPoint, SingleValue, Value, Values } from '../types/value.ts'

export interface Page extends PageContent {
  /** The URL after redirects, against which links resolve. */
  url: string
  params?: Params
  /** When the crawl was created, in milliseconds since the epoch, for the source `crawl`. Default: now. */
  crawledAt?: number

  /** Identifies the request, and so a one-a-page record that has no key. Default: the URL. */
  requestKey?: string
  /** Set if it is one part of a large feed. */
  otherParts?: OtherParts
}

/** What the other parts of a feed have shown, and changes how this one is read. */
export interface OtherParts {
  /** How often each row with no key has occurred, by the id of the first. */
  occurrences: [id: string, count: number][]
  /** The rules whose values contradict the locale, by their paths in the template. */
  contradicted: string[]
}

/** The same with this part added, and what must be checked against the other parts. */
export interface PartNotes extends OtherParts {
  /** The rules that have trusted the locale with an ambiguous value. */
  trusted: string[]
  frameValues: [label: string, hash: string][]
}

export interface Problem {
  message: string
  collection?: string
  field?: string
  /** The text that could not be read. */
  raw?: string
}

export interface ExtractedRecord {
  /** Index of the record's group in the template. */
  group: number
  id: string
  parentId?: string
  /** Every field but the detail page's, in the template's order. */
  values: Values
  /** Absolute URL of the page that completes this record. */
  detailUrl?: string
  /** For a record with no key whose `detailUrl` holds a credential: that URL without it, as its id has it. */
  identifyingUrl?: string
  /** Fields that are null because the page says so, as with "Sold out". They have not been lost. */
  answered?: string[]
}

/** What an id was computed from. */
export interface IdentifiedRow {
  id: string
  group: Group
  values: Values
  parentId: string | undefined
  detailUrl: string | undefined
}

/** A row that was matched but gave no record. */
export interface Rejection {
  /** The id that its record would have had, if it has a key. */
  id?: string
  /**
   * A value that it needs is `absent` or `unreadable`; or the template has `excluded` it, by mapping such a value to
   * null; or another row has its key. A whole page that lacks a required value is an `otherPage`, as a category is among products.
   */
  cause: 'absent' | 'unreadable' | 'excluded' | 'collision' | 'otherPage'
}

/** What `next` matched, where that cannot be followed. */
export interface DeadPager {
  what: string
  /** Some sites show just this on the last page. */
  mayBeLastPage: boolean
}

/** What tells a page of one record from a page of another kind. */
export interface Landmarks {
  /** Where in the tree its values stand. */
  layout: string
  /** Given if the record has no text of its own. */
  heading?: string
}

export interface Extraction {
  /** Parents come before their children. */
  records: ExtractedRecord[]
  problems: Problem[]
  rejections?: Rejection[]
  /** How many rows repeated an earlier one of the page. */
  duplicates?: number
  /** Indexes of the groups whose `empty` matched. */
  emptyGroups: number[]
  /** Absolute URL of the next page. */
  next?: string
  /** The value that `next` reads, to be sent in the parameter `sendAs`. */
  cursor?: JSONValue
  /** The URL of the form that `next` submits, by a button or a postback link. */
  submitsTo?: string
  deadPager?: DeadPager
  /** The currencies shown beside the numbers of each `collection.field`. */
  currencies?: Record<string, string[]>
  /** Of the first record that stands for the whole page. */
  landmarks?: Landmarks
  part?: PartNotes
  /** Distinct absolute http(s) URLs without fragments, in the page's order; only when asked for. */
  links: string[]
}

/** `records` are those of `detail.extract`. Their ids hold a placeholder for the record that links to the page. */
export interface DetailExtraction
  extends Omit<Extraction, 'links'>,
    Pick<ExtractedRecord, 'values' | 'answered'> {}

export interface ReadOptions {
  /** Gathers what each id was computed from. */
  identified?: IdentifiedRow[]
  /** Default true. */
  records?: boolean
  /** Default false. */
  links?: boolean
}

/** A template, compiled once to read many pages. */
export interface Extractor {
  read(page: Page, options?: ReadOptions): Extraction
  readDetail(page: Page, group: number, options?: Pick<ReadOptions, 'identified'>): DetailExtraction
}
