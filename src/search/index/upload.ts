import type { Meilisearch } from 'meilisearch'
import { readInBatches } from '../../store/query/row-batches.ts'
import { listRemovedBetween, listWrittenBetween } from '../../store/query/writes.ts'
import type { QueryContext } from '../../store/store.ts'
import { createDocumentBuilder } from './documents.ts'
import type { SearchIndex } from './state.ts'
import { writeVocabularyEntry } from './vocabulary.ts'

const ROWS_PER_READ = 1000
const BYTES_PER_READ = 8_000_000
/** Far below the 100 MB that Meilisearch takes. */
const BATCH_CHARACTERS = 2_000_000
/** Then the other collections have their turn, and the progress is saved. */
const ROWS_PER_ROUND = 300_000
const CHARACTERS_PER_ROUND = 200_000_000

export interface Upload extends Pick<SearchIndex, 'seq' | 'partial'> {
  /** The index has reached `seq` once these have succeeded. */
  tasks: number[]
}

/** Gathers documents for an index, and sends them whenever they make a batch. */
function createSender(client: Meilisearch, uid: string, primaryKey: string, tasks: number[]) {
  let batch = ''
  async function flush(): Promise<void> {
    if (!batch) return
    const task = await client
      .index(uid)
      .addDocumentsFromString(`[${batch}]`, 'application/json', { primaryKey })
    tasks.push(task.taskUid)
    batch = ''
  }
  function add(document: object): Promise<void> | undefined {
    batch += (batch && ',') + JSON.stringify(document)
    return batch.length > BATCH_CHARACTERS ? flush() : undefined
  }
  return { add, flush }
}

/** Sends the writes up to `head` that an index lacks. It waits for no task, so Meilisearch merges the batches. */
export async function uploadChanges(
  client: Meilisearch,
  store: QueryContext,
  index: SearchIndex,
  head: number,
): Promise<Upload> {
  const tasks: number[] = []
  const documents = createSender(client, index.uid, 'num', tasks)
  const vocabulary = createSender(client, index.vocabulary, 'id', tasks)
  const sample = new Set<string>()
  const toDocument = createDocumentBuilder(index, sample)
  const partial = new Set(index.partial)

  let { seq } = index
  let characters = 0
  for (
    let count = 0;
    seq < head && count < ROWS_PER_ROUND && characters < CHARACTERS_PER_ROUND;
    count += ROWS_PER_READ
  ) {
    const written = await listWrittenBetween(store, index.collection, seq, head, ROWS_PER_READ)
    for await (const rows of readInBatches(store, written.nums, BYTES_PER_READ)) {
      for (const row of rows) {
        const { document, isPartial } = toDocument(row)
        if (isPartial) partial.add(row.num)
        else partial.delete(row.num)
        characters += row.fields.length
        await documents.add(document)
      }
    }
    seq = written.nums.length < ROWS_PER_READ ? head : written.lastSeq
  }
  await documents.flush()
  const removed = index.seq === 0 ? [] : await listRemovedBetween(store, index.collection, index.seq, seq)
  if (removed.length > 0) tasks.push((await client.index(index.uid).deleteDocuments(removed)).taskUid)
  for (const num of removed) partial.delete(num)
  for (const token of sample) await vocabulary.add(writeVocabularyEntry(index, token))
  await vocabulary.flush()
  return { tasks, seq, partial: [...partial] }
}
