import { isObject } from '../../template/path.ts'
import type { FieldRenames } from '../../template/rewrite-fields.ts'
import { loadCollections } from '../catalog.ts'
import type { WriteContext } from '../store.ts'

/** A webhook's `where` and `change` go on testing the same values under their new names. */
export async function renameInWebhooks(
  writer: WriteContext,
  collection: string,
  names: FieldRenames,
): Promise<void> {
  const collections = new Map((await loadCollections(writer)).map((found) => [found.name, found]))
  // Another template may still feed the field under its old name.
  const remaining = new Set(collections.get(collection)?.fields.map(({ name }) => name))

  function rename(where: unknown, owner: string | undefined): unknown {
    if (!isObject(where)) return where
    const entries = Object.entries(where).map(([key, value]) => {
      if (key === 'parent') return [key, rename(value, collections.get(owner as string)?.parent)]
      if (key === 'and' || key === 'or')
        return [key, Object.values(value as object).map((part) => rename(part, owner))]
      return [(owner === collection && !remaining.has(key) && names.get(key)) || key, value]
    })
    return Object.fromEntries(entries)
  }

  for (const row of await writer.db.selectFrom('webhooks').select(['id', 'definition']).execute()) {
    const webhook: { collection?: string; where?: unknown; change?: unknown } = JSON.parse(row.definition)
    const definition = JSON.stringify({
      ...webhook,
      where: rename(webhook.where, webhook.collection),
      change: rename(webhook.change, webhook.collection),
    })
    if (definition !== row.definition)
      await writer.db.updateTable('webhooks').set({ definition }).where('id', '=', row.id).execute()
  }
}
