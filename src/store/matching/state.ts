import { readNote, writeNote } from '../notes.ts'
import type { Collection } from '../shapes.ts'
import type { DbContext, WriteContext } from '../store.ts'

const NOTE_PREFIX = 'match '

/** How far a collection's matching has come. */
export interface MatchState {
  /** The definition that it matched by. With any other, all records are matched again. */
  key: string
  /** Every record and decision up to this position in the write sequence has been matched. */
  seq: number
  /** How many records have changed since all were matched together. */
  drift: number
  /** Set while a round that needs several transactions is being saved. */
  isIncomplete?: boolean
}

/** The fields that are compared. */
export function listMatchedFields({ match, fields }: Collection): Collection['fields'] {
  return typeof match === 'object' ? fields.filter(({ name }) => match.fields.includes(name)) : fields
}

export function computeMatchKey(collection: Collection): string {
  return JSON.stringify(listMatchedFields(collection).map(({ name, type }) => [name, type]))
}

export function loadMatchState(reader: DbContext, collection: string): Promise<MatchState | undefined> {
  return readNote(reader, NOTE_PREFIX + collection)
}

export async function saveMatchState(
  writer: WriteContext,
  collection: string,
  state: MatchState | undefined,
): Promise<void> {
  await writeNote(writer, NOTE_PREFIX + collection, state)
  writer.signal('matches')
}

/** The collections that have a state, also those whose matching has been turned off since. */
export async function listMatchedCollections({ db }: DbContext): Promise<string[]> {
  const notes = await db.selectFrom('notes').select('key').where('key', 'like', `${NOTE_PREFIX}%`).execute()
  return notes.map(({ key }) => key.slice(NOTE_PREFIX.length))
}

/** How many rows of a collection were written after `seq`. */
export async function countWrittenAfter(
  { db }: DbContext,
  table: 'records' | 'match_decisions',
  collection: string,
  seq: number,
): Promise<number> {
  const { count } = await db
    .selectFrom(table)
    .select(({ fn }) => fn.countAll().as('count'))
    .where('collection', '=', collection)
    .where('seq', '>', seq)
    .executeTakeFirstOrThrow()
  return Number(count)
}

/** The records and decisions that matching has yet to look at. `size` is the number of live records. */
export async function countPending(reader: DbContext, collection: Collection, size: number): Promise<number> {
  const { name } = collection
  const state = await loadMatchState(reader, name)
  if (state?.key !== computeMatchKey(collection)) return size
  return (
    (await countWrittenAfter(reader, 'records', name, state.seq)) +
    (await countWrittenAfter(reader, 'match_decisions', name, state.seq))
  )
}
