// A key that few records share, such as a name's, is a third of what a document costs Meilisearch. It also slows every
// later batch, which rebuilds the list of all such keys. So a large index leaves it out until a search asks for it.
import { getValue } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import type { QueryField } from '../../query/fields.ts'
import { readNote, writeNote } from '../../store/notes.ts'
import { rowsByNumsWithin } from '../../store/query/rows.ts'
import { hasLiveRecords } from '../../store/query/selection.ts'
import { listWrittenBetween } from '../../store/query/writes.ts'
import type { Collection } from '../../store/shapes.ts'
import type { DbContext, QueryContext, Store } from '../../store/store.ts'
import { fieldTypes } from '../../types/registry.ts'
import type { SearchIndex } from './state.ts'

export const MIN_RECORDS_TO_OMIT = 20_000
const SAMPLE_RECORDS = 1000
const SAMPLE_BYTES = 4_000_000
const MIN_DISTINCT_SHARE = 0.8
const SELDOM_ASKED = ['_meta.template', '_meta.firstSeen']
const NOTE = 'search keys'

/** Each is a collection's name and a field's. */
export type WantedKeys = [collection: string, field: string][]

export async function loadWantedKeys(reader: DbContext): Promise<WantedKeys> {
  return (await readNote(reader, NOTE)) ?? []
}

export function isWanted(wanted: WantedKeys, collection: string, field: string): boolean {
  return wanted.some(([its, name]) => its === collection && name === field)
}

/** Has the indexer build the collection's index anew with these keys, and keep them from then on. */
export function saveWantedKeys(store: Store, collection: string, fields: string[]): Promise<void> {
  return store.write(async (writer) => {
    const wanted = await loadWantedKeys(writer)
    for (const field of fields) if (!isWanted(wanted, collection, field)) wanted.push([collection, field])
    await writeNote(writer, NOTE, wanted)
  })
}

export function listOmitted({ omitted = [] }: SearchIndex, fields: QueryField[]): string[] {
  return omitted.filter((name) => fields.some((field) => field.name === name))
}

/** The fields whose keys a collection's index can do without. Undefined while it is too small for that to matter. */
export async function chooseOmittedKeys(
  store: QueryContext,
  { name: collection, fields }: Collection,
  wanted: WantedKeys,
): Promise<string[] | undefined> {
  if (!(await hasLiveRecords(store, collection, MIN_RECORDS_TO_OMIT))) return undefined
  const { nums } = await listWrittenBetween(store, collection, 0, Number.MAX_SAFE_INTEGER, SAMPLE_RECORDS)
  const { rows } = await rowsByNumsWithin(store, nums, SAMPLE_BYTES)
  const sample = [...rows.values()].map((row): Values => JSON.parse(row.fields))
  const isMostlyDistinct = (name: string): boolean =>
    new Set(sample.map((values) => String(getValue(values, name)))).size > sample.length * MIN_DISTINCT_SHARE
  const distinct = fields.flatMap(({ name, type, facet }) =>
    fieldTypes[type].isText && !facet && isMostlyDistinct(name) ? name : [],
  )
  return [...SELDOM_ASKED, ...distinct].filter((name) => !isWanted(wanted, collection, name))
}
