import { chunk } from 'es-toolkit'
import { getValue, isSameValue } from '../../extract/record-values.ts'
import type { Value, Values } from '../../extract/types.ts'
import type { FieldRenames } from '../../template/rewrite-fields.ts'
import { type RecordWrite, removeRecords, scanRecords, writeRecords } from '../records.ts'
import { BATCH_ROWS } from '../scan.ts'
import { upsertClause, type WriteContext } from '../store.ts'

export type Converters = ReadonlyMap<string, (value: Value, url: string) => Value>

/** How many live records have lost a value by its conversion, with one such value. */
export type ConversionLosses = Map<string, { count: number; example: Value }>

function renameValues(values: Values, rename: (name: string) => string | null): Values {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => {
      const newName = rename(name)
      return newName === null ? [] : [[newName, value]]
    }),
  )
}

/**
 * History takes the new names, so that a series goes on across them. An earlier field that bore one of these
 * names steps aside, behind an underscore.
 */
async function renameInHistory(writer: WriteContext, nums: number[], names: FieldRenames): Promise<void> {
  const taken = new Set(names.values())
  const rename = (name: string): string =>
    names.get(name) ?? (taken.has(name.replace(/^_+/, '')) ? `_${name}` : name)
  const rewrite = (json: string | null): string | null =>
    json && JSON.stringify(renameValues(JSON.parse(json), rename))
  const seqs = await writer.db
    .selectFrom('changes')
    .select('seq')
    .where(writer.isIn('record', nums))
    .execute()
  for (const batch of chunk(
    seqs.map(({ seq }) => seq),
    BATCH_ROWS,
  )) {
    const changes = await writer.db
      .selectFrom('changes')
      .select(['seq', 'record', 'kind', 'at', 'fields', 'previous'])
      .where(writer.isIn('seq', batch))
      .execute()
    await writer.insertRows(
      'changes',
      ['seq', 'record', 'kind', 'at', 'fields', 'previous'],
      changes.map(({ seq, record, kind, at, fields, previous }) => [
        seq,
        record,
        kind,
        at,
        rewrite(fields),
        rewrite(previous),
      ]),
      upsertClause('seq', ['fields', 'previous']),
    )
  }
}

/** A list's items keep their positions. */
function findLost(old: Value, converted: Value): Value | undefined {
  const items = [converted].flat()
  return [old].flat().find((item, index) => item !== null && (items[index] ?? null) === null)
}

/** Converts, renames and drops the values of a template's records. The old ones are in the history. */
export async function editRecords(
  writer: WriteContext,
  collection: string,
  template: string,
  names: FieldRenames,
  converters: Converters = new Map(),
  losses: ConversionLosses = new Map(),
): Promise<void> {
  const edited = new Set([...names.keys(), ...converters.keys()])
  if (edited.size === 0) return
  const targets = new Set([...names.values()].filter((name) => name !== null))
  const rename = (name: string): string | null =>
    names.get(name) ?? (names.has(name) || targets.has(name) ? null : name)
  for await (const rows of scanRecords(writer, collection, template)) {
    if (targets.size > 0)
      await renameInHistory(
        writer,
        rows.map(({ num }) => num),
        names,
      )
    const writes = rows.flatMap((row): RecordWrite[] => {
      const values: Values = JSON.parse(row.fields)
      const live = row.removed_at === null
      const previous: Values = {}
      for (const name of [...edited].filter((name) => Object.hasOwn(values, name))) {
        const old = getValue(values, name)
        const convert = converters.get(name)
        const value = convert ? convert(old, row.url) : old
        const example = live ? findLost(old, value) : undefined
        if (example !== undefined) losses.set(name, { example, count: (losses.get(name)?.count ?? 0) + 1 })
        if (names.has(name) || !isSameValue(old, value)) previous[name] = old
        values[name] = value
      }
      if (Object.keys(previous).length === 0) return []
      const fields = JSON.stringify(renameValues(values, rename))
      return [{ ...row, seq: undefined, fields, change: live ? { kind: 'changed', previous } : undefined }]
    })
    await writeRecords(writer, writes, null)
  }
  const seq = (await writer.reserve('seq', 0)) - 1
  await writer.insertRows(
    'field_edits',
    ['collection', 'field', 'seq'],
    [...edited].map((field) => [collection, field, seq]),
    upsertClause('collection, field', ['seq']),
  )
}

/** Removes all of a template's records from a collection. They keep their history, and their ids if they return. */
export async function removeAll(writer: WriteContext, collection: string, template: string): Promise<void> {
  for await (const rows of scanRecords(writer, collection, template)) {
    await removeRecords(
      writer,
      rows.filter((row) => row.removed_at === null).map(({ num }) => num),
      null,
    )
  }
}
