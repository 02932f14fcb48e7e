import type { Document } from 'domhandler'
import type { OpenPage } from '../../extract/open-page.ts'
import { compileRecordFinder } from '../../extract/records/find.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { SimplifiedTree } from '../dom/simplified-tree.ts'
import type { Layout } from '../records/regions/layout.ts'
import type { Segment } from '../records/regions/segments.ts'
import type { DraftColumn } from './columns/column.ts'
import type { NoiseModel } from './content/site-style-tree.ts'
import type { CandidateKind } from './shapes.ts'

/** The pages under study, with what every method needs of them. */
export interface SitePages {
  pages: OpenPage[]
  documents: Document[]
  tree: SimplifiedTree
  noise: NoiseModel
}

export interface GroupDraft {
  layout: Layout
  columns: DraftColumn[]
  /** Records of the layout, where planning has found them already. */
  scopes?: Scope[]
  /** What the records are, where the page says so. */
  noun?: string | undefined
  /** The values are written for programs, whatever the page's language. */
  isMachineData?: boolean
  /** Each page describes one thing, though the layout could match several. */
  onePerPage?: boolean
  /** The lists inside each record. */
  children?: GroupDraft[]
}

/** Data that a method has noticed. Planning its template costs more, and is done only for the best. */
export interface Finding {
  kind: CandidateKind
  score: number
  plan(): GroupDraft
}

/** A list or a table. */
export interface ListFinding extends Finding {
  /** None for a table that is read sideways. */
  records: Pick<Segment, 'head' | 'nodes'>[]
  hasHeader: boolean
}

/** The records of a layout, page by page. */
export function findScopes(layout: Layout, pages: OpenPage[]): Scope[][] {
  const find = compileRecordFinder(layout)
  return pages.map((open) => find({ open }))
}
