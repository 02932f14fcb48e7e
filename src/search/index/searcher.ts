import type { Meilisearch, MultiSearchQuery } from 'meilisearch'
import type { Logger } from 'pino'
import { errorMessage } from '../../errors.ts'
import type { Catalog } from '../../store/catalog.ts'
import {
  type Facet,
  type Matches,
  matchesAnyOf,
  readHits,
  recheck,
  type Search,
} from '../../store/query/matching.ts'
import { firstWriteAfter } from '../../store/query/writes.ts'
import type { Collection } from '../../store/shapes.ts'
import type { Store } from '../../store/store.ts'
import type { Job } from '../../threads/job.ts'
import { causeOf, connectMeili, isFromMeili, isIndexFault, type MeiliAddress } from '../meili/client.ts'
import { mayBeCutOff } from '../meili/cutoff.ts'
import type { View } from '../view.ts'
import { searchingInBatches } from './batches.ts'
import { readFacet } from './facets.ts'
import type { FilterContext } from './filter.ts'
import { writeRequest } from './request.ts'
import { holdsNothingStale, INDEX_FORMAT, type Index, loadState, readMark } from './state.ts'
import { MIN_CROWDED_SAMPLE, writeCompletionsQuery } from './vocabulary.ts'

const SEARCH_TIMEOUT_MS = 10_000
const PROBE_TIMEOUT_MS = 1000
const PROBE_AGAIN_MS = 250
const MAX_UNCHECKED_WAIT_MS = 1000
const WARN_AGAIN_MS = 60_000

export interface RankedMatches extends Matches {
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
  readonly #find: ReturnType<typeof searchingInBatches>
  /** The prefix of the indexes that are known to share the store's past. Unknown again after an outage. */
  #trusted: string | undefined
  #probe: { isUp: Promise<boolean>; until: number } | undefined
  /** The last probe timed out, so searches do not wait for the next. */
  #isSilent = false
  #warnedAt = 0

  constructor(store: Store, catalog: Catalog, address: MeiliAddress, log?: Logger) {
    this.#store = store
    this.#catalog = catalog
    this.#log = log
    this.#client = connectMeili(address, SEARCH_TIMEOUT_MS).client
    this.#prober = connectMeili(address, PROBE_TIMEOUT_MS).client
    this.#find = searchingInBatches(this.#client, store)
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
      this.#isSilent = !hasAnswered && Date.now() - start >= PROBE_TIMEOUT_MS
      probe.until = Date.now() + PROBE_AGAIN_MS
      return hasAnswered
    })
  }

  /** Undefined when the store must answer instead. */
  async match(
    view: View,
    job: Job,
    search: Search,
    showRankingScore = false,
  ): Promise<RankedMatches | undefined> {
    try {
      const index = await view.remember(`index ${search.collection.name}`, () =>
        this.#usableIndex(view, search.collection),
      )
      if (!index || !(await this.#trusts(index))) return undefined
      return await this.#unlessSilent(this.#search(view, job, index, search, showRankingScore))
    } catch (error) {
      // A request that was stopped says nothing about Meilisearch.
      if (job.reason) throw job.reason
      if (!isFromMeili(error)) throw error
      if (!isIndexFault(error)) this.#trusted = undefined
      this.#warn(error)
      return undefined
    }
  }

  /** A slow search and a silent Meilisearch look alike, so it is probed while a search waits. Undefined if silent. */
  #unlessSilent<Result>(searching: Promise<Result>): Promise<Result | undefined> {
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
      { cause: errorMessage(causeOf(error)) },
      'Meilisearch failed, so the store answers searches',
    )
  }

  /** An index may lag only close behind a crawl that is still running. */
  async #usableIndex(view: View, collection: Collection): Promise<Index | undefined> {
    const state = await view.remember('state', () => loadState(this.#store))
    for (const index of state?.format === INDEX_FORMAT ? state.indexes : []) {
      if (index.collection !== collection.name || !holdsNothingStale(index, collection)) continue
      const lacking = await firstWriteAfter(this.#store, index)
      if (!lacking || (index.isFollowing && lacking.status === 'running')) return index
    }
    return undefined
  }

  /** The indexer checks this too, but a restored store may be searched before it has had the time. */
  async #trusts({ uid }: Index): Promise<boolean> {
    if (this.#trusted && uid.startsWith(this.#trusted)) return true
    const probing = this.isUp()
    const state = !this.#isSilent && (await probing) ? await loadState(this.#store) : undefined
    if (!state?.marks.includes(await readMark(this.#client, state))) return false
    this.#trusted = state.prefix
    return uid.startsWith(state.prefix)
  }

  /** Whether the words may be in records where the index would not find them. */
  async #mayLackMatches({ view, job, index }: FilterContext, search: Search): Promise<boolean> {
    const query = writeCompletionsQuery(index, search.terms)
    const countSampled = async (shared: Job): Promise<number> =>
      (await this.#find(query as MultiSearchQuery, shared)).answer.estimatedTotalHits ?? 0
    if (query && (await view.share(job, `completions ${query.q}`, countSampled)) >= MIN_CROWDED_SAMPLE)
      return true
    if (search.terms.length === 0 || index.partial.length === 0) return false
    return matchesAnyOf(this.#store.readerFor(job), search, index.partial)
  }

  async #search(
    view: View,
    job: Job,
    index: Index,
    search: Search,
    showRankingScore: boolean,
  ): Promise<RankedMatches | undefined> {
    const { collection } = search
    const context = { store: this.#store, view, job, index, collection, collectionNamed: this.#catalog.get }
    const request = await writeRequest(this.#client, context, search)
    if (!request) return undefined
    const [{ answer, rows: stored }, mayLackMatches] = await Promise.all([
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
    const isCurrent = hits.every(({ seq }, place) => found[place]?.seq === seq)
    const rows = isCurrent ? found : await recheck(this.#store.readerFor(job), search, found)
    return {
      rows,
      nextOffset,
      // The estimate is exact, as no setting merges or drops matches.
      total: (answer.estimatedTotalHits ?? 0) - (hits.length - rows.length),
      facets: facets as Facet[],
      scores: showRankingScore ? new Map(hits.map((hit) => [hit.num, hit._rankingScore])) : undefined,
    }
  }
}
