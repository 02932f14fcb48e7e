import type { Meilisearch } from 'meilisearch'
import type { QueryField } from '../../store/query/fields.ts'
import type { Collection } from '../../store/shapes.ts'
import { overwriting, type Reader, type Store } from '../../store/store.ts'
import { isIndexFault } from '../meili/client.ts'

// Raise it when documents or settings change their form, and every index is built anew.
export const INDEX_FORMAT = 2
const NOTE = 'search'

/** One of Meilisearch's indexes, as far as it has been filled. */
export interface Index {
  uid: string
  collection: string
  /** The collection's fields when the index was made. */
  fields: QueryField[]
  /** It holds every write up to this place in the write sequence. */
  seq: number
  /** Whether the indexer is close behind the writes. If not, the index may answer only while it lacks none. */
  isFollowing: boolean
}

/** What the indexer tells the threads and processes that search, through the store. */
export interface IndexState {
  format: number
  /** Begins the uid of each index of this store, so that stores can share a Meilisearch. */
  prefix: string
  /**
   * Before each round of writes the indexer notes a random mark here, and then in Meilisearch. Any other mark
   * there shows that the two have different pasts: one of them was wiped, restored or copied.
   */
  marks: (string | null)[]
  /** Newest first: a collection has two while its new one is being built. */
  indexes: Index[]
}

export async function loadState({ db }: Reader): Promise<IndexState | undefined> {
  const note = await db.selectFrom('notes').select('value').where('key', '=', NOTE).executeTakeFirst()
  return note && JSON.parse(note.value)
}

export function saveState(store: Store, state: IndexState): Promise<void> {
  return store.write(async (writer) => {
    await writer.insertRows(
      'notes',
      ['key', 'value'],
      [[NOTE, JSON.stringify(state)]],
      overwriting('key', ['value']),
    )
    // Searches give other answers from now on, so their caches must go.
    await writer.reserve('records')
    writer.signal('index')
  })
}

export function markIndexOf({ prefix }: IndexState): string {
  return `${prefix}mark`
}

export async function readMark(client: Meilisearch, state: IndexState): Promise<string | null> {
  try {
    return (await client.index<{ mark: string }>(markIndexOf(state)).getDocument(0)).mark
  } catch (error) {
    if (isIndexFault(error)) return null
    throw error
  }
}

export function isSameField(a: QueryField, b: QueryField | undefined): boolean {
  return a.name === b?.name && a.type === b.type && a.list === b.list
}

/** Whether none of the index's fields has been dropped or retyped. */
export function holdsNothingStale(index: Index, { fields }: Collection): boolean {
  return index.fields.every((indexed) => fields.some((field) => isSameField(indexed, field)))
}
