import type { Meilisearch } from 'meilisearch'
import { removedBetween, writtenBetween } from '../../store/query/writes.ts'
import type { Reader } from '../../store/store.ts'
import { documentWriter } from './documents.ts'
import type { Index } from './state.ts'

const ROWS_A_READ = 1000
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
  store: Reader,
  index: Index,
  head: number,
): Promise<Delivery> {
  const target = client.index(index.uid)
  const toDocument = documentWriter(index)
  const tasks: number[] = []
  let batch = ''
  async function send(): Promise<void> {
    if (!batch) return
    const task = await target.addDocumentsFromString(`[${batch}]`, 'application/json', { primaryKey: 'num' })
    tasks.push(task.taskUid)
    batch = ''
  }

  let { seq } = index
  for (let count = 0; seq < head && count < ROWS_A_ROUND; count += ROWS_A_READ) {
    const rows = await writtenBetween(store, index.collection, seq, head, ROWS_A_READ)
    for (const row of rows) {
      batch += (batch && ',') + JSON.stringify(toDocument(row))
      if (batch.length > BATCH_CHARACTERS) await send()
    }
    seq = rows.length < ROWS_A_READ ? head : Math.max(...rows.map((row) => row.seq))
  }
  await send()
  const removed = index.seq === 0 ? [] : await removedBetween(store, index.collection, index.seq, seq)
  if (removed.length > 0) tasks.push((await target.deleteDocuments(removed)).taskUid)
  return { tasks, seq }
}
