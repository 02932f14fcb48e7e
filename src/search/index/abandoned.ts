import type { Meilisearch } from 'meilisearch'
import { type AbandonedIndexes, readSyncToken } from './state.ts'

/** A server that uses them would have changed their sync token many times by then. */
const UNUSED_AFTER_MS = 24 * 60 * 60_000

export async function deleteIndexes(client: Meilisearch, prefix: string, kept: string[]): Promise<string[]> {
  const uids = Object.keys((await client.getStats()).indexes).filter(
    (uid) => uid.startsWith(prefix) && !kept.includes(uid),
  )
  for (const uid of uids) await client.deleteIndex(uid)
  return uids
}

/**
 * Indexes that a store has left may be those of the live server that it was copied from. So they are deleted only
 * when a day has shown that nobody uses them. Gives those that are still to be watched.
 */
export async function deleteAbandonedIndexes(
  client: Meilisearch,
  abandoned: AbandonedIndexes[],
): Promise<AbandonedIndexes[]> {
  const watched: AbandonedIndexes[] = []
  for (const former of abandoned) {
    if (Date.now() - former.leftAt < UNUSED_AFTER_MS) watched.push(former)
    else if ((await readSyncToken(client, former)) === former.mark)
      await deleteIndexes(client, former.prefix, [])
  }
  return watched
}
