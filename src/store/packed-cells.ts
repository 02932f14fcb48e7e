// A driver takes longer to hand over a cell than the database takes to find it. So where many rows are read, their
// cells are joined into one text.
import { type RawBuilder, sql } from 'kysely'

/** Neither JSON, nor a URL, nor a name holds a control character. */
export const CELL_END = '\x1f'

/** Joins columns. Those that are `nullable` give an empty text for null. */
export function packCells(columns: readonly string[], nullable: readonly string[]): RawBuilder<string> {
  return sql.raw(
    columns
      .map((name) => (nullable.includes(name) ? `coalesce(cast(${name} as text), '')` : name))
      .join(` || '${CELL_END}' || `),
  )
}
