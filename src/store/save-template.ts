import { GleaneryError } from '../errors.ts'
import { fieldsOf } from '../template/fields.ts'
import type { Template } from '../template/format/template.ts'
import { loadCollections } from './catalog.ts'
import { redefineCollection } from './collections.ts'
import { nextDueTime } from './due-time.ts'
import { eraseRecords } from './records.ts'
import { regroupedBy, rekey } from './rekey.ts'
import type { Writer } from './store.ts'
import { currentTemplates, type Origin, versionsOf } from './templates.ts'

function collectionsOf(...templates: (Template | undefined)[]): Set<string> {
  return new Set(templates.flatMap((template) => template?.extract.map((group) => group.collection) ?? []))
}

export async function announceCatalog(writer: Writer): Promise<void> {
  await writer.reserve('catalog')
  writer.signal('catalog')
}

/** A running crawl goes on writing by the version that it began with. */
async function refuseWhileCrawling({ db }: Writer, template: string): Promise<void> {
  const crawl = await db
    .selectFrom('crawls')
    .select('id')
    .where('template', '=', template)
    .where('status', '=', 'running')
    .executeTakeFirst()
  if (crawl) {
    throw new GleaneryError(
      'crawl_conflict',
      `Crawl ${crawl.id} of "${template}" is running, so its keys and fields cannot be changed or dropped. Wait for it, or cancel it.`,
    )
  }
}

function keepsEveryField(before: Template, after: Template): boolean {
  const fieldsIn = ({ extract }: Template): string[] =>
    extract.flatMap((group) =>
      fieldsOf(group).map(({ name, type, list }) => `${group.collection} ${name} ${type} ${list}`),
    )
  const kept = new Set(fieldsIn(after))
  return fieldsIn(before).every((field) => kept.has(field))
}

/** Adds a version and re-keys the stored records, without yet looking at the collections' definitions. */
export async function addVersion(writer: Writer, template: Template, origin: Origin): Promise<number> {
  const { name } = template
  const [latest] = await versionsOf(writer, name, 'latest')
  const [current] = await currentTemplates(writer, name)
  const body = JSON.stringify(template)
  if (current && JSON.stringify(current.template) === body) return current.version

  if (latest) {
    const regrouped = regroupedBy(latest.template, template)
    if (regrouped.length > 0 || !keepsEveryField(latest.template, template))
      await refuseWhileCrawling(writer, name)
    await rekey(writer, template, regrouped)
  }
  const version = (latest?.version ?? 0) + 1
  const sameSchedule =
    current &&
    current.template.schedule === template.schedule &&
    current.template.timezone === template.timezone
  const due_at = sameSchedule ? current.dueAt : nextDueTime(template)
  await writer.db
    .insertInto('template_versions')
    .values({ name, version, body, origin, created_at: Date.now() })
    .execute()
  await writer.db
    .insertInto('templates')
    .values({ name, version, due_at })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ version, due_at }))
    .execute()
  return version
}

/** Stores a checked template and gives its version, which is new only if something has changed. */
export async function saveTemplate(writer: Writer, template: Template, origin: Origin): Promise<number> {
  const [before] = await currentTemplates(writer, template.name)
  const version = await addVersion(writer, template, origin)
  if (version === before?.version) return version
  for (const collection of collectionsOf(template, before?.template)) {
    await redefineCollection(writer, collection, template.name)
  }
  await announceCatalog(writer)
  return version
}

export async function deleteTemplate(
  writer: Writer,
  name: string,
  { records }: { records: boolean },
): Promise<void> {
  await writer.db.deleteFrom('templates').where('name', '=', name).execute()
  const existing = new Set((await loadCollections(writer)).map((collection) => collection.name))
  for (const collection of collectionsOf(
    ...(await versionsOf(writer, name)).map(({ template }) => template),
  )) {
    if (records) await eraseRecords(writer, collection, name)
    if (existing.has(collection)) await redefineCollection(writer, collection, name)
  }
  if (records) {
    const crawls = writer.db.selectFrom('crawls').select('id').where('template', '=', name)
    for (const table of ['staged', 'frontier'] as const)
      await writer.db.deleteFrom(table).where('crawl', 'in', crawls).execute()
    for (const table of ['crawls', 'pages'] as const)
      await writer.db.deleteFrom(table).where('template', '=', name).execute()
  }
  await announceCatalog(writer)
}
