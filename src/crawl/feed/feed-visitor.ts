// Visits a large feed. It is one page of the crawl, whose parts are committed one by one before the page itself is.
import { setImmediate } from 'node:timers/promises'
import { attempt, memoize, omit, once } from 'es-toolkit'
import pLimit from 'p-limit'
import xxhash from 'xxhash-wasm'
import { type ByteSource, readBlocks, toByteSource } from '../../document/bytes.ts'
import { DividedFeed, detectFeed, type FeedFormat } from '../../document/parts/feed.ts'
import { IndivisibleError } from '../../document/parts/layout.ts'
import { GleaneryError } from '../../errors.ts'
import { locateRows } from '../../extract/feed/locate-rows.ts'
import { ERROR } from '../../extract/phrases.ts'
import { TooLargeError } from '../../fetch/errors.ts'
import { MAX_PAGE_BYTES } from '../../fetch/limits.ts'
import type { FetchedPage, FetchResult } from '../../fetch/types.ts'
import { saveRowIndex } from '../../store/crawl/feeds.ts'
import type { FrontierEntry } from '../../store/crawl/frontier.ts'
import type { Store } from '../../store/store.ts'
import type { CachedPage } from '../../store/tables.ts'
import { readsTables } from '../../template/reads-tables.ts'
import type { CommitCaches } from '../commit/commit.ts'
import type { PageEvidence } from '../evidence.ts'
import { isFirstOutcome } from '../frontier.ts'
import { contradictsTotal } from '../inspect/stated-total.ts'
import type { CrawlPlan } from '../plan.ts'
import { whileRunning } from '../state.ts'
import type { ExtractPage } from '../visit/page-extractor.ts'
import type { PageResult } from '../visit/page-result.ts'
import { processResponse, toExtractorInput, type Visit } from '../visit/visit.ts'
import { type FeedPass, indexRows, skipKnownRows } from './changed-rows.ts'
import { commitParts, FeedAbandoned } from './commit-parts.ts'
import { FeedSkipped, PartReader } from './part-reader.ts'
import { toSample } from './summary.ts'
import { confirmUnchanged, describeFeedRecords } from './unchanged.ts'

/** A smaller feed is read whole. */
const MIN_FEED_BYTES = 2 ** 20
const PART_SIZE = { rows: 5000, bytes: 2 ** 18 }
/** A CSV row is short, but becomes as many nodes as any other. */
const CSV_PART_SIZE = { ...PART_SIZE, rows: 2000 }
/** One is extracted while another is committed. */
const MAX_OPEN_FEEDS = 2
/** Keeps a reader of whole pages from taking the cached sample for all that the page gives. */
const DIGEST_PREFIX = 'feed-'

const { create64 } = await xxhash()

export interface FeedVisitorDeps {
  store: Store
  plan: CrawlPlan
  extractor: ExtractPage
  caches: CommitCaches
}

export interface FeedJob {
  entry: FrontierEntry
  cached: CachedPage | undefined
  /** Whether a response that looks faulty will be fetched again, and so is not worth committing. */
  mayRetry: boolean
}

async function hashFeed(source: ByteSource): Promise<string> {
  const hash = create64()
  for (const block of readBlocks(source)) {
    hash.update(block)
    await setImmediate()
  }
  return DIGEST_PREFIX + hash.digest().toString(36)
}

/** Whether a feed has lost rows, and what stands around them shows an error, or their former number. */
function looksUnfinished({ frame, format, rows }: DividedFeed, rowsBefore: number): boolean {
  if (format === 'csv' || rows >= rowsBefore) return false
  const text = frame.toString()
  return ERROR.test(text) || contradictsTotal({ kind: format, text }, rowsBefore, rows)
}

export class FeedVisitor {
  readonly #deps: FeedVisitorDeps
  readonly #limit = pLimit(MAX_OPEN_FEEDS)
  readonly #running = new Set<Promise<unknown>>()
  readonly #isDivisible = memoize(
    (format: FeedFormat) => attempt(() => locateRows(this.#deps.plan.template.extract, format))[0] === null,
  )
  readonly #closing = new AbortController()

  constructor(deps: FeedVisitorDeps) {
    this.#deps = deps
  }

  /** Whether a response is for `visit`, rather than to be read as a page. */
  takes({ entry, cached }: Omit<FeedJob, 'mayRetry'>, fetched: FetchResult): boolean {
    if (fetched.outcome === 'unchanged') return cached?.digest.startsWith(DIGEST_PREFIX) === true
    if (fetched.outcome !== 'page' || entry.task.via === 'detail') return false
    if (fetched.file) return true
    const feed = fetched.body.length > MIN_FEED_BYTES && this.#detect(fetched)
    return feed ? this.#isDivisible(feed.format) : false
  }

  /** Commits the feed's records, and gives the visit that completes its page. Undefined if it must be fetched again. */
  visit(job: FeedJob, fetched: FetchResult): Promise<Visit | undefined> {
    const visit = this.#limit(() =>
      fetched.outcome === 'page' ? this.#visitPage(job, fetched) : this.#visitCached(job, fetched),
    )
    this.#running.add(visit)
    return visit.finally(() => this.#running.delete(visit))
  }

  /** Stops after the part that is being committed. */
  async close(): Promise<void> {
    this.#closing.abort(new FeedAbandoned())
    await Promise.allSettled(this.#running)
  }

  #detect({ body, contentType }: FetchedPage): ReturnType<typeof detectFeed> {
    const { fetch, extract } = this.#deps.plan.template
    return detectFeed({ body, contentType, charset: fetch?.charset }, { tables: readsTables(extract) })
  }

  async #visitCached({ entry, cached }: FeedJob, fetched: FetchResult): Promise<Visit | undefined> {
    const { plan, extractor } = this.#deps
    const visit = (await processResponse(plan, extractor, entry, cached, fetched)) as Visit
    return visit.result ? this.#confirm(visit, cached as CachedPage) : visit
  }

  /** Completes the visit of a feed that is unchanged, if that can be done without reading it. */
  async #confirm(visit: Visit, cached: CachedPage): Promise<Visit | undefined> {
    const { store, plan } = this.#deps
    if (!isFirstOutcome(visit) || visit.doubt === 'repeat') return visit
    const sample = visit.result as PageResult
    const counts = sample.feed?.counts
    const next = { digest: cached.digest.split('.')[0] as string, parts: Number.MAX_SAFE_INTEGER }
    if (
      !counts ||
      visit.entry.firstState ||
      !(await confirmUnchanged(store, plan, visit.entry, counts, { next }))
    )
      return undefined
    counts.crawl = plan.id
    return completeVisit({ ...visit, newRecordCount: sample.feed?.rows }, cached, counts.evidence)
  }

  async #visitPage(job: FeedJob, fetched: FetchedPage): Promise<Visit | undefined> {
    const { plan, extractor } = this.#deps
    const { entry, cached } = job
    try {
      this.#closing.signal.throwIfAborted()
      return await this.#readInParts(job, fetched)
    } catch (error) {
      if (error instanceof FeedSkipped) return { entry, state: 'skipped', cause: error.message }
      if (!(error instanceof GleaneryError && error.code === 'page_failed')) throw error
      // As a whole it is either read after all, or gives the exact place of its fault.
      if (!fetched.file) return processResponse(plan, extractor, entry, cached, fetched)
      const cause =
        error instanceof IndivisibleError
          ? new TooLargeError(MAX_PAGE_BYTES, `it cannot be read in parts: ${error.message}`).message
          : error.message
      return processResponse(plan, extractor, entry, cached, { outcome: 'failed', cause })
    }
  }

  async #readInParts({ entry, cached, mayRetry }: FeedJob, fetched: FetchedPage): Promise<Visit | undefined> {
    const { plan, extractor } = this.#deps
    const { format, head } = this.#detect(fetched) ?? {}
    if (!format || !head) throw new IndivisibleError('it is not JSON, XML, or CSV for a `table` group')
    const rows = locateRows(plan.template.extract, format)
    const source = fetched.file ?? toByteSource(fetched.body)
    const digest = await hashFeed(source)
    const page = toExtractorInput(plan, entry, cached, fetched)
    const open = once(async () => {
      const feed = await DividedFeed.open(source, {
        head,
        rows,
        size: format === 'csv' ? CSV_PART_SIZE : PART_SIZE,
      })
      return new PartReader(plan, extractor, feed, page, fetched.file)
    })
    // The feed is judged as any page is, by a sample that stands for it.
    const extractSample = async (): Promise<{ reading: string }> => {
      const reader = await open()
      return { reading: JSON.stringify(toSample(await reader.readSample(), reader.feed.rows, digest)) }
    }
    const visit = (await processResponse(plan, { extract: extractSample }, entry, cached, {
      ...fetched,
      digest,
    })) as Visit
    if (visit.doubt === 'repeat' || (visit.shouldRetry && mayRetry)) return visit
    const cacheRow = visit.cacheUpdate ?? (visit.state === 'unchanged' ? cached : undefined)
    const confirmed = visit.state === 'unchanged' && (await this.#confirm(visit, cacheRow as CachedPage))
    if (confirmed) return confirmed

    return this.#commit(visit, cached, cacheRow, await open(), digest)
  }

  async #commit(
    visit: Visit,
    cached: CachedPage | undefined,
    cacheRow: CachedPage | undefined,
    reader: PartReader,
    digest: string,
  ): Promise<Visit> {
    const { store, plan, caches } = this.#deps
    const { entry } = visit
    const before = cached && (JSON.parse(cached.reading) as PageResult).feed
    const isOrdinary = !entry.firstState && visit.state !== 'suspect'
    const all: FeedPass = { reader, digest, ...(isOrdinary && (await indexRows(plan, entry, reader))) }
    const pass = (before?.counts && (await skipKnownRows(store, plan, entry, all, before.counts))) ?? all
    const deps = { store, plan, caches, closing: this.#closing.signal }
    const { summary, newRecordCount, index, hasRow } = await commitParts(
      deps,
      visit,
      pass,
      cached !== undefined,
    )

    const counts = isOrdinary ? summary.toCounts() : undefined
    if (counts && index && all.hashContext) {
      await whileRunning(store, plan.id, (writer) =>
        saveRowIndex(writer, describeFeedRecords(plan, entry), plan.id, index.bytes),
      )
      counts.index = { crawl: plan.id, context: all.hashContext() }
    }
    const sample = visit.result as PageResult
    sample.feed = { rows: reader.feed.rows, counts }
    sample.emptyGroups = summary.emptyGroups ?? []
    if (sample.claims || sample.next || plan.template.discover.next)
      sample.claims = { ...sample.claims, items: summary.items }
    if (before && looksUnfinished(reader.feed, before.rows)) {
      sample.showsError = true
      visit.evidence = { ...visit.evidence, showsError: true }
    }
    const isSameAsBefore = newRecordCount === 0 && reader.feed.rows === before?.rows
    return completeVisit({ ...visit, newRecordCount, isSameAsBefore, hasRow }, cacheRow, summary.evidence)
  }
}

/** Gives the visit of the sample what the whole feed has shown. Its rejected rows have been counted with their parts. */
function completeVisit(visit: Visit, cacheRow: CachedPage | undefined, found: PageEvidence): Visit {
  const sample = visit.result as PageResult
  const { leftovers, unreadable, unreadTexts } = found
  return {
    ...visit,
    result: { ...sample, rejections: undefined },
    cacheUpdate: cacheRow && { ...cacheRow, reading: JSON.stringify(sample) },
    evidence: { ...omit(visit.evidence ?? {}, ['departed']), ...found },
    doubt: visit.doubt ?? ((leftovers ?? unreadable ?? unreadTexts) ? 'leftovers' : undefined),
  }
}
