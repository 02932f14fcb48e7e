import type { Kysely } from 'kysely'
import type { PairStatus } from '../match/cluster.ts'

// Times are milliseconds since the epoch. `Json` columns are read and written as text.
type Json = string

export interface TemplateRow {
  name: string
  version: number
  /** When the schedule next fires. */
  due_at: number | null
}

/** Outlives its template, since kept records were identified by it. */
export interface TemplateVersionRow {
  name: string
  version: number
  body: Json
  origin: 'edit' | 'retype' | 'repair' | 'rollback'
  created_at: number
}

export interface CollectionRow {
  name: string
  definition: Json
}

export interface RecordRow {
  /** Never changes, not even when `id` does. Ascends in the order of first sight. */
  num: number
  id: string
  collection: string
  template: string
  parent_id: string | null
  /** An object. A field that is missing from it is null. `jsonb` in PostgreSQL. */
  fields: Json
  url: string
  page_key: string
  /** The last crawl that saw it. */
  crawl: number
  first_seen: number
  last_seen: number
  removed_at: number | null
  /** The write sequence: rises, in commit order, whenever `id`, `parent_id`, `fields`, `entity` or `removed_at` change. */
  seq: number
  /** The real thing that it describes. Null stands for its own `num`, and is for a record that was never linked. */
  entity: number | null
}

export type ChangeKind = 'added' | 'changed' | 'removed'

export interface ChangeRow {
  /** From the write sequence, so in commit order. */
  seq: number
  /** The record's `num`. */
  record: number
  kind: ChangeKind
  at: number
  crawl: number | null
  /** The whole record after the change; for a removal, as it last was. `jsonb` in PostgreSQL. */
  fields: Json
  /** The old values of the tracked fields that changed. */
  previous: Json | null
  /**
   * Null for an entry of history. `rekeyed` tells the feed that an id has gone or come. `erased` has lost its
   * values, and stays for the cursors that name it and, if it is a removal, for the feed. `matched` tells the feed
   * that the record is in another entity.
   */
  role: 'rekeyed' | 'erased' | 'matched' | null
  /** Set where the entity changes, and on the version that pruning has kept. */
  new_entity: number | null
  /** What the record's id, parent and collection were at the time, once one of them has changed. */
  former_id: string | null
  former_parent_id: string | null
  former_collection: string | null
}

/** A record that has kept its id, though extraction now computes another for it. */
export interface AliasRow {
  id: string
  computed_id: string
  template: string
}

/** Up to this `seq`, history does not hold the field under its present name and type. */
export interface FieldEditRow {
  collection: string
  field: string
  seq: number
}

export type CrawlStatus = 'queued' | 'running' | 'done' | 'partial' | 'held' | 'failed' | 'cancelled'

export interface CrawlRow {
  id: number
  template: string
  version: number
  status: CrawlStatus
  /** The values that narrow it. */
  params: Json | null
  /** Chooses its pages, in place of discovery. */
  scope: Json | null
  progress: Json
  repair: Json | null
  created_at: number
  started_at: number | null
  ended_at: number | null
}

/**
 * `gone` is a 404 or 410 that is no fault, and `missing` one that is. `suspect` is a known page that has lost
 * its content, as a block page does.
 */
export type PageState =
  'waiting' | 'fetched' | 'unchanged' | 'skipped' | 'gone' | 'missing' | 'suspect' | 'failed'

/** What a page gives: entries of a `list`, an `item` of its own, or only `links`. */
export type PageRole = 'list' | 'item' | 'links'

/**
 * What is odd about a page.
 * - `broken`: blocked, cut short or misread. `alike`: it may be a soft 404. Only an admin can accept these.
 * - `emptied`: it has lost its records or links. `replaced`: it has only other words. `soft404`: it is another page.
 * - `repeat`: it repeats an earlier page of its chain. `leftovers`: it has lost its pager, or shows what it no longer gives.
 * - `dubious`: it has yet to be compared with the crawl's other pages.
 */
export type PageAnomaly =
  'broken' | 'alike' | 'emptied' | 'replaced' | 'soft404' | 'repeat' | 'leftovers' | 'dubious'

/** One page of one crawl. */
export interface FrontierRow {
  crawl: number
  /** Discovery order, from 1. */
  position: number
  key: string
  task: Json
  depth: number
  /** Key of the first page of its `next` chain; null for that page itself. */
  chain: string | null
  state: PageState
  cause: string | null
  /** How many records it was the first of this crawl to give. */
  harvest: number
  /** Indexes of the groups whose `empty` matched. */
  empty_groups: Json | null
  /** Of a page that was not read, the role that it had before. */
  role: PageRole | null
  doubt: PageAnomaly | null
  /** Equal for pages of one kind whose own records have the same text. */
  fingerprint: string | null
  /** The key of the URL to which it redirects. */
  target: string | null
  evidence: Json | null
  /** Set when it is requested a second time. `unlinked` is for a page that only earlier crawls reached. */
  first_state: PageState | 'unlinked' | null
  /** How the recheck compared with the first. */
  second_look: 'same' | 'differs' | 'failed' | null
}

/** A stored record that crawls have missed, but not yet often enough to remove it. */
export interface AbsenceRow {
  record: number
  /** The crawl that last saw it. The row is out of date once another has. */
  seen_in: number
  crawls: number
}

/** What a page gave when it was last read well. An unchanged page gives this again. */
export interface CachedPage {
  key: string
  version: number
  request: Json
  chain: string | null
  etag: string | null
  last_modified: string | null
  digest: string
  reading: Json
  /** Set if the records of `reading` were all stored as they are. */
  receipt: Json | null
}

/** A response that was `read` well, one that is `untrusted` or could not be parsed, or the body of an HTTP `error`. */
export type KeptPageKind = 'read' | 'untrusted' | 'error'

/** A copy of a response, with no credentials in it. */
export interface KeptPageRow {
  template: string
  key: string
  kind: KeptPageKind
  id: string
  /** The crawl that fetched it, the page's position there, and the time that its records were given. */
  crawl: number
  position: number
  crawled_at: number
  fetched_at: number
  task: Json
  chain: string | null
  requested_url: string
  /** After redirects. */
  url: string
  content_type: string | null
  site_encoding: string | null
  /** Of the body as it was sent. */
  digest: string
  size: number
  /** UTF-8 with a byte order mark, gzipped, in Base64. */
  body: string
}

/** A piece of the index of a large feed's rows, in Base64, and the crawl that saved it. */
export interface FeedRowsRow {
  template: string
  key: string
  piece: number
  crawl: number
  entries: string
}

/** A record that waits for its detail page, or else for the crawl's end. */
export interface StagedRow {
  crawl: number
  id: string
  waits_for: string | null
  page_key: string
  /** Its page is not trusted, or no longer linked; or it would take a stored value away. */
  kind: 'doubted' | 'unlinked' | 'lossy' | null
  sighting: Json
}

/**
 * `seq` is the write sequence. `records` rises with every commit that alters what a query could return,
 * `lastSeen` included, and `catalog` with every change of a template or collection. `plain_cursors` is the
 * last `seq` that version 0.1 could have given as a cursor. The last two are the `PrunedPoint`, and are absent until
 * history is pruned.
 */
export type CounterName =
  'seq' | 'records' | 'catalog' | 'crawl' | 'plain_cursors' | 'pruned_seq' | 'pruned_at'

export interface WebhookRow {
  id: string
  definition: Json
  secret: string
  /** The last change that was looked at. */
  after_seq: number
  created_at: number
}

export interface DeliveryRow {
  id: string
  webhook: string
  body: Json
  attempts: number
  /** Null once it has been given up. */
  due_at: number | null
  last_error: string | null
  created_at: number
}

/** Two records that matching found alike, by their `num`, the lower one first. */
export interface MatchPairRow {
  a: number
  b: number
  collection: string
  status: PairStatus
  details: Json
}

/** A person's word on such a pair. `same` is 1 or 0, or null once it is withdrawn. */
export interface MatchDecisionRow {
  a: number
  b: number
  collection: string
  same: number | null
  seq: number
}

export interface ScopedKeyRow {
  /** SHA-256 of the key, which itself is stored nowhere. */
  hash: string
  id: string
  definition: Json
  created_at: number
}

export interface Tables {
  templates: TemplateRow
  template_versions: TemplateVersionRow
  collections: CollectionRow
  records: RecordRow
  changes: ChangeRow
  aliases: AliasRow
  field_edits: FieldEditRow
  crawls: CrawlRow
  frontier: FrontierRow
  pages: CachedPage & { template: string }
  feed_rows: FeedRowsRow
  kept_pages: KeptPageRow
  staged: StagedRow
  absences: AbsenceRow
  match_pairs: MatchPairRow
  match_decisions: MatchDecisionRow
  webhooks: WebhookRow
  deliveries: DeliveryRow
  scoped_keys: ScopedKeyRow
  counters: { name: CounterName; value: number }
  /** State that can be rebuilt, such as how far the search index has come. */
  notes: { key: string; value: Json }
}

export type Db = Kysely<Tables>
