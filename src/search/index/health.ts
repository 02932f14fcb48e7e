import { readNote, writeNote } from '../../store/notes.ts'
import type { DbContext, Store } from '../../store/store.ts'

const NOTE = 'search-trouble'
/** Longer than a restart of Meilisearch takes. */
const STUCK_AFTER_MS = 60_000

interface IndexingError {
  cause: string
  since: number
}

export interface IndexHealth {
  /** Whether indexing has been blocked for a minute or more. The store answers searches meanwhile. */
  stuck: boolean
  /** When indexing was first blocked, and what blocks it now. Absent while it works. */
  since?: string
  cause?: string
}

/** Any thread or process may ask, since the indexer saves its error in the store. */
export async function readIndexHealth(reader: DbContext, now = Date.now()): Promise<IndexHealth> {
  const error = await readNote<IndexingError>(reader, NOTE)
  if (!error) return { stuck: false }
  const { cause, since } = error
  return { stuck: now - since >= STUCK_AFTER_MS, since: new Date(since).toISOString(), cause }
}

/** Saves why indexing is blocked. Without a cause, it clears the error. */
export async function saveIndexingError(store: Store, cause: string | undefined): Promise<void> {
  const saved = await readNote<IndexingError>(store, NOTE)
  if (saved?.cause === cause) return
  const error = cause === undefined ? undefined : { cause, since: saved?.since ?? Date.now() }
  await store.write((writer) => writeNote(writer, NOTE, error))
}
