import { mapValues } from 'es-toolkit'
import { findChildLink } from '../../query/relations.ts'
import { isObject } from '../../template/path.ts'
import type { FieldRenames } from '../../template/rewrite-fields.ts'
import { loadCollections } from '../catalog.ts'
import type { WriteContext } from '../store.ts'

/** The parts of a webhook's or a key's definition that name fields. */
interface Definition {
  collection?: string
  where?: Record<string, unknown>
  change?: unknown
}

/** The filters of webhooks and of scoped keys go on testing the same values under their new names. */
export async function renameInFilters(
  writer: WriteContext,
  collection: string,
  names: FieldRenames,
): Promise<void> {
  const collections = await loadCollections(writer)
  const findCollection = (name: string | undefined) => collections.find((found) => found.name === name)
  // Another template may still feed the field under its old name.
  const remaining = new Set(findCollection(collection)?.fields.map(({ name }) => name))

  function rename(where: unknown, ownerName: string | undefined): unknown {
    const owner = findCollection(ownerName)
    if (!owner || !isObject(where)) return where
    const entries = Object.entries(where).map(([key, value]) => {
      if (key === 'parent') return [key, rename(value, owner.parent)]
      if (key === 'and' || key === 'or')
        return [key, Object.values(value as object).map((part) => rename(part, ownerName))]
      const child = findChildLink(owner, collections, key)?.collection
      if (child && isObject(value) && (value.some ?? value.none))
        return [key, mapValues(value, (part) => rename(part, child.name))]
      return [(ownerName === collection && !remaining.has(key) && names.get(key)) || key, value]
    })
    return Object.fromEntries(entries)
  }

  async function rewrite(
    table: 'webhooks' | 'scoped_keys',
    edit: (old: Definition) => object,
  ): Promise<void> {
    for (const row of await writer.db.selectFrom(table).select(['id', 'definition']).execute()) {
      const old: Definition = JSON.parse(row.definition)
      const definition = JSON.stringify({ ...old, ...edit(old) })
      if (definition !== row.definition)
        await writer.db.updateTable(table).set({ definition }).where('id', '=', row.id).execute()
    }
  }

  await rewrite('webhooks', (webhook) => ({
    where: rename(webhook.where, webhook.collection),
    change: rename(webhook.change, webhook.collection),
  }))
  await rewrite('scoped_keys', ({ where }) => ({ where: where && mapValues(where, rename) }))
}
