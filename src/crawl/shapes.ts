import Type, { type Static } from 'typebox'
import { Instant, Nullable } from '../store/shapes.ts'
import { Scalar, StrictObject } from '../template/format/common.ts'

const Count = Type.Integer({ minimum: 0 })

export const CrawlStatus = Type.Enum(['queued', 'running', 'done', 'partial', 'held', 'failed', 'cancelled'])

const MAX_URLS = 1000

const scope = {
  retry: Type.Optional(Type.String({ description: 'The id of a crawl, whose failed pages alone are read' })),
  urls: Type.Optional(
    Type.Array(Type.String({ maxLength: 8192 }), {
      minItems: 1,
      maxItems: MAX_URLS,
      description: 'Only these pages are read, with their detail pages',
    }),
  ),
  offline: Type.Optional(Type.Boolean({ description: 'Only the kept pages are read, with no request' })),
}

export const CrawlRequest = StrictObject({
  template: Type.String(),
  params: Type.Optional(
    Type.Record(Type.String(), Type.Union([Scalar, Type.Array(Scalar, { minItems: 1 })]), {
      description: "Narrows the crawl: each value or list replaces that parameter's domain",
    }),
  ),
  ...scope,
})
export type CrawlRequest = Static<typeof CrawlRequest>

export const CrawlProblem = Type.Object({
  message: Type.String(),
  url: Type.String({ description: 'The first page where it arose' }),
  collection: Type.Optional(Type.String()),
  field: Type.Optional(Type.String()),
  raw: Type.Optional(Type.String({ description: 'The text that could not be read' })),
  count: Count,
})
export type CrawlProblem = Static<typeof CrawlProblem>

export const CollectionHealth = Type.Object({
  collection: Type.String(),
  records: Count,
  recordsBefore: Nullable(Count),
  crawlBefore: Type.Optional(Type.String({ description: 'The crawl that the figures of before are from' })),
  fields: Type.Array(
    Type.Object({ field: Type.String(), fillRate: Type.Number(), fillRateBefore: Nullable(Type.Number()) }),
  ),
})
export type CollectionHealth = Static<typeof CollectionHealth>

export const Collapse = Type.Object({
  collection: Type.String(),
  field: Type.Optional(
    Type.String({ description: 'Absent when it is the number of records that collapsed' }),
  ),
  message: Type.String(),
  samplePages: Type.Array(Type.String()),
})
export type Collapse = Static<typeof Collapse>

export const KeptRecords = Type.Object({
  collection: Type.String(),
  count: Count,
  reason: Type.String(),
  samplePages: Type.Array(Type.String()),
})
export type KeptRecords = Static<typeof KeptRecords>

export const Crawl = Type.Object({
  id: Type.String(),
  template: Type.String(),
  version: Type.Integer({ description: 'The version of the template that it runs' }),
  status: CrawlStatus,
  stoppedBecause: Nullable(Type.String()),
  params: Nullable(Type.Record(Type.String(), Type.Array(Scalar))),
  ...scope,
  createdAt: Instant,
  startedAt: Nullable(Instant),
  endedAt: Nullable(Instant),
  pages: Type.Object(
    { fetched: Count, unchanged: Count, failed: Count, skipped: Count, waiting: Count },
    { description: 'Each page counts in one of these' },
  ),
  records: Type.Object({ added: Count, changed: Count, unchanged: Count, removed: Count, rejected: Count }),
  duplicates: Type.Integer({
    minimum: 0,
    description: 'Rows that only repeated a record that it had seen already',
  }),
  kept: Type.Array(KeptRecords, {
    description: 'Stored records that it did not find, and why they were not removed',
  }),
  secondLooks: Type.Integer({
    minimum: 0,
    description: 'Pages asked for again before something was removed',
  }),
  problems: Type.Array(CrawlProblem, { description: 'A few of each kind' }),
  problemCount: Count,
  health: Type.Array(CollectionHealth, {
    description: 'Beside the last good crawl or, if there is none, one that was cancelled or failed',
  }),
  collapses: Type.Array(Collapse, { description: 'Why it is held' }),
  repair: Nullable(Type.Enum(['offered', 'applied', 'none'])),
})
export type Crawl = Static<typeof Crawl>

export const PageStatus = Type.Enum(['waiting', 'fetched', 'unchanged', 'skipped', 'failed'])
export type PageStatus = Static<typeof PageStatus>

export const CrawlPage = Type.Object({
  url: Type.String(),
  params: Nullable(Type.Record(Type.String(), Scalar)),
  status: PageStatus,
  cause: Nullable(Type.String()),
  keptPage: Type.Optional(Type.String({ description: 'The id of its kept page, if it has one' })),
})
export type CrawlPage = Static<typeof CrawlPage>
