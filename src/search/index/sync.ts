import { randomBytes } from 'node:crypto'
import type { Meilisearch } from 'meilisearch'
import type { Logger } from 'pino'
import { loadCollections } from '../../store/catalog.ts'
import { identifyStore } from '../../store/identity.ts'
import { findFirstWriteAfter } from '../../store/query/writes.ts'
import type { Collection } from '../../store/shapes.ts'
import type { Store } from '../../store/store.ts'
import { liftCutoff } from '../meili/cutoff.ts'
import { TaskWaiter } from '../meili/tasks.ts'
import { deleteAbandonedIndexes, deleteIndexes } from './abandoned.ts'
import { IndexAuditor } from './audit.ts'
import { buildIndexSettings } from './layout.ts'
import { chooseOmittedKeys, isWanted, loadWantedKeys, type WantedKeys } from './omitted-keys.ts'
import {
  hasCurrentFields,
  INDEX_FORMAT,
  type IndexState,
  loadIndexState,
  readSyncToken,
  type SearchIndex,
  saveIndexState,
  syncTokenIndexUid,
} from './state.ts'
import { type Upload, uploadChanges } from './upload.ts'
import { VOCABULARY_SETTINGS } from './vocabulary.ts'

const MAX_SYNC_TOKENS = 20
/** An idle store renews its sync token too. That shows that its indexes are in use, and outdates the token in any copy of it. */
const SYNC_TOKEN_INTERVAL_MS = 5 * 60_000
const MAX_RETRY_MS = 5 * 60_000

function randomName(): string {
  return randomBytes(6).toString('hex')
}

/** Why an index no longer fits its collection, if it does not. */
function findMismatch(index: SearchIndex, collection: Collection, wanted: WantedKeys): string | undefined {
  if (!hasCurrentFields(index, collection) || index.fields.length !== collection.fields.length)
    return 'The fields have changed'
  if (!index.hasEntity !== !collection.match) return 'Matching was turned on or off'
  const needed = index.omitted?.filter((field) => isWanted(wanted, collection.name, field))
  return needed?.length ? `A search filters, sorts or counts by ${needed.join(', ')}` : undefined
}

/** Brings Meilisearch up to the store, a round at a time. */
export class IndexSync {
  readonly #client: Meilisearch
  readonly #store: Store
  readonly #log: Logger
  readonly #auditor: IndexAuditor
  readonly #onBlocked: () => Promise<void>
  /** The collections whose index failed, so that one that always fails is not rebuilt without rest. */
  readonly #failures = new Map<string, { count: number; retryAt: number; cause: string }>()
  /** What the store holds, as JSON. */
  #saved = ''
  /** The uids that were kept when all others were last deleted. */
  #swept = ''
  #identity: string | undefined
  #syncTokenWrittenAt = 0

  /** `onBlocked` is called for as long as a round waits behind tasks that are not its own. */
  constructor(client: Meilisearch, store: Store, log: Logger, onBlocked: () => Promise<void>) {
    this.#onBlocked = onBlocked
    this.#client = client
    this.#store = store
    this.#log = log
    this.#auditor = new IndexAuditor(client, store)
  }

  /** Why a collection has no working index, if one has none. */
  get error(): string | undefined {
    const [first] = this.#failures
    return first && `The index of ${first[0]} failed: ${first[1].cause}`
  }

  /** Gives the position in the write sequence, at most `head`, that every working index has then reached. */
  async round(head: number): Promise<number> {
    const collections = await loadCollections(this.#store)
    const state = await this.#loadVerifiedState()
    const before = state.indexes
    for (const failed of this.#failures.keys())
      if (!collections.some(({ name }) => name === failed)) this.#failures.delete(failed)
    const wanted = await loadWantedKeys(this.#store)
    const current: SearchIndex[] = []
    for (const collection of collections) {
      const index = this.#indexFor(state, collection, wanted)
      if (!index) continue
      current.push(index)
      // Searchers learn of this with the next sync token, which is saved before any document is sent.
      if (!index.omitted && (await this.#lacksWrites(index, head)))
        index.omitted = await chooseOmittedKeys(this.#store, collection, wanted)
    }
    // An index that is being replaced gets no more writes, but may answer for as long as it lacks nothing.
    const replaced = before
      .filter((index) => !current.includes(index))
      .map((index) => ({ ...index, isFollowing: false }))

    const errors = await this.#fill(state, current, head)
    for (const index of this.#auditor.selectDue(current)) {
      const error = errors.get(index) ?? (await this.#auditor.findError(index))
      if (error) errors.set(index, error)
    }
    for (const [index, error] of errors) this.#recordFailure(index, error)

    const working = current.filter((index) => !errors.has(index))
    const isBuilding = (name: string): boolean =>
      working.some((index) => index.collection === name && !index.isFollowing)
    state.indexes = [...working, ...replaced.filter(({ collection }) => isBuilding(collection))]
    if (state.former) state.former = await deleteAbandonedIndexes(this.#client, state.former)
    await this.#save(state)
    const uids = [syncTokenIndexUid(state), ...state.indexes.map(({ uid }) => uid)]
    if (errors.size > 0 || uids.join() !== this.#swept) await this.#sweep(state, uids)
    this.#swept = uids.join()

    for (const { collection, isFollowing } of working) if (isFollowing) this.#failures.delete(collection)
    const isRetryDue = [...errors.keys()].some(
      ({ collection }) => this.#failures.get(collection)?.count === 1,
    )
    return isRetryDue ? -1 : Math.min(head, ...working.map(({ seq }) => seq))
  }

  /** Tells the searchers that the indexes are falling behind. */
  async markLagging(): Promise<void> {
    const state = await loadIndexState(this.#store)
    if (!state?.indexes.some(({ isFollowing }) => isFollowing)) return
    for (const index of state.indexes) index.isFollowing = false
    await this.#save(state)
  }

  async #save(state: IndexState): Promise<void> {
    const json = JSON.stringify(state)
    if (json !== this.#saved) await saveIndexState(this.#store, state)
    this.#saved = json
  }

  /** The stored state, or a new one where Meilisearch does not match it. */
  async #loadVerifiedState(): Promise<IndexState> {
    const stored = await loadIndexState(this.#store)
    this.#saved = JSON.stringify(stored)
    this.#identity ??= await identifyStore(this.#store)
    const owner = this.#identity
    const former = stored?.former ?? []
    if (stored) {
      const mark = await readSyncToken(this.#client, stored)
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

  #indexFor(
    { indexes, prefix }: IndexState,
    collection: Collection,
    wanted: WantedKeys,
  ): SearchIndex | undefined {
    const { name } = collection
    const index = indexes.find((candidate) => candidate.collection === name)
    const cause = index && findMismatch(index, collection, wanted)
    if (index && !cause) return index
    if (Date.now() < (this.#failures.get(name)?.retryAt ?? 0)) return undefined
    if (cause) this.#log.info({ collection: name, cause }, 'A search index is rebuilt')
    const fields = collection.fields.map(({ name, type, list }) => ({ name, type, list }))
    const uid = `${prefix}${name.replace(/\W/g, '_').slice(0, 100)}_${randomName()}`
    return {
      uid,
      collection: name,
      fields,
      hasEntity: Boolean(collection.match),
      seq: 0,
      isFollowing: false,
      vocabulary: syncTokenIndexUid({ prefix }),
      partial: [],
    }
  }

  async #lacksWrites(index: SearchIndex, head: number): Promise<boolean> {
    return index.seq < head && (await findFirstWriteAfter(this.#store, index)) !== undefined
  }

  /** Makes and feeds the indexes that need it, and gives the cause for each whose tasks failed. */
  async #fill(state: IndexState, indexes: SearchIndex[], head: number): Promise<Map<SearchIndex, string>> {
    const uploads = new Map<SearchIndex, Upload>()
    let tokenTask =
      Date.now() - this.#syncTokenWrittenAt > SYNC_TOKEN_INTERVAL_MS
        ? await this.#writeSyncToken(state)
        : undefined
    for (const index of indexes) {
      const isNew = !state.indexes.includes(index)
      if (!isNew && !(await this.#lacksWrites(index, head))) {
        uploads.set(index, { tasks: [], seq: head, partial: index.partial })
        continue
      }
      tokenTask ??= await this.#writeSyncToken(state)
      this.#auditor.forget(index.uid)
      const setupTasks = isNew ? await this.#create(index) : []
      const upload = await this.#upload(index, head)
      uploads.set(index, { ...upload, tasks: [...setupTasks, ...upload.tasks] })
    }

    const waiter = new TaskWaiter(this.#client, state.prefix, this.#onBlocked)
    if (tokenTask !== undefined) {
      const failure = await waiter.findFailure([tokenTask])
      if (failure) throw new Error(failure)
      state.marks = state.marks.slice(-1)
      this.#syncTokenWrittenAt = Date.now()
    }
    const errors = new Map<SearchIndex, string>()
    for (const [index, { tasks, seq, partial }] of uploads) {
      const failure = await waiter.findFailure(tasks)
      if (failure) errors.set(index, failure)
      else Object.assign(index, { seq, partial, isFollowing: index.isFollowing || seq >= head })
    }
    return errors
  }

  /**
   * A record that is written again during an upload moves past `head`, and is left out. An index that is being built
   * has no earlier version of it either, so it is sent those writes too before it may answer.
   */
  async #upload(index: SearchIndex, head: number): Promise<Upload> {
    const { tasks, ...reached } = await uploadChanges(this.#client, this.#store, index, head)
    if (index.isFollowing || reached.seq < head) return { tasks, ...reached }
    const latest = await this.#store.counter('seq')
    const rest = await uploadChanges(this.#client, this.#store, { ...index, ...reached }, latest)
    return { ...rest, tasks: [...tasks, ...rest.tasks] }
  }

  async #create(index: SearchIndex): Promise<number[]> {
    const client = this.#client
    const settings = { ...buildIndexSettings(index), ...(await liftCutoff(client)) }
    return [
      (await client.index(index.vocabulary).updateSettings(VOCABULARY_SETTINGS)).taskUid,
      (await client.index(index.uid).updateSettings(settings)).taskUid,
    ]
  }

  async #writeSyncToken(state: IndexState): Promise<number> {
    const mark = randomName()
    // Of the earlier tokens, Meilisearch holds one, and another may still wait in its queue.
    state.marks = [...state.marks.slice(-MAX_SYNC_TOKENS), mark]
    await this.#save(state)
    return (await this.#client.index(syncTokenIndexUid(state)).addDocuments([{ id: 0, mark }])).taskUid
  }

  async #sweep(state: IndexState, kept: string[]): Promise<void> {
    for (const uid of await deleteIndexes(this.#client, state.prefix, kept)) {
      this.#auditor.forget(uid)
      await this.#client.index(syncTokenIndexUid(state)).deleteDocuments({ filter: `index = "${uid}"` })
    }
  }

  #recordFailure({ uid, collection }: SearchIndex, cause: string): void {
    const count = this.#failures.get(collection)?.count ?? 0
    const delay = count === 0 ? 0 : Math.min(1000 * 2 ** count, MAX_RETRY_MS)
    this.#failures.set(collection, { count: count + 1, retryAt: Date.now() + delay, cause })
    this.#log.error(
      { collection, uid, cause, retryInMs: delay },
      'A search index failed. The store answers until it is rebuilt',
    )
  }
}
