import { type DbContext, upsertClause, type WriteContext } from './store.ts'

// Small JSON values that threads and processes leave for each other.

export async function readNote<Value>({ db }: DbContext, key: string): Promise<Value | undefined> {
  const note = await db.selectFrom('notes').select('value').where('key', '=', key).executeTakeFirst()
  return note && JSON.parse(note.value)
}

/** An undefined value deletes the note. */
export async function writeNote(writer: WriteContext, key: string, value: unknown): Promise<void> {
  if (value === undefined) await writer.db.deleteFrom('notes').where('key', '=', key).execute()
  else
    await writer.insertRows(
      'notes',
      ['key', 'value'],
      [[key, JSON.stringify(value)]],
      upsertClause('key', ['value']),
    )
}
