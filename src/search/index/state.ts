import type { Meilisearch } from 'meilisearch'
import type { QueryCollection, QueryField } from '../../query/fields.ts'
import { readNote, writeNote } from '../../store/notes.ts'
import type { DbContext, Store } from '../../store/store.ts'
import { isIndexError } from '../meili/client.ts'

// Raise it when documents or settings change their form, and every index is built anew.
export const INDEX_FORMAT = 3
const NOTE = 'search'

/** One of Meilisearch's indexes, as far as it has been filled. */
export interface SearchIndex {
  uid: string
  collection: string
  /** The collection's fields when the index was made. */
  fields: QueryField[]
  /** Whether its documents hold `_entity`. */
  hasEntity?: boolean
  /** The fields whose keys its documents may lack. Unset until it is large. */
  omitted?: string[]
  /** It holds every write up to this position in the write sequence. */
  seq: number
  /** Whether the indexer is close behind the writes. If not, the index may answer only while it lacks none. */
  isFollowing: boolean
  /** The uid of the index that holds a sample of its tokens. */
  vocabulary: string
  /** The `num` of each record with more words than a document can hold. */
  partial: number[]
}

/** Indexes that the store no longer uses, with the sync token that they had then. */
export interface AbandonedIndexes {
  prefix: string
  mark: string | null
  leftAt: number
}

/** What the indexer tells the threads and processes that search, through the store. */
export interface IndexState {
  format: number
  /** Begins the uid of each index of this store, so that stores can share a Meilisearch. */
  prefix: string
  /** The identity of the store that made them. A copy of it makes its own. */
  owner: string
  /**
   * Before each round of writes the indexer saves a random sync token here, and then in Meilisearch. Any other token
   * there shows that the two have diverged: one of them was wiped, restored or copied.
   */
  marks: (string | null)[]
  /** Newest first: a collection has two while its new one is being built. */
  indexes: SearchIndex[]
  former?: AbandonedIndexes[]
}

export function loadIndexState(reader: DbContext): Promise<IndexState | undefined> {
  return readNote(reader, NOTE)
}

export function saveIndexState(store: Store, state: IndexState): Promise<void> {
  return store.write(async (writer) => {
    await writeNote(writer, NOTE, state)
    // Searches give other results from now on, so their caches must go.
    await writer.reserve('records')
    writer.signal('index')
  })
}

export function syncTokenIndexUid({ prefix }: { prefix: string }): string {
  return `${prefix}mark`
}

export async function readSyncToken(client: Meilisearch, state: { prefix: string }): Promise<string | null> {
  try {
    return (await client.index<{ mark: string }>(syncTokenIndexUid(state)).getDocument(0)).mark
  } catch (error) {
    if (isIndexError(error)) return null
    throw error
  }
}

export function isSameField(a: QueryField, b: QueryField | undefined): boolean {
  return a.name === b?.name && a.type === b.type && a.list === b.list
}

/** Whether none of the index's fields has been dropped or retyped. */
export function hasCurrentFields(index: SearchIndex, { fields }: QueryCollection): boolean {
  return index.fields.every((indexed) => fields.some((field) => isSameField(indexed, field)))
}
