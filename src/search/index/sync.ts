import { randomBytes } from 'node:crypto'
import type { Meilisearch } from 'meilisearch'
import type { Logger } from 'pino'
import { loadCollections } from '../../store/catalog.ts'
import { identifyStore } from '../../store/identity.ts'
import { firstWriteAfter } from '../../store/query/writes.ts'
import type { Collection } from '../../store/shapes.ts'
import type { Store } from '../../store/store.ts'
import { liftCutoff } from '../meili/cutoff.ts'
import { TaskWaiter } from '../meili/tasks.ts'
import { Auditor } from './audit.ts'
import { type Delivery, feed } from './feed.ts'
import { deleteIndexes, settleFormerIndexes } from './former.ts'
import { settingsOf } from './layout.ts'
import {
  holdsNothingStale,
  INDEX_FORMAT,
  type Index,
  type IndexState,
  loadState,
  markIndexOf,
  readMark,
  saveState,
} from './state.ts'
import { VOCABULARY_SETTINGS } from './vocabulary.ts'

const MOST_MARKS = 20
/** An idle store changes its mark too, which shows that its indexes are in use and that its copies are copies. */
const MARK_AGAIN_MS = 5 * 60_000
const LONGEST_RETRY_MS = 5 * 60_000

function randomName(): string {
  return randomBytes(6).toString('hex')
}

function fits(index: Index, collection: Collection): boolean {
  return holdsNothingStale(index, collection) && index.fields.length === collection.fields.length
}

/** Brings Meilisearch up to the store, a round at a time. */
export class IndexSync {
  readonly #client: Meilisearch
  readonly #store: Store
  readonly #log: Logger
  readonly #auditor: Auditor
  readonly #onBlocked: () => Promise<void>
  /** The collections whose index failed, so that one that always fails is not rebuilt without rest. */
  readonly #setbacks = new Map<string, { count: number; retryAt: number; cause: string }>()
  /** What the store holds, as JSON. */
  #saved = ''
  /** The uids that were kept when all others were last deleted. */
  #swept = ''
  #identity: string | undefined
  #markedAt = 0

  /** `onBlocked` is called for as long as a round waits behind tasks that are not its own. */
  constructor(client: Meilisearch, store: Store, log: Logger, onBlocked: () => Promise<void>) {
    this.#onBlocked = onBlocked
    this.#client = client
    this.#store = store
    this.#log = log
    this.#auditor = new Auditor(client, store)
  }

  /** Why a collection has no working index, if one has none. */
  get trouble(): string | undefined {
    const [first] = this.#setbacks
    return first && `The index of ${first[0]} failed: ${first[1].cause}`
  }

  /** Gives the place in the write sequence, at most `head`, that every working index has then reached. */
  async round(head: number): Promise<number> {
    const collections = await loadCollections(this.#store)
    const state = await this.#trustedState()
    const before = state.indexes
    for (const failed of this.#setbacks.keys())
      if (!collections.some(({ name }) => name === failed)) this.#setbacks.delete(failed)
    const current = collections.flatMap((collection) => this.#indexFor(state, collection) ?? [])
    // An index that is being replaced is fed no more, but may answer for as long as it lacks nothing.
    const replaced = before
      .filter((index) => !current.includes(index))
      .map((index) => ({ ...index, isFollowing: false }))

    const faults = await this.#fill(state, current, head)
    for (const index of this.#auditor.dueAmong(current)) {
      const fault = faults.get(index) ?? (await this.#auditor.faultOf(index))
      if (fault) faults.set(index, fault)
    }
    for (const [index, fault] of faults) this.#giveUp(index, fault)

    const working = current.filter((index) => !faults.has(index))
    const isBuilding = (name: string): boolean =>
      working.some((index) => index.collection === name && !index.isFollowing)
    state.indexes = [...working, ...replaced.filter(({ collection }) => isBuilding(collection))]
    if (state.former) state.former = await settleFormerIndexes(this.#client, state.former)
    await this.#save(state)
    const uids = [markIndexOf(state), ...state.indexes.map(({ uid }) => uid)]
    if (faults.size > 0 || uids.join() !== this.#swept) await this.#sweep(state, uids)
    this.#swept = uids.join()

    for (const { collection, isFollowing } of working) if (isFollowing) this.#setbacks.delete(collection)
    const isRetryDue = [...faults.keys()].some(
      ({ collection }) => this.#setbacks.get(collection)?.count === 1,
    )
    return isRetryDue ? -1 : Math.min(head, ...working.map(({ seq }) => seq))
  }

  /** Tells the searchers that the indexes are falling behind. */
  async stall(): Promise<void> {
    const state = await loadState(this.#store)
    if (!state?.indexes.some(({ isFollowing }) => isFollowing)) return
    for (const index of state.indexes) index.isFollowing = false
    await this.#save(state)
  }

  async #save(state: IndexState): Promise<void> {
    const json = JSON.stringify(state)
    if (json !== this.#saved) await saveState(this.#store, state)
    this.#saved = json
  }

  /** The stored state, or a new one where Meilisearch does not bear it out. */
  async #trustedState(): Promise<IndexState> {
    const stored = await loadState(this.#store)
    this.#saved = JSON.stringify(stored)
    this.#identity ??= await identifyStore(this.#store)
    const owner = this.#identity
    const former = stored?.former ?? []
    if (stored) {
      const mark = await readMark(this.#client, stored)
      if (stored.format === INDEX_FORMAT && stored.owner === owner && stored.marks.includes(mark))
        return stored
      this.#log.warn(
        'The search indexes do not match the store, and are rebuilt. Meanwhile the store answers',
      )
      former.push({ prefix: stored.prefix, mark, leftAt: Date.now() })
    }
    const prefix = `gleanery_${randomName()}_`
    const fresh = { format: INDEX_FORMAT, prefix, owner, marks: [null], indexes: [], former }
    await this.#save(fresh)
    return fresh
  }

  #indexFor({ indexes, prefix }: IndexState, collection: Collection): Index | undefined {
    const { name } = collection
    const index = indexes.find((candidate) => candidate.collection === name)
    if (index && fits(index, collection)) return index
    if (Date.now() < (this.#setbacks.get(name)?.retryAt ?? 0)) return undefined
    const fields = collection.fields.map(({ name, type, list }) => ({ name, type, list }))
    const uid = `${prefix}${name.replace(/\W/g, '_').slice(0, 100)}_${randomName()}`
    return {
      uid,
      collection: name,
      fields,
      seq: 0,
      isFollowing: false,
      vocabulary: markIndexOf({ prefix }),
      partial: [],
    }
  }

  /** Makes and feeds the indexes that need it, and gives the cause for each whose tasks failed. */
  async #fill(state: IndexState, indexes: Index[], head: number): Promise<Map<Index, string>> {
    const deliveries = new Map<Index, Delivery>()
    let marking = Date.now() - this.#markedAt > MARK_AGAIN_MS ? await this.#mark(state) : undefined
    for (const index of indexes) {
      const isNew = !state.indexes.includes(index)
      if (!isNew && (index.seq >= head || !(await firstWriteAfter(this.#store, index)))) {
        deliveries.set(index, { tasks: [], seq: head, partial: index.partial })
        continue
      }
      marking ??= await this.#mark(state)
      this.#auditor.forget(index.uid)
      const making = isNew ? await this.#create(index) : []
      const delivery = await feed(this.#client, this.#store, index, head)
      deliveries.set(index, { ...delivery, tasks: [...making, ...delivery.tasks] })
    }

    const waiter = new TaskWaiter(this.#client, state.prefix, this.#onBlocked)
    if (marking !== undefined) {
      const failure = await waiter.findFailure([marking])
      if (failure) throw new Error(failure)
      state.marks = state.marks.slice(-1)
      this.#markedAt = Date.now()
    }
    const faults = new Map<Index, string>()
    for (const [index, { tasks, seq, partial }] of deliveries) {
      const failure = await waiter.findFailure(tasks)
      if (failure) faults.set(index, failure)
      else Object.assign(index, { seq, partial, isFollowing: index.isFollowing || seq === head })
    }
    return faults
  }

  async #create(index: Index): Promise<number[]> {
    const client = this.#client
    const settings = { ...settingsOf(index), ...(await liftCutoff(client)) }
    return [
      (await client.index(index.vocabulary).updateSettings(VOCABULARY_SETTINGS)).taskUid,
      (await client.index(index.uid).updateSettings(settings)).taskUid,
    ]
  }

  async #mark(state: IndexState): Promise<number> {
    const mark = randomName()
    // Of the earlier marks, Meilisearch holds one, and another may still wait in its queue.
    state.marks = [...state.marks.slice(-MOST_MARKS), mark]
    await this.#save(state)
    return (await this.#client.index(markIndexOf(state)).addDocuments([{ id: 0, mark }])).taskUid
  }

  async #sweep(state: IndexState, kept: string[]): Promise<void> {
    for (const uid of await deleteIndexes(this.#client, state.prefix, kept)) {
      this.#auditor.forget(uid)
      await this.#client.index(markIndexOf(state)).deleteDocuments({ filter: `index = "${uid}"` })
    }
  }

  #giveUp({ uid, collection }: Index, cause: string): void {
    const count = this.#setbacks.get(collection)?.count ?? 0
    const delay = count === 0 ? 0 : Math.min(1000 * 2 ** count, LONGEST_RETRY_MS)
    this.#setbacks.set(collection, { count: count + 1, retryAt: Date.now() + delay, cause })
    this.#log.error(
      { collection, uid, cause, retryInMs: delay },
      'A search index failed. The store answers until it is rebuilt',
    )
  }
}
