import { chunk, groupBy } from 'es-toolkit'
import { RedactedIds, type Redaction } from '../../extract/redacted-ids.ts'
import type { ExtractedRecord } from '../../extract/types.ts'
import type { Template } from '../../template/format/template.ts'
import type { Db } from '../tables.ts'

const BATCH_ROWS = 200

/** What the ids that were computed with credentials are without them. */
export class IdMoves {
  readonly #moved = new Map<string, string>()
  readonly #template: Template
  readonly #redaction: Redaction
  readonly #ids: RedactedIds

  constructor(template: Template, redaction: Redaction) {
    this.#template = template
    this.#redaction = redaction
    this.#ids = new RedactedIds(template)
  }

  /** Gives the records with their new ids, unless an earlier version of the template read them. */
  notePage(records: ExtractedRecord[], requestKey: string, request: string): ExtractedRecord[] {
    const source = { requestKey, params: JSON.parse(request).params }
    return this.#ids.matchesIds(records, source)
      ? this.#ids.reassignIds(records, source, this.#redaction, this.#moved)
      : records
  }

  /** For a record that no kept page shows, such as a removed one, which may come back. */
  noteRecord(collection: string, record: Omit<ExtractedRecord, 'group'>, requestKey: string): void {
    for (const [group, own] of this.#template.extract.entries()) {
      if (own.collection === collection) this.notePage([{ ...record, group }], requestKey, '{}')
    }
  }

  has(id: string | null): boolean {
    return id !== null && this.#moved.has(id)
  }

  /** Where each login gave a record another id, the live one, or else the latest, goes on. */
  async saveAliases(db: Db): Promise<void> {
    for (const moves of Object.values(groupBy([...this.#moved], ([, computed]) => computed))) {
      const [[, computed]] = moves as [[string, string]]
      const ids = moves.map(([id]) => id)
      const stored = []
      for (const batch of chunk([computed, ...ids], BATCH_ROWS)) {
        const some = db.selectFrom('records').where('id', 'in', batch)
        stored.push(...(await some.select(['id', 'removed_at', 'last_seen']).execute()))
      }
      const [survivor] = stored.sort(
        (a, b) => Number(a.removed_at !== null) - Number(b.removed_at !== null) || b.last_seen - a.last_seen,
      )
      if (!survivor || survivor.id === computed) continue
      await db
        .insertInto('aliases')
        .values({ id: survivor.id, computed_id: computed, template: this.#template.name })
        .execute()
    }
  }
}
