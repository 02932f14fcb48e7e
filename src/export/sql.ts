import { chunk } from 'es-toolkit'
import { dataColumns, type ExportCell } from './columns.ts'
import type { ExportFormat } from './types.ts'

const ROWS_PER_INSERT = 250

const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`

/** PostgreSQL's text cannot hold NUL, and SQLite's shell ends a line at it. */
function literal(cell: ExportCell): string {
  if (typeof cell !== 'string') return cell === null ? 'NULL' : String(cell)
  return /['\0]/.test(cell) ? `'${cell.replaceAll("'", "''").replaceAll('\0', '')}'` : `'${cell}'`
}

export const sql: ExportFormat = {
  contentType: 'application/sql; charset=utf-8',
  extension: 'sql',
  async *write({ name, fields, pages, isJoined }) {
    const columns = dataColumns(fields, JSON.stringify)
    const table = identifier(name)
    const definitions = columns.map(({ name, type }) => `  ${identifier(name)} ${type.export.sqlType}`)
    if (!isJoined) definitions.push('  PRIMARY KEY ("_id")')
    // One transaction, so that a download cut short loads nothing.
    yield `BEGIN;\nCREATE TABLE ${table} (\n${definitions.join(',\n')}\n);\n`
    for await (const records of pages) {
      const rows = records.map((record) => `(${columns.map(({ read }) => literal(read(record))).join(', ')})`)
      for (const batch of chunk(rows, ROWS_PER_INSERT))
        yield `INSERT INTO ${table} VALUES\n${batch.join(',\n')};\n`
    }
    yield 'COMMIT;\n'
  },
}
