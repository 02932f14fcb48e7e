import { setImmediate } from 'node:timers/promises'
import { chooseRoles, SAMPLE_SIZE } from '../../match/fields.ts'
import { Linker } from '../../match/linker.ts'
import { loadDecisions } from '../../store/matching/decisions.ts'
import { scanPairs } from '../../store/matching/pairs.ts'
import { sampleRecords, scanLiveRecords, scanWrittenRecords } from '../../store/matching/records.ts'
import {
  computeMatchKey,
  countWrittenAfter,
  listMatchedFields,
  loadMatchState,
  type MatchState,
} from '../../store/matching/state.ts'
import type { Collection } from '../../store/shapes.ts'
import type { Store } from '../../store/store.ts'
import { relaxHeapGrowth, tightenHeapGrowth } from '../../threads/entry.ts'
import { saveRound } from './save.ts'

/**
 * Once this share of the records has changed, what was learned from them is out of date, and all are matched again.
 * So each change pays for five more, at any size.
 */
const MAX_DRIFT = 0.2
/** How long matching keeps the thread from the crawls. */
const SLICE_MS = 20
/** From this size on, the heap's usual headroom would be hundreds of megabytes. */
const LARGE_COLLECTION = 200_000

/** Matches one collection. It keeps its linker between rounds, so that a round costs only what has changed. */
export class CollectionMatcher {
  readonly #store: Store
  readonly #stop: AbortSignal
  #linker: Linker | undefined

  constructor(store: Store, stop: AbortSignal) {
    this.#store = store
    this.#stop = stop
  }

  /** Matches what the store holds now. Tells whether there was anything to do. */
  async runRound(collection: Collection): Promise<boolean> {
    const { name } = collection
    const key = computeMatchKey(collection)
    const head = await this.#store.counter('seq')
    const before = await loadMatchState(this.#store, name)
    const base = before?.key === key && !before.isIncomplete ? before : undefined
    const hasNew = async (table: 'records' | 'match_decisions'): Promise<boolean> =>
      (await countWrittenAfter(this.#store, table, name, base?.seq ?? 0)) > 0
    const hasNewDecisions = await hasNew('match_decisions')
    if (base && !hasNewDecisions && !(await hasNew('records'))) return false

    try {
      const drift =
        base &&
        (await (this.#linker
          ? this.#applyWrites(this.#linker, name, base, head)
          : this.#resume(collection, base, head)))
      const linker = drift === undefined ? await this.#load(collection, 0) : (this.#linker as Linker)
      linker.setDecisions(await loadDecisions(this.#store, name))
      if (hasNewDecisions) await this.#runInSlices(linker.reconsider())
      const touched = await this.#runInSlices(linker.update())
      const after = { key, seq: head, drift: drift ?? 0 }
      await saveRound(this.#store, { collection: name, linker, touched, before, after }, this.#stop)
      return true
    } catch (error) {
      // It is ahead of the store.
      this.#linker = undefined
      throw error
    } finally {
      relaxHeapGrowth()
    }
  }

  async #runInSlices<Result>(steps: Generator<void, Result>): Promise<Result> {
    for (;;) {
      const end = performance.now() + SLICE_MS
      do {
        const step = steps.next()
        if (step.done) return step.value
      } while (performance.now() < end)
      await setImmediate()
      this.#stop.throwIfAborted()
    }
  }

  /** Reads every live record into a new linker. Those written after `linkedUpTo` are to be matched. */
  async #load(collection: Collection, linkedUpTo: number): Promise<Linker> {
    // The old one must be collected before the new one grows.
    this.#linker = undefined
    const { size, samples } = await sampleRecords(this.#store, collection.name, SAMPLE_SIZE)
    if (size >= LARGE_COLLECTION) tightenHeapGrowth()
    const linker = new Linker(chooseRoles(listMatchedFields(collection), samples), size)
    for await (const rows of scanLiveRecords(this.#store, collection.name)) {
      this.#stop.throwIfAborted()
      for (const { num, template, fields, seq } of rows)
        linker.put(num, template, JSON.parse(fields), seq <= linkedUpTo)
    }
    this.#linker = linker
    return linker
  }

  /** Returns the drift, or undefined if all records are to be matched again. */
  async #applyWrites(
    linker: Linker,
    name: string,
    base: MatchState,
    head: number,
  ): Promise<number | undefined> {
    const maxDrift = linker.size * MAX_DRIFT
    let { drift } = base
    for await (const rows of scanWrittenRecords(this.#store, name, base.seq, head)) {
      for (const { num, template, fields, removed_at } of rows) {
        if (removed_at === null && !linker.hasSource(template)) return undefined
        if (removed_at === null ? linker.put(num, template, JSON.parse(fields)) : linker.remove(num)) drift++
        if (drift > maxDrift) return undefined
      }
    }
    return drift
  }

  /** The same after a restart: the records are read again, but their stored pairs spare comparing them. */
  async #resume(collection: Collection, base: MatchState, head: number): Promise<number | undefined> {
    const linker = await this.#load(collection, base.seq)
    const changed = new Set<number>()
    for await (const rows of scanWrittenRecords(this.#store, collection.name, base.seq, head)) {
      for (const { num, removed_at } of rows) {
        changed.add(num)
        if (removed_at !== null) linker.remove(num)
      }
      if (base.drift + changed.size > linker.size * MAX_DRIFT) return undefined
    }
    for await (const links of scanPairs(this.#store, collection.name))
      for (const link of links) linker.restore(link, (num) => changed.has(num))
    return base.drift + changed.size
  }
}
