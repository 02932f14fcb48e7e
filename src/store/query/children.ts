import { sql } from 'kysely'
import type { PublicRecord } from '../shapes.ts'
import type { QueryReader } from '../store.ts'
import { dialects } from './dialect.ts'
import { orderSql } from './field-sql.ts'
import { filterSql } from './filter-sql.ts'
import { keyedSql, type Row, rowColumns, selectWhole, toRecord } from './rows.ts'
import { orderOf, type Selection } from './selection.ts'

/** By parent's id, the first `limit` of its children that are selected. */
export async function childrenOf(
  reader: QueryReader,
  { collection, filter, sort }: Selection,
  parentIds: readonly string[],
  limit: number,
): Promise<Map<string, PublicRecord[]>> {
  const rows = await selectWhole<Row & { place: number }>(
    reader,
    // Only the numbers are sorted, so the database never holds all the records.
    sql`select ${rowColumns}, place from (
        select num as child,
          row_number() over (partition by parent_id order by ${orderSql(orderOf(reader, sort))}) as place
        from records
        where ${keyedSql(reader, collection, 'parent_id', parentIds)} and ${filterSql(dialects[reader.engine], filter)}
      ) as children cross join records where num = child and place <= ${limit}`,
    collection,
  )
  const families = new Map<string, PublicRecord[]>()
  for (const row of rows.sort((a, b) => a.place - b.place)) {
    const siblings = families.get(row.parent_id as string) ?? []
    families.set(row.parent_id as string, siblings)
    siblings.push(toRecord(row, collection))
  }
  return families
}
