import type { Logger } from 'pino'
import type { Catalog } from '../store/catalog.ts'
import { changesAfter, historyOf, numOf, readSeqCursor, recordNotFound } from '../store/query/changes.ts'
import { childrenOf } from '../store/query/children.ts'
import { readCount, readText, refuse } from '../store/query/input.ts'
import { DEFAULT_PAGE_SIZE, MOST_PAGE_SIZE } from '../store/query/limits.ts'
import { countSelected, readAllPages, readPage } from '../store/query/records.ts'
import { recordsByIds } from '../store/query/rows.ts'
import { parseSelection, type Selection } from '../store/query/selection.ts'
import { readSeries } from '../store/query/series/series.ts'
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
import { indexMaker } from '../store/query/sort-indexes.ts'
import type { PublicRecord } from '../store/shapes.ts'
import type { Store } from '../store/store.ts'
import { IndexSearcher } from './index/searcher.ts'
import type { MeiliAddress } from './meili/client.ts'
import { createSearches } from './searches.ts'
import type {
  SearchAllAnswer,
  SearchAllRequest,
  SearchAnswer,
  SearchEngine,
  SearchRequest,
} from './shapes.ts'
import { type View, viewsOf } from './view.ts'

export type SelectionRequest = Pick<RecordsRequest, 'where' | 'sort'>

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
    request?: SelectionRequest,
  ): Promise<Map<string, PublicRecord[]>>
  history(collection: string, id: string, request?: HistoryRequest): Promise<HistoryAnswer>
  changes(request: ChangesRequest): Promise<ChangesAnswer>
  series(collection: string, request: SeriesRequest): Promise<SeriesAnswer>
  count(collection: string, where?: unknown): Promise<number>
  /** Throws at once for a bad query, and reads nothing until it is iterated. */
  recordPages(collection: string, request: SelectionRequest): AsyncIterable<PublicRecord[]>
  /** Whether Meilisearch answers at present. */
  engine(): Promise<SearchEngine>
}

export interface QueriesOptions {
  store: Store
  catalog: Catalog
  meili?: MeiliAddress
  log?: Logger
}

function readPageSize(limit: unknown): number {
  return readCount(limit ?? DEFAULT_PAGE_SIZE, 'limit', 1, MOST_PAGE_SIZE)
}

export function createQueries({ store, catalog, meili, log }: QueriesOptions): Queries {
  const currentView = viewsOf(store, catalog)
  const searcher = meili && new IndexSearcher(store, catalog, meili, log)
  const searches = createSearches(store, catalog, searcher)
  const indexingIfSlow = indexMaker(store, (error) =>
    log?.warn(error, 'An index for a slow query could not be made'),
  )

  const selectionOf = (name: string, request: SelectionRequest = {}): Selection =>
    parseSelection(request, catalog.get(name), catalog.all())
  const totalOf = (view: View, selection: Selection): Promise<number> =>
    view.remember(`total ${selection.collection.name} ${JSON.stringify(selection.filter)}`, () =>
      countSelected(store, selection),
    )

  return {
    search: async (name, request) => searches.one(await currentView(), name, request),
    searchAll: async (request) => searches.all(await currentView(), request),
    async records(name, request) {
      const view = await currentView()
      const selection = selectionOf(name, request)
      const reading = readPage(store, selection, readPageSize(request.limit), request.cursor)
      const [{ records, next }, total] = await indexingIfSlow(
        selection,
        Promise.all([reading, totalOf(view, selection)]),
      )
      return { records, total, next }
    },
    async record(name, id) {
      const collection = catalog.get(name)
      const record = (await recordsByIds(store, collection, [id])).get(id)
      if (!record) throw recordNotFound(collection, id)
      return record
    },
    recordsByIds: async (name, ids) => recordsByIds(store, catalog.get(name), ids),
    childrenOf: async (name, parentIds, limit, request) =>
      childrenOf(store, selectionOf(name, request), parentIds, limit),
    async history(name, id, { limit, cursor } = {}) {
      const num = await numOf(store, catalog.get(name), id)
      return historyOf(store, num, await readSeqCursor(store, cursor), readPageSize(limit))
    },
    async changes({ collection, template, where, limit, cursor }) {
      if (where && !collection) refuse('where', 'needs a `collection`')
      const { changes, reached, more } = await changesAfter(store, {
        collection: collection || undefined,
        filter: collection ? selectionOf(collection, { where }).filter : undefined,
        template: template ? readText(template, 'template') : undefined,
        limit: readPageSize(limit),
        after: await readSeqCursor(store, cursor),
      })
      return { changes, next: String(reached), more }
    },
    series: async (name, request) => readSeries(store, request, catalog.get(name), catalog.all()),
    count: async (name, where) => totalOf(await currentView(), selectionOf(name, { where })),
    recordPages: (name, request) => readAllPages(store, selectionOf(name, request)),
    engine: async () => ((await searcher?.isUp()) ? 'meilisearch' : 'store'),
  }
}
