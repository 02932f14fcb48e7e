import type { Catalog } from '../store/catalog.ts'
import type {
  ChangesAnswer,
  ChangesRequest,
  HistoryAnswer,
  HistoryRequest,
  RecordsAnswer,
  RecordsRequest,
  SeriesAnswer,
  SeriesRequest,
} from '../store/query/shapes.ts'
import type { PublicRecord } from '../store/shapes.ts'
import type { Store } from '../store/store.ts'
import type {
  SearchAllAnswer,
  SearchAllRequest,
  SearchAnswer,
  SearchEngine,
  SearchRequest,
} from './shapes.ts'

/**
 * Every way of reading records. Requests may be unchecked, and their numbers and booleans may be text: a bad one
 * gives `query_invalid`. Answers are shared through a cache, so callers must not alter them.
 */
export interface Queries {
  search(collection: string, request: SearchRequest): Promise<SearchAnswer>
  searchAll(request: SearchAllRequest): Promise<SearchAllAnswer>
  records(collection: string, request: RecordsRequest): Promise<RecordsAnswer>
  /** Throws `not_found`. */
  record(collection: string, id: string): Promise<PublicRecord>
  /** By `_id`; one that does not exist is left out. */
  recordsByIds(collection: string, ids: readonly string[]): Promise<Map<string, PublicRecord>>
  /** By parent's `_id`, its first `limit` children in `collection`; a parent with none is left out. */
  childrenOf(
    collection: string,
    parentIds: readonly string[],
    limit: number,
  ): Promise<Map<string, PublicRecord[]>>
  history(collection: string, id: string, request?: HistoryRequest): Promise<HistoryAnswer>
  changes(request: ChangesRequest): Promise<ChangesAnswer>
  series(collection: string, request: SeriesRequest): Promise<SeriesAnswer>
  count(collection: string, where?: unknown): Promise<number>
  /** Throws at once for a bad query, and reads nothing until it is iterated. */
  recordPages(collection: string, request: { where?: unknown; sort?: string }): AsyncIterable<PublicRecord[]>
  /** Whether Meilisearch answers at present. */
  engine(): Promise<SearchEngine>
}

export interface QueriesOptions {
  store: Store
  catalog: Catalog
  meili?: { url: string; key?: string }
}
