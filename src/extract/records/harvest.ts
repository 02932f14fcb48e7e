import type { Origin } from '../identity.ts'
import type { OpenPage } from '../open-page.ts'
import type { ExtractedRecord, Extraction } from '../types.ts'

/** One page's extraction while its groups are read. */
export class Harvest {
  readonly open: OpenPage
  readonly origin: Origin
  readonly result: Extraction
  readonly #byId = new Map<string, ExtractedRecord>()

  constructor(open: OpenPage) {
    const { url, requestKey = url, params } = open.page
    this.open = open
    this.origin = { requestKey, params, occurrences: new Map() }
    this.result = { records: [], problems: open.problems, rejected: 0, emptyGroups: [], links: [] }
  }

  reject(collection: string, cause: string, field?: string): undefined {
    this.result.rejected++
    this.result.problems.push({
      message: `A record was rejected: ${cause}`,
      collection,
      ...(field && { field }),
    })
  }

  /** Gives the record that is kept, which is the earlier one where two have the same identity. */
  add(record: ExtractedRecord, collection: string, key: string[] = []): ExtractedRecord {
    const earlier = this.#byId.get(record.id)
    if (!earlier) {
      this.#byId.set(record.id, record)
      this.result.records.push(record)
    } else if (JSON.stringify(earlier.values) !== JSON.stringify(record.values)) {
      const raw = JSON.stringify(key.map((name) => record.values[name]))
      this.result.problems.push({
        message: 'Two different records have the same key; the first is kept',
        collection,
        raw,
      })
    }
    return earlier ?? record
  }
}
