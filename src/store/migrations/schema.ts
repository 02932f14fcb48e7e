import type { ColumnDataType, ColumnDefinitionBuilder, CreateTableBuilder } from 'kysely'
import type { DbEngine } from '../backend.ts'
import type { Db } from '../tables.ts'

export type Migration = (db: Db, engine: DbEngine) => Promise<void>

/** A column's type; a trailing `?` allows null. */
type ColumnSpec = `${'text' | 'int' | 'json'}${'' | '?'}`

export function createTable(
  db: Db,
  engine: DbEngine,
  name: string,
  primaryKey: string[],
  columns: Record<string, ColumnSpec>,
): Promise<void> {
  const types: Record<string, ColumnDataType> =
    engine === 'sqlite'
      ? { text: 'text', int: 'integer', json: 'text' }
      : { text: 'text', int: 'bigint', json: 'jsonb' }
  let builder: CreateTableBuilder<string, string> = db.schema.createTable(name)
  for (const [column, spec] of Object.entries(columns)) {
    builder = builder.addColumn(
      column,
      types[spec.replace('?', '')] as ColumnDataType,
      (definition: ColumnDefinitionBuilder) => (spec.endsWith('?') ? definition : definition.notNull()),
    )
  }
  return builder.addPrimaryKeyConstraint(`${name}_pk`, primaryKey).execute()
}
