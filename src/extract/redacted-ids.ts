// A session id in a key would give a record a new id at each login. What is a credential is known only when the
// whole page has been read, so the ids are then computed again.
import { isRepeated } from '../template/fields.ts'
import type { Template } from '../template/format/template.ts'
import { indexOfGroup, listGroups } from '../template/groups.ts'
import { type ComputeId, compileIdentity, type IdContext } from './identity.ts'
import type { ExtractedRecord, Extraction, IdentifiedRow, Values } from './types.ts'

export interface Redaction {
  redact(text: string): string
  redactValues(values: Values): Values
}

type IdSource = Omit<IdContext, 'occurrences'>
type Rows = Pick<Extraction, 'records' | 'rejections'>

export class RedactedIds {
  readonly #template: Template
  readonly #identifiers: ComputeId[]

  constructor(template: Template) {
    this.#template = template
    this.#identifiers = listGroups(template).map((group) => compileIdentity(template, group))
  }

  /** The values that these rows' ids are made of, as one text. */
  joinIdentities(rows: IdentifiedRow[]): string {
    let text = ''
    for (const { group, values, detailUrl } of rows) {
      if (group.key) for (const name of group.key) text += `${values[name]}\n`
      else if (isRepeated(group)) text += `${Object.values(values).join('\n')}\n${detailUrl}\n`
    }
    return text
  }

  /** Whether the template gives these records the ids that they have. */
  matchesIds(records: ExtractedRecord[], source: IdSource): boolean {
    const origin = { ...source, occurrences: new Map() }
    return records.every(
      ({ group, id, values, parentId, detailUrl }) =>
        this.#identifiers[group]?.(values, parentId, origin, detailUrl) === id,
    )
  }

  /**
   * Gives a page's records the ids of their redacted values, and notes each change in `moved`. Different rows that
   * only a credential tells apart keep the ids that they have.
   */
  reassignIds(
    records: ExtractedRecord[],
    source: IdSource,
    redaction: Redaction,
    moved: Map<string, string>,
  ): ExtractedRecord[] {
    const origin = { ...source, occurrences: new Map() }
    const renamed = records.map((record) => ({ ...record }))
    for (const [index, identify] of this.#identifiers.entries()) {
      const claims = new Map<string, { record: ExtractedRecord; content: string }[]>()
      for (const record of renamed.filter(({ group }) => group === index)) {
        record.parentId &&= moved.get(record.parentId) ?? record.parentId
        const values = redaction.redactValues(record.values)
        const url = record.detailUrl && redaction.redact(record.detailUrl)
        if (url !== record.detailUrl && !this.#template.extract[index]?.key) record.identifyingUrl = url
        const id = identify(values, record.parentId, origin, url) ?? record.id
        const claim = { record, content: JSON.stringify(values) }
        claims.get(id)?.push(claim) ?? claims.set(id, [claim])
      }
      for (const [id, claimants] of claims) {
        if (claimants.some(({ content }) => content !== claimants[0]?.content)) continue
        for (const { record } of claimants) {
          if (record.id !== id) moved.set(record.id, id)
          record.id = id
        }
      }
    }
    const seen = new Set<string>()
    return renamed.filter(({ id }) => !seen.has(id) && seen.add(id))
  }

  /** The same for a page that has just been read, with its rejected rows. */
  reassignPageIds(
    page: Rows & Pick<Extraction, 'duplicates'>,
    rows: IdentifiedRow[],
    source: IdSource,
    redaction: Redaction,
  ): void {
    const moved = new Map<string, string>()
    const records = this.reassignIds(page.records, source, redaction, moved)
    const repeats = page.records.length - records.length
    if (repeats > 0) page.duplicates = (page.duplicates ?? 0) + repeats
    page.records = records

    const rowsById = new Map(rows.map((row) => [row.id, row]))
    for (const rejection of page.rejections ?? []) {
      const row = rejection.id === undefined ? undefined : rowsById.get(rejection.id)
      if (!row) continue
      rejection.id = this.#identifiers[indexOfGroup(this.#template, row.group)]?.(
        redaction.redactValues(row.values),
        row.parentId && (moved.get(row.parentId) ?? row.parentId),
        { ...source, occurrences: new Map() },
      )
    }
  }
}
