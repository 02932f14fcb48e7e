// Removes the records whose `expires` field is past: in the background, and before a crawl judges its losses.

import { chunk, uniq, uniqBy } from 'es-toolkit'
import type { Logger } from 'pino'
import { reportFailures } from '../log.ts'
import type { ExpiryScope } from '../store/crawl/expiry.ts'
import { countRemovedWithoutCrawl, findEarliestExpiry, findExpired } from '../store/crawl/expiry.ts'
import { removeDescendants } from '../store/crawl/records.ts'
import { removeRecords } from '../store/records.ts'
import { BATCH_ROWS } from '../store/scan.ts'
import type { DbContext, Store, WriteContext } from '../store/store.ts'
import { loadCurrentTemplates } from '../store/templates.ts'
import { watch } from '../store/watch.ts'
import type { Template } from '../template/format/template.ts'
import { listDescendantCollections, listGroups } from '../template/groups.ts'
import { pause } from '../threads/pause.ts'
import type { CrawlPlan } from './plan.ts'
import { compileCutoff } from './policy/expiry.ts'
import type { CrawlProgress } from './progress.ts'
import { findStats } from './stats.ts'

/** A sweep reads the whole collection, so sweeps are spaced out to take at most about a tenth of the time. */
const PAUSE_FACTOR = 10
const MAX_PAUSE_MS = 10_000

/** One collection of one template whose records expire. */
class ExpiringCollection {
  readonly #scope: ExpiryScope
  readonly descendants: string[]
  readonly #getCutoff: ReturnType<typeof compileCutoff>
  /** The earliest expiry among the records written up to `#seq`. Removals may make it too early, but never too late. */
  #earliest: string | null = null
  #seq = 0

  constructor(template: Template, collection: string, field: string) {
    this.#scope = { template: template.name, collection, field }
    this.descendants = listDescendantCollections(listGroups(template), collection)
    this.#getCutoff = compileCutoff(template.timezone)
  }

  get name(): string {
    return this.#scope.collection
  }

  /** Returns the cutoff if a record may have expired. `seq` is the store's write sequence, read beforehand. */
  async findDueCutoff(reader: DbContext, seq: number): Promise<string | undefined> {
    if (seq > this.#seq) {
      const earliest = await findEarliestExpiry(reader, this.#scope, this.#seq)
      if (earliest !== null && (this.#earliest === null || earliest < this.#earliest))
        this.#earliest = earliest
      this.#seq = seq
    }
    if (this.#earliest === null) return undefined
    const cutoff = this.#getCutoff(this.#earliest, Date.now())
    return this.#earliest < cutoff ? cutoff : undefined
  }

  /** `write` runs each batch, in which the records are checked again as a crawl may have changed them meanwhile. */
  async sweep(
    reader: DbContext,
    cutoff: string,
    write: (work: (writer: WriteContext) => Promise<void>) => Promise<void>,
  ): Promise<void> {
    for (const batch of chunk(await findExpired(reader, this.#scope, cutoff), BATCH_ROWS))
      await write(async (writer) => {
        const nums = await findExpired(writer, this.#scope, cutoff, batch)
        await removeRecords(writer, nums, null)
        await removeDescendants(writer, nums, this.descendants, null)
      })
    this.#earliest = null
    this.#seq = 0
  }
}

function listExpiring(template: Template): ExpiringCollection[] {
  return uniqBy(listGroups(template), ({ collection }) => collection).flatMap(({ collection, expires }) =>
    expires === undefined ? [] : new ExpiringCollection(template, collection, expires),
  )
}

/** Removes a crawl's expired records, and notes how many of its baseline's have expired, which it need not find. */
export async function expireBeforeHealthCheck(
  writer: WriteContext,
  { template }: CrawlPlan,
  { tallies, baseline }: CrawlProgress,
): Promise<void> {
  const expiring = listExpiring(template)
  for (const collection of expiring) {
    const cutoff = await collection.findDueCutoff(writer, Number.POSITIVE_INFINITY)
    if (cutoff) await collection.sweep(writer, cutoff, (work) => work(writer))
  }
  for (const name of uniq(expiring.flatMap(({ name, descendants }) => [name, ...descendants]))) {
    const [stats, before] = [findStats(tallies, name), findStats(baseline, name)]
    if (stats && before)
      stats.expiredSinceBaseline = await countRemovedWithoutCrawl(
        writer,
        template.name,
        name,
        before.crawl ?? 0,
      )
  }
}

/** Removes records within about a second of their expiry, until stopped. */
export async function expireRecords(
  store: Store,
  log: Logger,
  stop: AbortSignal,
  onlyTemplate?: string,
): Promise<void> {
  const failures = reportFailures(log, 'expired records cannot be removed')
  let expiring: ExpiringCollection[] = []
  let revision = -1

  async function poll(): Promise<void> {
    const current = await store.counter('catalog')
    if (current !== revision) {
      expiring = (await loadCurrentTemplates(store, onlyTemplate)).flatMap(({ template }) =>
        listExpiring(template),
      )
      revision = current
    }
    if (expiring.length === 0) return
    const seq = await store.counter('seq')
    const started = performance.now()
    for (const collection of expiring) {
      const cutoff = await collection.findDueCutoff(store, seq)
      if (!cutoff || stop.aborted) continue
      await collection.sweep(store, cutoff, (work) =>
        store.write(async (writer) => {
          // An edit may have taken `expires` away meanwhile.
          if ((await writer.reserve('catalog', 0)) - 1 === revision) await work(writer)
        }),
      )
    }
    await pause(Math.min((performance.now() - started) * PAUSE_FACTOR, MAX_PAUSE_MS), stop)
  }

  for await (const _ of watch(store, ['catalog'], stop)) await poll().then(failures.clear, failures.report)
}
