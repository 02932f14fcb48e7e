import type { Meilisearch } from 'meilisearch'
import { readInBatches } from '../../store/query/row-batches.ts'
import type { ResultRow } from '../../store/query/rows.ts'
import { listRemovedBetween, listWrittenBetween } from '../../store/query/writes.ts'
import type { QueryContext } from '../../store/store.ts'
import { streamDocuments } from '../meili/client.ts'
import { createDocumentBuilder } from './documents.ts'
import type { SearchIndex } from './state.ts'
import { writeVocabularyEntry } from './vocabulary.ts'

const ROWS_PER_READ = 1000
const BYTES_PER_READ = 8_000_000
const CHUNK_CHARACTERS = 200_000
/** Meilisearch works on this much while the rest is being made. */
const FIRST_TASK_BYTES = 4_000_000
/** With one more chunk, this stays below the 100 MB that Meilisearch takes. */
const TASK_BYTES = 80_000_000
/** Then the other collections have their turn, and the progress is saved. */
const ROWS_PER_ROUND = 300_000
const CHARACTERS_PER_ROUND = 200_000_000

export interface Upload extends Pick<SearchIndex, 'seq' | 'partial'> {
  /** The index has reached `seq` once these have succeeded. */
  tasks: number[]
}

/** Joins documents into pieces of a JSON array. */
function* toChunks<Item>(items: Iterable<Item>, toDocument: (item: Item) => object): Generator<string> {
  let chunk = ''
  for (const item of items) {
    chunk += (chunk && ',') + JSON.stringify(toDocument(item))
    if (chunk.length < CHUNK_CHARACTERS) continue
    yield chunk
    chunk = ''
  }
  if (chunk) yield chunk
}

/**
 * Sends chunks as they are made. Meilisearch starts on a task as soon as it has it, and rebuilds parts of the index for
 * each batch. So all but the first task are as large as they may be.
 */
async function sendChunks(
  client: Meilisearch,
  uid: string,
  primaryKey: string,
  chunks: Iterator<string> | AsyncIterator<string>,
): Promise<number[]> {
  let next = await chunks.next()
  async function* writeArray(maxBytes: number): AsyncGenerator<Buffer> {
    for (let bytes = 0; !next.done && bytes < maxBytes; next = await chunks.next()) {
      const piece = Buffer.from((bytes === 0 ? '[' : ',') + next.value)
      bytes += piece.length
      yield piece
    }
    yield Buffer.from(']')
  }
  const tasks: number[] = []
  for (let maxBytes = FIRST_TASK_BYTES; !next.done; maxBytes = TASK_BYTES)
    tasks.push(await streamDocuments(client, uid, primaryKey, writeArray(maxBytes)))
  return tasks
}

/** Sends the writes up to `head` that an index lacks, and waits for no task. */
export async function uploadChanges(
  client: Meilisearch,
  store: QueryContext,
  index: SearchIndex,
  head: number,
): Promise<Upload> {
  const sample = new Set<string>()
  const buildDocument = createDocumentBuilder(index, sample)
  const partial = new Set(index.partial)
  let { seq } = index
  let characters = 0

  function toDocument(row: ResultRow): object {
    const { document, isPartial } = buildDocument(row)
    if (isPartial) partial.add(row.num)
    else partial.delete(row.num)
    characters += row.fields.length
    return document
  }

  async function* readDocuments(): AsyncGenerator<string> {
    for (
      let count = 0;
      seq < head && count < ROWS_PER_ROUND && characters < CHARACTERS_PER_ROUND;
      count += ROWS_PER_READ
    ) {
      const written = await listWrittenBetween(store, index.collection, seq, head, ROWS_PER_READ)
      for await (const rows of readInBatches(store, written.nums, BYTES_PER_READ))
        yield* toChunks(rows, toDocument)
      seq = written.nums.length < ROWS_PER_READ ? head : written.lastSeq
    }
  }

  const tasks = await sendChunks(client, index.uid, 'num', readDocuments())
  const removed = index.seq === 0 ? [] : await listRemovedBetween(store, index.collection, index.seq, seq)
  if (removed.length > 0) tasks.push((await client.index(index.uid).deleteDocuments(removed)).taskUid)
  for (const num of removed) partial.delete(num)
  const entries = toChunks(sample, (token) => writeVocabularyEntry(index, token))
  tasks.push(...(await sendChunks(client, index.vocabulary, 'id', entries)))
  return { tasks, seq, partial: [...partial] }
}
