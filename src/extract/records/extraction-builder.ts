import type { IdContext } from '../identity.ts'
import type { OpenPage } from '../open-page.ts'
import { getValue, isSameValue, mergeListsInto } from '../record-values.ts'
import type { ExtractedRecord, Extraction, Problem, Rejection } from '../types.ts'

/** One page's extraction while its groups are read. */
export class ExtractionBuilder {
  readonly open: OpenPage
  readonly origin: IdContext
  readonly result: Extraction
  readonly #byId = new Map<string, ExtractedRecord>()

  constructor(open: OpenPage) {
    const { url, requestKey = url, params, otherParts } = open.page
    this.open = open
    this.origin = { requestKey, params, occurrences: new Map(otherParts?.occurrences) }
    this.result = { records: [], problems: open.problems, emptyGroups: [], links: [] }
  }

  /** A row that the template excludes on purpose is no problem. */
  reject(rejection: Rejection, problem: Problem): void {
    this.result.rejections ??= []
    this.result.rejections.push(rejection)
    if (rejection.cause !== 'excluded') this.result.problems.push(problem)
  }

  /** Gives the record that is kept, which is the earlier one where two have the same identity. It gains the `lists` of both. */
  add(
    record: ExtractedRecord,
    collection: string,
    key: string[],
    tracked: string[],
    lists: string[],
  ): ExtractedRecord {
    const earlier = this.#byId.get(record.id)
    if (!earlier) {
      this.#byId.set(record.id, record)
      this.result.records.push(record)
    } else if (
      tracked.every((name) => isSameValue(getValue(earlier.values, name), getValue(record.values, name)))
    ) {
      this.result.duplicates = (this.result.duplicates ?? 0) + 1
    } else {
      const raw = JSON.stringify(key.map((name) => record.values[name]))
      const message = 'Two different records have the same key; the first is kept. Add a field to `key`'
      this.reject({ cause: 'collision' }, { message, collection, raw })
    }
    if (earlier) mergeListsInto(earlier.values, record.values, lists)
    return earlier ?? record
  }
}
