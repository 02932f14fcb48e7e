import { uniq } from 'es-toolkit'
import { GleaneryError } from '../../errors.ts'
import type { QueryCollection } from '../../query/fields.ts'
import type { Include } from '../../query/include.ts'
import { estimateJsonSize } from '../../query/json-size.ts'
import { MAX_RESPONSE_BYTES } from '../../query/limits.ts'
import type { PublicRecord } from '../shapes.ts'
import type { QueryContext } from '../store.ts'
import { selectChildren } from './children.ts'
import { recordsByEntities } from './matches.ts'
import { recordsByIds } from './rows.ts'

async function embedAncestors(
  reader: QueryContext,
  records: PublicRecord[],
  [collection, ...further]: QueryCollection[],
): Promise<void> {
  if (!collection) return
  const parents = await recordsByIds(
    reader,
    collection,
    uniq(records.flatMap(({ _parent }) => _parent ?? [])),
  )
  for (const record of records) record.parent = parents.get(record._parent ?? '') ?? null
  await embedAncestors(reader, [...parents.values()], further)
}

async function embed(reader: QueryContext, records: PublicRecord[], include: Include): Promise<void> {
  switch (include.kind) {
    case 'parent':
      return embedAncestors(reader, records, include.chain)
    case 'children': {
      const ids = records.map(({ _id }) => _id)
      const children = await selectChildren(reader, include.selection, ids, Number.MAX_SAFE_INTEGER)
      for (const record of records) record[include.name] = children.get(record._id) ?? []
      return
    }
    case 'matches': {
      const entities = uniq(records.map(({ _entity }) => _entity as string))
      const members = await recordsByEntities(reader, include.collection, entities)
      for (const record of records)
        record._matches = members.get(record._entity as string)?.filter(({ _id }) => _id !== record._id) ?? []
    }
  }
}

/** Adds their related records to these, with one query for each kind. Throws `too_large`. */
export async function embedIncludes(
  reader: QueryContext,
  records: PublicRecord[],
  includes: Include[],
): Promise<void> {
  let room = MAX_RESPONSE_BYTES
  for (const include of records.length > 0 ? includes : []) {
    await embed(reader, records, include)
    // A parent is read once, but written with each of its children.
    room -= estimateJsonSize(
      records.map((record) => record[include.name]),
      room,
    )
    if (room < 0) {
      throw new GleaneryError(
        'too_large',
        `The records of \`include\` pass ${MAX_RESPONSE_BYTES / 1024 / 1024} MB; use a lower \`limit\`, or include less`,
      )
    }
  }
}
