import { CompiledQuery } from 'kysely'
import type { SqlValue } from '../backend.ts'
import type { Db, RecordRow } from '../tables.ts'
import { Rows } from './driver.ts'

const SHARED_COLUMNS = [
  'collection',
  'template',
  'parent_id',
  'url',
  'page_key',
  'crawl',
  'first_seen',
  'last_seen',
  'removed_at',
] as const

// `or fail` spares SQLite a journal for each statement. An error still rolls the transaction back.
const INSERT = `insert or fail into records (${SHARED_COLUMNS.join(', ')}, num, seq, id, fields)
  select ${SHARED_COLUMNS.map(() => '?').join(', ')}, ? + rowid, ? + rowid, key, value from json_each(?)`

type NewRecord = Pick<RecordRow, (typeof SHARED_COLUMNS)[number] | 'id' | 'fields'>

/** Spelled out, as it runs for every record. */
function haveSameOrigin(a: NewRecord, b: NewRecord): boolean {
  return (
    a.page_key === b.page_key &&
    a.parent_id === b.parent_id &&
    a.collection === b.collection &&
    a.template === b.template &&
    a.url === b.url &&
    a.crawl === b.crawl &&
    a.first_seen === b.first_seen &&
    a.last_seen === b.last_seen &&
    a.removed_at === b.removed_at
  )
}

/**
 * Binding a value costs SQLite's driver more than storing it. So consecutive records of one page share their other
 * columns, and travel as one JSON object of fields by id.
 */
export class NewRecordBatch {
  readonly #runs: { first: NewRecord; num: number; members: string[] }[] = []

  add(num: number, record: NewRecord): void {
    const member = `${JSON.stringify(record.id)}:${record.fields}`
    const run = this.#runs.at(-1)
    if (run && run.num + run.members.length === num && haveSameOrigin(run.first, record))
      run.members.push(member)
    else this.#runs.push({ first: record, num, members: [member] })
  }

  async insert(db: Db): Promise<void> {
    const rows = this.#runs.map(({ first, num, members }): SqlValue[] => [
      ...SHARED_COLUMNS.map((column) => first[column]),
      num,
      num,
      `{${members.join(',')}}`,
    ])
    if (rows.length > 0) await db.executeQuery(CompiledQuery.raw(INSERT, [new Rows(rows)]))
  }
}
