import type { Meilisearch } from 'meilisearch'
import type { Reader } from '../../store/store.ts'
import { documentWriter } from './documents.ts'
import type { Index } from './state.ts'

const ROWS_A_READ = 2000
/** Far below the 100 MB that Meilisearch takes. */
const BATCH_CHARACTERS = 4_000_000
/** Then the other collections have their turn, and the progress is noted. */
const ROWS_A_ROUND = 100_000

export interface Delivery {
  tasks: number[]
  /** The place in the write sequence that the index has reached, once the tasks have succeeded. */
  seq: number
}

/** Sends the writes up to `head` that an index lacks. It waits for no task, so Meilisearch merges the batches. */
export async function feed(
  client: Meilisearch,
  { db }: Reader,
  index: Index,
  head: number,
): Promise<Delivery> {
  const target = client.index(index.uid)
  const toDocument = documentWriter(index)
  const tasks: number[] = []
  const removed: number[] = []
  let batch = ''
  async function send(): Promise<void> {
    if (batch)
      tasks.push(
        (
          await target.addDocumentsFromString(`[${batch.slice(1)}]`, 'application/json', {
            primaryKey: 'num',
          })
        ).taskUid,
      )
    batch = ''
  }

  let { seq } = index
  for (let count = 0; seq < head && count < ROWS_A_ROUND; count += ROWS_A_READ) {
    const rows = await db
      .selectFrom('records')
      .select(['num', 'seq', 'parent_id', 'template', 'first_seen', 'fields', 'removed_at'])
      .where('collection', '=', index.collection)
      .where('seq', '>', seq)
      .where('seq', '<=', head)
      .orderBy('seq')
      .limit(ROWS_A_READ)
      .execute()
    for (const row of rows) {
      if (row.removed_at === null) batch += `,${JSON.stringify(toDocument(row))}`
      else if (index.seq > 0) removed.push(row.num)
      if (batch.length > BATCH_CHARACTERS) await send()
    }
    seq = rows[ROWS_A_READ - 1]?.seq ?? head
  }
  await send()
  if (removed.length > 0) tasks.push((await target.deleteDocuments(removed)).taskUid)
  return { tasks, seq }
}
