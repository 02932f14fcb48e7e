import type { Logger } from 'pino'
import { MATCH_NONE } from '../../query/filter.ts'
import { type Include, parseIncludes } from '../../query/include.ts'
import { readInteger } from '../../query/input.ts'
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../query/limits.ts'
import { parseSearch, type SearchQuery } from '../../query/search.ts'
import { parseSelection, type Selection } from '../../query/selection.ts'
import { buildUnconvertedFilter } from '../../query/unconverted.ts'
import { IndexSearcher } from '../../search/index/searcher.ts'
import type { MeiliEndpoint } from '../../search/meili/client.ts'
import type { Catalog } from '../../store/catalog.ts'
import { createCacheProvider, type QueryCache } from '../../store/query/cache.ts'
import { selectChildren } from '../../store/query/children.ts'
import { CurrencyTracker } from '../../store/query/currencies.ts'
import { readChanges } from '../../store/query/feed/changes.ts'
import { parseFeedScope } from '../../store/query/feed/scope.ts'
import { readHistory, recordNotFound } from '../../store/query/history.ts'
import { embedIncludes } from '../../store/query/include.ts'
import { readMatches, recordsByEntities } from '../../store/query/matches.ts'
import { countSelected, listSelected, readAllPages, readPage } from '../../store/query/records.ts'
import { recordsByIds } from '../../store/query/rows.ts'
import { readSeries } from '../../store/query/series/series.ts'
import type {
  ChangesAnswer,
  ChangesRequest,
  HistoryAnswer,
  HistoryRequest,
  MatchesAnswer,
  MatchesRequest,
  RecordsAnswer,
  RecordsRequest,
  SeriesAnswer,
  SeriesRequest,
} from '../../store/query/shapes.ts'
import { type AutoIndexer, createAutoIndexer } from '../../store/query/sort-indexes.ts'
import type { PublicRecord } from '../../store/shapes.ts'
import type { QueryContext, Store } from '../../store/store.ts'
import { Job } from '../../threads/job.ts'
import type { ScopedCatalog } from '../access/scoped-catalog.ts'
import { createSearches } from './searches.ts'
import type {
  SearchAllAnswer,
  SearchAllRequest,
  SearchAnswer,
  SearchEngine,
  SearchRequest,
} from './shapes.ts'
import { type CatalogView, openView } from './view.ts'

export type SelectionRequest = Pick<RecordsRequest, 'where' | 'sort' | 'currency'>
export type ExportQuery = Pick<SearchRequest, 'q' | 'where' | 'sort' | 'distinct' | 'include' | 'currency'>

/**
 * Every way of reading records. Requests may be unchecked, and their numbers and booleans may be text: a bad one
 * gives `query_invalid`. Answers are shared through a cache, so callers must not alter them.
 */
export interface Queries {
  search(collection: string, request: SearchRequest): Promise<SearchAnswer>
  searchAll(request: SearchAllRequest): Promise<SearchAllAnswer>
  records(collection: string, request: RecordsRequest): Promise<RecordsAnswer>
  /** Throws `not_found`. */
  record(
    collection: string,
    id: string,
    request?: Pick<RecordsRequest, 'include' | 'currency'>,
  ): Promise<PublicRecord>
  /** By `_id`; one that does not exist is left out. */
  recordsByIds(
    collection: string,
    ids: readonly string[],
    currency?: string,
  ): Promise<Map<string, PublicRecord>>
  /** By parent's `_id`, its first `limit` children in `collection`; a parent with none is left out. */
  children(
    collection: string,
    parentIds: readonly string[],
    limit: number,
    request?: SelectionRequest,
  ): Promise<Map<string, PublicRecord[]>>
  /** By `_entity`, its records. An entity of one record may be left out. */
  recordsByEntities(
    collection: string,
    entities: readonly string[],
    currency?: string,
  ): Promise<Map<string, PublicRecord[]>>
  matches(collection: string, request: MatchesRequest): Promise<MatchesAnswer>
  history(collection: string, id: string, request?: HistoryRequest): Promise<HistoryAnswer>
  changes(request: ChangesRequest): Promise<ChangesAnswer>
  series(collection: string, request: SeriesRequest): Promise<SeriesAnswer>
  count(collection: string, where?: unknown): Promise<number>
  /** Throws at once for a bad query, and reads nothing until it is iterated. */
  recordPages(collection: string, request: ExportQuery): AsyncIterable<PublicRecord[]>
  /** Whether Meilisearch answers at present. */
  engine(): Promise<SearchEngine>
  /** The same queries, for a caller's job. Without one they are the server's own, and have no deadline. */
  forJob(job?: Job): Queries
  /** The same queries, over only what a scoped key sees. */
  forKey(catalog: ScopedCatalog): Queries
}

export interface QueriesOptions {
  store: Store
  catalog: Catalog
  meili?: MeiliEndpoint
  log?: Logger
}

/** An export sorts all its records in its first step, so each of its steps may take so many times a query's time. */
export const EXPORT_TIMEOUT_FACTOR = 10

function readPageSize(limit: unknown): number {
  return readInteger(limit ?? DEFAULT_PAGE_SIZE, 'limit', 1, MAX_PAGE_SIZE)
}

/** What the queries of all callers share. */
interface Backends {
  store: Store
  wholeCatalog: Catalog
  wholeCache(): Promise<QueryCache>
  searcher: IndexSearcher | undefined
  indexIfSlow: AutoIndexer
  tracker: CurrencyTracker
}

export function createQueries({ store, catalog, meili, log }: QueriesOptions): Queries {
  const wholeCache = createCacheProvider(store, catalog)
  const searcher = meili && new IndexSearcher(store, catalog, meili, log)
  const indexIfSlow = createAutoIndexer(store, (error) =>
    log?.warn(error, 'An index for a slow query could not be made'),
  )
  const tracker = new CurrencyTracker(store, (error) =>
    log?.warn(error, 'The currencies of records could not be listed'),
  )
  return bindQueries({ store, wholeCatalog: catalog, wholeCache, searcher, indexIfSlow, tracker })
}

/** A query keeps within a scoped key's limits by taking its collections from `catalog`, and its cache from `currentCache`. */
function bindQueries(backends: Backends, scoped?: ScopedCatalog): Queries {
  const { store, wholeCatalog, wholeCache, searcher, indexIfSlow, tracker } = backends
  const catalog = scoped ?? wholeCatalog
  const currentCache = scoped ? async () => (await wholeCache()).partition(scoped.digest()) : wholeCache
  const searches = createSearches(store, catalog, searcher, indexIfSlow, tracker)

  const viewIn = async (currency: unknown, cache?: QueryCache): Promise<CatalogView> =>
    currency ? openView(store, wholeCatalog, catalog, currency, cache ?? (await currentCache())) : catalog
  const select = (view: CatalogView, name: string, request: SelectionRequest = {}): Selection =>
    parseSelection(request, view.get(name), view.all())
  const countOnce = (cache: QueryCache, job: Job, selection: Selection): Promise<number> =>
    cache.share(
      job,
      `total ${selection.collection.name} ${JSON.stringify([selection.filter, selection.distinct])}`,
      (shared) => countSelected(store.readerFor(shared), selection),
    )

  async function records(job: Job, name: string, request: RecordsRequest): Promise<RecordsAnswer> {
    const cache = await currentCache()
    const view = await viewIn(request.currency, cache)
    const selection = select(view, name, request)
    const includes = parseIncludes(request.include, selection, view.all())
    const [page, total] = await indexIfSlow(job, selection, () =>
      Promise.all([
        readPage(store.readerFor(job), selection, readPageSize(request.limit), request.cursor),
        countOnce(cache, job, selection),
      ]),
    )
    await embedIncludes(store.readerFor(job), page.records, includes)
    const { collection } = selection
    if (!collection.conversion) return { records: page.records, total, next: page.next }
    const filter = buildUnconvertedFilter(selection)
    const mayLackRates =
      filter && !(await tracker.areAllIn(cache, catalog.all(), collection.conversion.latest))
    const unconverted = mayLackRates ? await countOnce(cache, job, { collection, filter, sort: [] }) : 0
    return {
      records: page.records,
      total,
      unconverted,
      ratesDate: collection.conversion.ratesDate,
      next: page.next,
    }
  }

  async function series(job: Job, name: string, request: SeriesRequest): Promise<SeriesAnswer> {
    const view = await viewIn(request.currency)
    const search = parseSearch({ q: request.q, where: request.where }, view.get(name), view.all())
    const found = search.terms.length > 0 ? await searches.list(await currentCache(), job, search) : undefined
    return readSeries(store.readerFor(job), request, view.get(name), view.all(), found)
  }

  function recordPages(job: Job, name: string, request: ExportQuery): AsyncIterable<PublicRecord[]> {
    function parse(view: CatalogView): { search: SearchQuery; includes: Include[] } {
      const search = parseSearch(request, view.get(name), view.all())
      return { search, includes: parseIncludes(request.include, search, view.all()) }
    }
    const asStored = parse(catalog)
    const runStep = <Result>(work: (step: Job) => Promise<Result>): Promise<Result> =>
      job.runStep(job.timeoutMs * EXPORT_TIMEOUT_FACTOR, work)
    return (async function* () {
      const { search, includes } = request.currency ? parse(await viewIn(request.currency)) : asStored
      const nums = await runStep(async (step) =>
        search.terms.length > 0
          ? searches.list(await currentCache(), step, search)
          : listSelected(store.readerFor(step), search),
      )
      yield* readAllPages(
        (work) => runStep((step) => work(store.readerFor(step))),
        search.collection,
        nums,
        includes,
      )
    })()
  }

  function forJob(given?: Job): Queries {
    function run<Result>(work: (job: Job) => Promise<Result>): Promise<Result> {
      const job = given ?? new Job()
      return job.run(() => work(job))
    }
    const read = <Result>(work: (reader: QueryContext) => Promise<Result>): Promise<Result> =>
      run((job) => work(store.readerFor(job)))

    return {
      search: (name, request) =>
        run(async (job) => {
          const cache = await currentCache()
          return searches.one(cache, job, await viewIn(request.currency, cache), name, request)
        }),
      searchAll: (request) => run(async (job) => searches.all(await currentCache(), job, request)),
      records: (name, request) => run((job) => records(job, name, request)),
      record: (name, id, request) =>
        read(async (reader) => {
          const view = await viewIn(request?.currency)
          const collection = view.get(name)
          const record = (await recordsByIds(reader, collection, [id])).get(id)
          if (!record) throw recordNotFound(name, id)
          await embedIncludes(
            reader,
            [record],
            parseIncludes(request?.include, select(view, name), view.all()),
          )
          return record
        }),
      recordsByIds: (name, ids, currency) =>
        read(async (reader) => recordsByIds(reader, (await viewIn(currency)).get(name), ids)),
      children: (name, parentIds, limit, request) =>
        read(async (reader) =>
          selectChildren(reader, select(await viewIn(request?.currency), name, request), parentIds, limit),
        ),
      recordsByEntities: (name, entities, currency) =>
        read(async (reader) => recordsByEntities(reader, (await viewIn(currency)).get(name), entities)),
      matches: (name, request) =>
        read((reader) => readMatches(reader, catalog.get(name), request, readPageSize(request.limit))),
      history: (name, id, { limit, cursor } = {}) =>
        read(async (reader) => {
          const scope = scoped && (scoped.scopes().get(name) ?? MATCH_NONE)
          return readHistory(reader, { name, scope }, id, cursor, readPageSize(limit))
        }),
      changes: (request) =>
        read(async (reader) => {
          const scope = await parseFeedScope(reader, request, catalog.all(), scoped?.scopes())
          return readChanges(reader, scope, request.cursor, readPageSize(request.limit))
        }),
      series: (name, request) => run((job) => series(job, name, request)),
      count: (name, where) =>
        run(async (job) => countOnce(await currentCache(), job, select(catalog, name, { where }))),
      recordPages: (name, request) => recordPages(given ?? new Job(), name, request),
      engine: async () => ((await searcher?.isUp()) ? 'meilisearch' : 'store'),
      forJob,
      forKey: (limited) => bindQueries(backends, limited).forJob(given),
    }
  }
  return forJob()
}
