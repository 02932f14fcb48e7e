import { type SelectQueryBuilder, type StringReference, sql } from 'kysely'

export const BATCH_ROWS = 2000

/**
 * Reads a query's rows in batches, by keyset pagination, so that memory does not grow with the table.
 * `column` must be unique among the rows, and selected under its own name.
 */
export async function* scanByKey<Tables, From extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, From, Row>,
  column: StringReference<Tables, From>,
  batchRows = BATCH_ROWS,
): AsyncIterable<Row[]> {
  const name = column.split('.').at(-1) as keyof Row
  const first = query.orderBy(sql.ref(column)).limit(batchRows)
  for (let batch = first; ; ) {
    const rows = await batch.execute()
    const last = rows.at(-1)
    if (!last) return
    batch = first.where(sql.ref(column), '>', last[name])
    yield rows
    if (rows.length < batchRows) return
  }
}
