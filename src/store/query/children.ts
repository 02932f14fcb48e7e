import { groupBy } from 'es-toolkit'
import { sql } from 'kysely'
import type { Selection } from '../../query/selection.ts'
import { mapInTurns } from '../../threads/event-loop-turns.ts'
import type { PublicRecord } from '../shapes.ts'
import type { QueryContext } from '../store.ts'
import { dialects } from './dialect.ts'
import { filterSql } from './filter-sql.ts'
import { buildOrder, orderSql } from './order.ts'
import { byKeysSql, type ResultRow, rowColumns, selectUnpaged, toRecord } from './rows.ts'

/** By parent's id, the first `limit` of its children that are selected. */
export async function selectChildren(
  reader: QueryContext,
  { collection, filter, sort }: Selection,
  parentIds: readonly string[],
  limit: number,
): Promise<Map<string, PublicRecord[]>> {
  const rows = await selectUnpaged<ResultRow & { ordinal: number }>(
    reader,
    // Only the numbers are sorted, so the database never holds all the records.
    sql`select ${rowColumns}, ordinal from (
        select num as child,
          row_number() over (partition by parent_id order by ${orderSql(buildOrder(reader, sort))}) as ordinal
        from records
        where ${byKeysSql(reader, collection, 'parent_id', parentIds)} and ${filterSql(dialects[reader.engine], filter)}
      ) as children cross join records where num = child and ordinal <= ${limit}`,
    collection,
  )
  const records = await mapInTurns(
    rows.sort((a, b) => a.ordinal - b.ordinal),
    (row) => toRecord(row, collection),
  )
  return new Map(Object.entries(groupBy(records, ({ _parent }) => _parent as string)))
}
