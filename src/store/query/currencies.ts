import { sql } from 'kysely'
import type { QueryCollection, QueryField } from '../../query/fields.ts'
import { Job } from '../../threads/job.ts'
import type { Store } from '../store.ts'
import type { QueryCache } from './cache.ts'
import { dialects } from './dialect.ts'
import { currencySql, storedSql } from './field-sql.ts'
import { select } from './rows.ts'

/** A query waits for a scan of so many writes at most. A longer one goes on without it. */
const MAX_AWAITED_WRITES = 2000

/** The currencies that a field's amounts have had in the writes up to `seq`. Null is an amount with none. */
interface Seen {
  codes: Set<string | null>
  seq: number
  scanning?: Promise<void>
}

/** Follows the writes to money fields, so that a query can tell without a count that all their amounts have rates. */
export class CurrencyTracker {
  readonly #store: Store
  readonly #report: (error: unknown) => void
  readonly #seen = new Map<string, Seen>()

  constructor(store: Store, report: (error: unknown) => void) {
    this.#store = store
    this.#report = report
  }

  /** False also where it is not known yet. */
  async areAllIn(
    cache: QueryCache,
    collections: QueryCollection[],
    known: ReadonlyMap<string, unknown>,
  ): Promise<boolean> {
    const head = await cache.memoize('seq', () => this.#store.counter('seq'))
    const lists = await Promise.all(
      collections.flatMap(({ name, fields }) =>
        fields.filter(({ currencies }) => currencies).map((field) => this.#list(name, field, head)),
      ),
    )
    return lists.every((codes) => codes && [...codes].every((code) => known.has(code ?? '')))
  }

  async #list(collection: string, field: QueryField, head: number): Promise<Seen['codes'] | undefined> {
    const key = JSON.stringify([collection, field.name, field.currencies])
    const seen: Seen = this.#seen.get(key) ?? { codes: new Set(), seq: 0 }
    this.#seen.set(key, seen)
    if (seen.seq < head && !seen.scanning) {
      const isShort = head - seen.seq <= MAX_AWAITED_WRITES
      seen.scanning = this.#scan(collection, field, seen, head, isShort)
        .catch(this.#report)
        .finally(() => {
          seen.scanning = undefined
        })
      if (isShort) await seen.scanning
    }
    return seen.seq >= head ? seen.codes : undefined
  }

  async #scan(
    collection: string,
    field: QueryField,
    seen: Seen,
    head: number,
    isShort: boolean,
  ): Promise<void> {
    const dialect = dialects[this.#store.engine]
    const rows = await select<{ code: string | null }>(
      isShort ? this.#store : this.#store.readerFor(new Job()),
      sql`select distinct ${currencySql(dialect, field)} as code from records
        where collection = ${collection} and seq > ${seen.seq} and ${dialect.recordStopCheck}
          and removed_at is null and ${storedSql(dialect, field)} is not null`,
    )
    for (const { code } of rows) seen.codes.add(code)
    seen.seq = head
  }
}
