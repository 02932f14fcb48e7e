// Extraction computes the id of a record with no key from its values, so an edit of the template can change it.
// The stored record keeps its id all the same, and an alias leads to it from the computed one.
import type { DbContext, WriteContext } from './store.ts'
import type { AliasRow } from './tables.ts'

export type Alias = Pick<AliasRow, 'id' | 'computed_id'>

export async function hasAliases({ db }: DbContext, template: string): Promise<boolean> {
  const alias = await db
    .selectFrom('aliases')
    .select('id')
    .where('template', '=', template)
    .limit(1)
    .executeTakeFirst()
  return alias !== undefined
}

export function loadAliases(
  reader: DbContext,
  template: string,
  column: keyof Alias,
  ids: string[],
): Promise<Alias[]> {
  return reader.db
    .selectFrom('aliases')
    .select(['id', 'computed_id'])
    .$if(column === 'computed_id', (query) => query.where('template', '=', template))
    .where(reader.isIn(column, ids))
    .execute()
}

export async function deleteAliases(writer: WriteContext, ids: string[]): Promise<void> {
  await writer.db.deleteFrom('aliases').where(writer.isIn('id', ids)).execute()
}

/** Replaces these records' aliases. A record whose id is the computed one needs none. */
export async function saveAliases(writer: WriteContext, template: string, aliases: Alias[]): Promise<void> {
  if (aliases.length === 0) return
  await deleteAliases(
    writer,
    aliases.map(({ id }) => id),
  )
  await writer.db
    .deleteFrom('aliases')
    .where('template', '=', template)
    .where(
      writer.isIn(
        'computed_id',
        aliases.map(({ computed_id }) => computed_id),
      ),
    )
    .execute()
  await writer.insertRows(
    'aliases',
    ['id', 'computed_id', 'template'],
    aliases.flatMap(({ id, computed_id }) => (id === computed_id ? [] : [[id, computed_id, template]])),
  )
}
