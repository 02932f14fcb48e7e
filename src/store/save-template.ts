import type { Template } from '../template/format/template.ts'
import type { FieldRenames } from '../template/rewrite-fields.ts'
import { loadCollections, notifyCatalogChanged } from './catalog.ts'
import { redefineCollection } from './collections.ts'
import { nextDueTime } from './due-time.ts'
import { applyVersion, refuseWhileCrawling } from './edits/apply-version.ts'
import { listCollections } from './edits/compare-versions.ts'
import { renameInFilters } from './edits/rename-in-filters.ts'
import { eraseRecords } from './records.ts'
import type { WriteContext } from './store.ts'
import { loadCurrentTemplates, loadVersions, type VersionOrigin } from './templates.ts'

/** Adds a version, and looks neither at stored records nor at the collections' definitions. */
export async function addVersion(
  writer: WriteContext,
  template: Template,
  origin: VersionOrigin,
  { register } = { register: true },
): Promise<number> {
  const { name } = template
  const [latest] = await loadVersions(writer, name, 'latest')
  const [current] = await loadCurrentTemplates(writer, name)
  const version = (latest?.version ?? 0) + 1
  await writer.db
    .insertInto('template_versions')
    .values({ name, version, body: JSON.stringify(template), origin, created_at: Date.now() })
    .execute()
  if (!register) return version

  const sameSchedule =
    current &&
    current.template.schedule === template.schedule &&
    current.template.timezone === template.timezone
  const due_at = sameSchedule ? current.dueAt : nextDueTime(template)
  await writer.db
    .insertInto('templates')
    .values({ name, version, due_at })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ version, due_at }))
    .execute()
  return version
}

/** Stores a checked template and gives its version, which is new only if something has changed. */
export async function saveTemplate(
  writer: WriteContext,
  template: Template,
  origin: VersionOrigin,
): Promise<number> {
  const [current] = await loadCurrentTemplates(writer, template.name)
  if (current && JSON.stringify(current.template) === JSON.stringify(template)) return current.version
  // The records of a deleted template are still those of its last version.
  const before = (await loadVersions(writer, template.name, 'latest'))[0]?.template
  if (before) await refuseWhileCrawling(writer, before, template)
  const removedFields = before
    ? await applyVersion(writer, before, template)
    : new Map<string, FieldRenames>()
  const version = await addVersion(writer, template, origin)
  for (const collection of listCollections(template, before)) {
    await redefineCollection(writer, collection, template.name, removedFields.get(collection))
  }
  for (const [collection, names] of removedFields) await renameInFilters(writer, collection, names)
  await notifyCatalogChanged(writer)
  return version
}

export async function deleteTemplate(
  writer: WriteContext,
  name: string,
  { records }: { records: boolean },
): Promise<void> {
  await writer.db.deleteFrom('templates').where('name', '=', name).execute()
  const existing = new Set((await loadCollections(writer)).map((collection) => collection.name))
  for (const collection of listCollections(
    ...(await loadVersions(writer, name)).map(({ template }) => template),
  )) {
    if (records) await eraseRecords(writer, collection, name)
    if (existing.has(collection)) await redefineCollection(writer, collection, name)
  }
  if (records) {
    const crawls = writer.db.selectFrom('crawls').select('id').where('template', '=', name)
    for (const table of ['staged', 'frontier'] as const)
      await writer.db.deleteFrom(table).where('crawl', 'in', crawls).execute()
    for (const table of ['crawls', 'pages', 'feed_rows', 'kept_pages'] as const)
      await writer.db.deleteFrom(table).where('template', '=', name).execute()
  }
  await notifyCatalogChanged(writer)
}
