import type { Page, Values } from '../../extract/types.ts'
import type { Template } from '../../template/format/template.ts'
import type { Evidence } from '../discovery/types.ts'
import type { Layout } from '../records/regions/layout.ts'
import type { ExampleRecord, Method, RepairProposal, Span } from './shapes.ts'

export interface Example {
  page: Page
  records?: ExampleRecord[]
  spans?: Span[]
}

export interface LearnInput {
  examples: Example[]
  /** Unlabelled pages of the same site. */
  pages?: Page[]
  method?: Method
  css?: string
  name?: string
  locale?: string
  evidence?: Evidence
  /** Where the records are, if that is known. */
  layout?: Layout | undefined
}

export interface StoredRecord {
  /** Index of the record's group in the template. */
  group: number
  id: string
  parentId?: string
  values: Values
}

/** A page as it is now, with the records that it gave before the redesign, in its order where that is known. */
export interface RepairPage {
  page: Page
  records: StoredRecord[]
}

export interface RepairInput {
  template: Template
  pages: RepairPage[]
  /** Detail pages, each with the one record that it completes. */
  details?: RepairPage[]
}

export type RepairResult = RepairProposal | { reason: string }
