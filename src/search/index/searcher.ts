import type { Meilisearch, MultiSearchQuery } from 'meilisearch'
import type { Logger } from 'pino'
import { errorMessage } from '../../errors.ts'
import type { QueryCollection } from '../../query/fields.ts'
import type { SearchQuery } from '../../query/search.ts'
import type { Catalog } from '../../store/catalog.ts'
import type { QueryCache } from '../../store/query/cache.ts'
import type { FacetCounts } from '../../store/query/facets.ts'
import { matchesAny, readHits, recheckHits, type SearchResult } from '../../store/query/search.ts'
import { findFirstWriteAfter } from '../../store/query/writes.ts'
import type { Store } from '../../store/store.ts'
import type { Job } from '../../threads/job.ts'
import { connectMeili, isIndexError, isMeiliError, type MeiliEndpoint, unwrapCause } from '../meili/client.ts'
import { mayBeCutOff } from '../meili/cutoff.ts'
import { createSearchBatcher } from './batches.ts'
import { readFacet } from './facets.ts'
import type { FilterContext } from './filter.ts'
import { listOmitted, saveWantedKeys } from './omitted-keys.ts'
import { buildSearchRequest, listKeyFields } from './request.ts'
import { hasCurrentFields, INDEX_FORMAT, loadIndexState, readSyncToken, type SearchIndex } from './state.ts'
import { MIN_SAMPLED_COMPLETIONS, writeCompletionsQuery } from './vocabulary.ts'

const SEARCH_TIMEOUT_MS = 10_000
const PROBE_TIMEOUT_MS = 1000
const PROBE_AGAIN_MS = 250
const MAX_UNCHECKED_WAIT_MS = 1000
const WARN_AGAIN_MS = 60_000

export interface RankedResult extends SearchResult {
  /** By `num`, the relevance from 0 to 1, where it was asked for. */
  scores?: Map<number, number | undefined>
}

/** Answers searches from Meilisearch, whenever that gives the right answer. */
export class IndexSearcher {
  readonly #store: Store
  readonly #catalog: Catalog
  readonly #log: Logger | undefined
  readonly #client: Meilisearch
  readonly #prober: Meilisearch
  readonly #find: ReturnType<typeof createSearchBatcher>
  /** The prefix of the indexes that are known to have been built from this store. Unknown again after an outage. */
  #trusted: string | undefined
  #probe: { isUp: Promise<boolean>; until: number } | undefined
  /** The last probe timed out, so searches do not wait for the next. */
  #isUnresponsive = false
  #warnedAt = 0
  /** The omitted keys that have been asked for, each after its index's uid. */
  readonly #askedFor = new Set<string>()

  constructor(store: Store, catalog: Catalog, endpoint: MeiliEndpoint, log?: Logger) {
    this.#store = store
    this.#catalog = catalog
    this.#log = log
    this.#client = connectMeili(endpoint, SEARCH_TIMEOUT_MS).client
    this.#prober = connectMeili(endpoint, PROBE_TIMEOUT_MS).client
    this.#find = createSearchBatcher(this.#client, store)
  }

  /** Unlike its health, its version needs the right key. */
  isUp(): Promise<boolean> {
    if (this.#probe && Date.now() < this.#probe.until) return this.#probe.isUp
    const isUp = this.#prober.getVersion().then(Boolean, (error) => {
      this.#warn(error)
      return false
    })
    const probe = { isUp, until: Infinity }
    const start = Date.now()
    this.#probe = probe
    return isUp.then((hasAnswered) => {
      this.#isUnresponsive = !hasAnswered && Date.now() - start >= PROBE_TIMEOUT_MS
      probe.until = Date.now() + PROBE_AGAIN_MS
      return hasAnswered
    })
  }

  /** Undefined when the store must answer instead. */
  async match(
    cache: QueryCache,
    job: Job,
    search: SearchQuery,
    showRankingScore = false,
  ): Promise<RankedResult | undefined> {
    try {
      const index = await this.#findIndex(cache, search.collection)
      if (!index || !(await this.#trusts(index))) return undefined
      if (index.omitted) this.#askForKeys(index, search)
      return await this.#withWatchdog(this.#search(cache, job, index, search, showRankingScore))
    } catch (error) {
      // A request that was stopped says nothing about Meilisearch.
      if (job.reason) throw job.reason
      if (!isMeiliError(error)) throw error
      if (!isIndexError(error)) this.#trusted = undefined
      this.#warn(error)
      return undefined
    }
  }

  /** The fields that a search filters, sorts or counts by, and whose keys the index has left out. */
  async listMissingKeys(cache: QueryCache, search: SearchQuery): Promise<string[]> {
    const index = await this.#findIndex(cache, search.collection)
    return index ? listOmitted(index, listKeyFields(search)) : []
  }

  /** The search does not wait for this, as the store can stand in for a key. */
  #askForKeys(index: SearchIndex, search: SearchQuery): void {
    const names = listOmitted(index, listKeyFields(search))
    const asked = `${index.uid} ${names}`
    if (names.length === 0 || this.#askedFor.has(asked)) return
    this.#askedFor.add(asked)
    saveWantedKeys(this.#store, index.collection, names).catch((error) => {
      this.#askedFor.delete(asked)
      this.#log?.warn(error, 'The keys that a search needs could not be asked for')
    })
  }

  /** A slow search and a silent Meilisearch look alike, so it is probed while a search waits. Undefined if silent. */
  #withWatchdog<Result>(searching: Promise<Result>): Promise<Result | undefined> {
    return new Promise((resolve, reject) => {
      const watchdog = setInterval(async () => {
        if (await this.isUp()) return
        this.#trusted = undefined
        clearInterval(watchdog)
        resolve(undefined)
      }, MAX_UNCHECKED_WAIT_MS)
      searching.then(resolve, reject).finally(() => clearInterval(watchdog))
    })
  }

  #warn(error: unknown): void {
    if (Date.now() - this.#warnedAt < WARN_AGAIN_MS) return
    this.#warnedAt = Date.now()
    this.#log?.warn(
      { cause: errorMessage(unwrapCause(error)) },
      'Meilisearch failed, so the store answers searches',
    )
  }

  #findIndex(cache: QueryCache, collection: QueryCollection): Promise<SearchIndex | undefined> {
    return cache.memoize(`index ${collection.name}`, () => this.#usableIndex(cache, collection))
  }

  /** An index may lag only close behind a crawl that is still running. */
  async #usableIndex(cache: QueryCache, collection: QueryCollection): Promise<SearchIndex | undefined> {
    const state = await cache.memoize('state', () => loadIndexState(this.#store))
    for (const index of state?.format === INDEX_FORMAT ? state.indexes : []) {
      if (index.collection !== collection.name || !hasCurrentFields(index, collection)) continue
      const lacking = await findFirstWriteAfter(this.#store, index)
      if (!lacking || (index.isFollowing && lacking.status === 'running')) return index
    }
    return undefined
  }

  /** The indexer checks this too, but a restored store may be searched before it has had the time. */
  async #trusts({ uid }: SearchIndex): Promise<boolean> {
    if (this.#trusted && uid.startsWith(this.#trusted)) return true
    const probing = this.isUp()
    const state = !this.#isUnresponsive && (await probing) ? await loadIndexState(this.#store) : undefined
    if (!state?.marks.includes(await readSyncToken(this.#client, state))) return false
    this.#trusted = state.prefix
    return uid.startsWith(state.prefix)
  }

  /** Whether the words may be in records where the index would not find them. */
  async #mayLackMatches({ cache, job, index }: FilterContext, search: SearchQuery): Promise<boolean> {
    const query = writeCompletionsQuery(index, search.terms)
    const countSampled = async (shared: Job): Promise<number> =>
      (await this.#find(query as MultiSearchQuery, shared)).result.estimatedTotalHits ?? 0
    if (query && (await cache.share(job, `completions ${query.q}`, countSampled)) >= MIN_SAMPLED_COMPLETIONS)
      return true
    if (search.terms.length === 0 || index.partial.length === 0) return false
    return matchesAny(this.#store.readerFor(job), search, index.partial)
  }

  async #search(
    cache: QueryCache,
    job: Job,
    index: SearchIndex,
    search: SearchQuery,
    showRankingScore: boolean,
  ): Promise<RankedResult | undefined> {
    const { collection } = search
    const context = { store: this.#store, cache, job, index, collection, collectionNamed: this.#catalog.get }
    const request = await buildSearchRequest(this.#client, context, search)
    if (!request) return undefined
    const [{ result: answer, rows: stored }, mayLackMatches] = await Promise.all([
      this.#find({ indexUid: index.uid, showRankingScore, ...request }, job),
      this.#mayLackMatches(context, search),
    ])
    if (mayLackMatches || (await mayBeCutOff(this.#client, index.uid, answer.processingTimeMs)))
      return undefined
    const nums = answer.hits.map(({ num }) => num)
    const { rows: found, nextOffset } = stored
      ? { rows: nums.flatMap((num) => stored.get(num) ?? []), nextOffset: undefined }
      : await readHits(this.#store.readerFor(job), search, nums)
    const hits = nextOffset ? answer.hits.slice(0, nextOffset - search.offset) : answer.hits
    const facets = await Promise.all(
      search.facets.map((field) => readFacet(this.#client, context, field, answer)),
    )
    if (facets.includes(undefined)) return undefined
    const isCurrent = hits.every(({ seq }, position) => found[position]?.seq === seq)
    const rows = isCurrent ? found : await recheckHits(this.#store.readerFor(job), search, found)
    return {
      rows,
      nextOffset,
      // The estimate is exact, as no setting merges or drops matches.
      total: (answer.estimatedTotalHits ?? 0) - (hits.length - rows.length),
      facets: facets as FacetCounts[],
      scores: showRankingScore ? new Map(hits.map((hit) => [hit.num, hit._rankingScore])) : undefined,
    }
  }
}
