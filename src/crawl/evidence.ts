import type { FrontierRow } from '../store/tables.ts'
import type { PageSignature } from './inspect/signature.ts'

/** What a crawl notes about a page for its end, when pages are compared and missing records are judged. */
export interface PageEvidence {
  signature?: PageSignature
  /** Hash of the response's body. */
  body?: string
  /** Its record was stored already, with the same text. */
  isFamiliar?: true
  looksBlocked?: true
  /** Ids of the records that it shows but does not give. */
  leftovers?: string[]
  /** Ids of the records with merged lists that it had before, and no longer has. */
  departed?: string[]
  /** For a detail page that is not trusted, or not yet, the ids of the children that it shows. */
  withheld?: string[]
  /** The texts of the rows in its list that the template does not match. */
  unreadTexts?: string[]
  /** Ids of the records whose required values could not be read. */
  unreadable?: string[]
  /** Ids of the records that the template leaves out by what their rows say. */
  excluded?: string[]
  /** A row's key could not be read, so any record that is missing from it may be that row. */
  hasUnknownRow?: true
  /** It has lost most of its rows in the middle of a list, or all of a child group. */
  hasShrunk?: true
  /** It has lost records, and has an error message somewhere, or a total that says otherwise. */
  showsError?: true
  /** It no longer leads to its next page, whose URL it may still have. */
  lostPager?: 'gone' | 'stillShown'
  /** It had rows, and is now the empty page that ends its list. */
  isNewEnd?: true
  /** How many of its rows were rejected for a fault. */
  dropped?: number
}

export function parseEvidence({ evidence }: Pick<FrontierRow, 'evidence'>): PageEvidence {
  return JSON.parse(evidence ?? '{}')
}
