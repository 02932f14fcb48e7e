import type { Meilisearch } from 'meilisearch'
import { errorMessage } from '../../errors.ts'
import { countLiveRecords } from '../../store/query/selection.ts'
import { findFirstWriteAfter } from '../../store/query/writes.ts'
import type { DbContext } from '../../store/store.ts'
import { isIndexError, unwrapCause } from '../meili/client.ts'
import type { SearchIndex } from './state.ts'

/** Notices an index that was deleted, emptied or corrupted, by counting its documents and the store's records. */
export class IndexAuditor {
  readonly #client: Meilisearch
  readonly #store: DbContext
  /** By uid, with the one that was audited longest ago first. */
  readonly #expected = new Map<string, number>()

  constructor(client: Meilisearch, store: DbContext) {
    this.#client = client
    this.#store = store
  }

  /** Call it when an index is written to or dropped. */
  forget(uid: string): void {
    this.#expected.delete(uid)
  }

  /** Those that have changed since their last audit, and one of the rest in turn. */
  selectDue(indexes: SearchIndex[]): SearchIndex[] {
    const [oldest] = this.#expected.keys()
    return indexes.filter(({ uid }) => uid === oldest || !this.#expected.has(uid))
  }

  /** What is wrong with an index, if anything can be seen. */
  async findError(index: SearchIndex): Promise<string | undefined> {
    const known = this.#expected.get(index.uid)
    this.forget(index.uid)
    // While writes are waiting, the counts differ by right. They are looked for again, as counting takes time.
    if (await findFirstWriteAfter(this.#store, index)) return undefined
    const expected = known ?? (await countLiveRecords(this.#store, index.collection))
    if (await findFirstWriteAfter(this.#store, index)) return undefined
    try {
      const { totalHits } = await this.#client
        .index(index.uid)
        .search('', { hitsPerPage: 1, sort: ['num:asc'] })
      if (totalHits !== expected) return `It holds ${totalHits} records, and the store ${expected}`
    } catch (error) {
      if (!isIndexError(error)) throw error
      return errorMessage(unwrapCause(error))
    }
    this.#expected.set(index.uid, expected)
    return undefined
  }
}
