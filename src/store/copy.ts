import { sql } from 'kysely'
import { GleaneryError } from '../errors.ts'
import type { SqlValue } from './backend.ts'
import { notifyCatalogChanged } from './catalog.ts'
import type { Store } from './store.ts'
import type { Tables } from './tables.ts'

const PAGE_SIZE = 2000
/** Each may be megabytes. */
const KEPT_PAGES_AT_ONCE = 50

// Listed as an object so that the compiler notices a new table. `notes` can be rebuilt.
const TABLES = Object.keys({
  templates: 0,
  template_versions: 0,
  collections: 0,
  records: 0,
  changes: 0,
  aliases: 0,
  field_edits: 0,
  crawls: 0,
  frontier: 0,
  pages: 0,
  feed_rows: 0,
  kept_pages: 0,
  staged: 0,
  absences: 0,
  match_pairs: 0,
  match_decisions: 0,
  webhooks: 0,
  deliveries: 0,
  scoped_keys: 0,
  counters: 0,
} satisfies Record<Exclude<keyof Tables, 'notes'>, 0>) as (keyof Tables)[]

/** Copies a SQLite store into an empty one, whole or not at all. */
export function copyStore(
  source: Store,
  target: Store,
  report: (table: string, rows: number) => void,
): Promise<void> {
  return target.write(async (writer) => {
    if (await writer.db.selectFrom('template_versions').select('name').limit(1).executeTakeFirst()) {
      throw new GleaneryError(
        'template_conflict',
        'The target database is in use already. Migrate into an empty one.',
      )
    }
    await writer.db.deleteFrom('counters').execute()
    for (const table of TABLES) {
      let copied = 0
      for (let after = 0; ; ) {
        const query = sql<Record<string, SqlValue>>`
          select rowid as row_number, * from ${sql.table(table)} where rowid > ${after} order by rowid limit ${table === 'kept_pages' ? KEPT_PAGES_AT_ONCE : PAGE_SIZE}`
        const { rows } = await query.execute(source.db)
        const last = rows.at(-1)
        if (!last) break
        const columns = Object.keys(last).slice(1) as never[]
        await writer.insertRows(
          table,
          columns,
          rows.map((row) => Object.values(row).slice(1)),
        )
        after = last.row_number as number
        copied += rows.length
      }
      report(table, copied)
    }
    await notifyCatalogChanged(writer)
  })
}
