import { errorFromIssues, type GleaneryError } from '../errors.ts'
import { compileIdentity, type Origin } from '../extract/identity.ts'
import type { Extraction } from '../extract/types.ts'
import { fieldsOf, isRepeated } from '../template/fields.ts'
import type { Group } from '../template/format/group.ts'
import type { Template } from '../template/format/template.ts'
import { type RecordWrite, recordsOf, writeRecords } from './records.ts'
import type { Writer } from './store.ts'
import type { RecordRow } from './tables.ts'

/** All that a group's ids depend on, apart from values and parents. */
function identityOf(group: Group): string {
  const fields = fieldsOf({ ...group, detail: undefined })
  const typed = (name: string): string => `${name}:${fields.find((field) => field.name === name)?.type}`
  if (group.key) return `key ${group.key.map(typed)}`
  return isRepeated(group)
    ? `values ${group.detail !== undefined} ${fields
        .filter(({ track }) => track)
        .map(({ name }) => typed(name))
        .sort()}`
    : 'request'
}

/** The indexes of the groups whose records get other ids, one for each collection, parents first. */
export function regroupedBy(before: Template, after: Template): number[] {
  const changed = new Map<string, number>()
  for (const [index, group] of after.extract.entries()) {
    const old = before.extract.find(({ collection }) => collection === group.collection)
    if (after.extract.findIndex(({ collection }) => collection === group.collection) < index) continue
    // A group that an earlier version had may have left records behind.
    if (!old || identityOf(old) !== identityOf(group) || changed.has(group.parent as string)) {
      changed.set(group.collection, index)
    }
  }
  return [...changed.values()]
}

interface StoredOrigin extends Origin {
  /** By the records' old ids. */
  detailUrls: Map<string, string | undefined>
}

async function originsOf(
  writer: Writer,
  template: string,
  rows: RecordRow[],
  origins: Map<string, StoredOrigin>,
): Promise<void> {
  const keys = [...new Set(rows.map((row) => row.page_key))].filter((key) => !origins.has(key))
  const pages = await writer.db
    .selectFrom('pages')
    .select(['key', 'request', 'reading'])
    .where('template', '=', template)
    .where(writer.isIn('key', keys))
    .execute()
  const byKey = new Map(pages.map((page) => [page.key, page]))
  for (const key of keys) {
    const { request = '{}', reading = '{}' } = byKey.get(key) ?? {}
    const { records = [] }: Partial<Extraction> = JSON.parse(reading)
    const detailUrls = new Map(records.flatMap(({ id, detailUrl }) => (detailUrl ? [[id, detailUrl]] : [])))
    origins.set(key, {
      requestKey: key,
      params: JSON.parse(request).params,
      occurrences: new Map(),
      detailUrls,
    })
  }
}

/** The new id of each record, by its old one. A removed record that cannot have one keeps the old. */
async function newIdsOf(
  writer: Writer,
  template: Template,
  index: number,
  parentIds: Map<string, string>,
): Promise<Map<string, string>> {
  const group = template.extract[index] as Group
  const identify = compileIdentity(template, group)
  const refuse = (message: string): GleaneryError =>
    errorFromIssues('template_conflict', [{ path: `extract[${index}].key`, message }])
  const origins = new Map<string, StoredOrigin>()
  const holders = new Map<string, Pick<RecordRow, 'id' | 'url'>>()

  for (const live of [true, false]) {
    for await (const page of recordsOf(writer, group.collection, template.name)) {
      const rows = page.filter((row) => (row.removed_at === null) === live)
      if (!group.key) await originsOf(writer, template.name, rows, origins)
      for (const { id, parent_id, fields, page_key, url } of rows) {
        const parent = parentIds.get(parent_id as string) ?? parent_id ?? undefined
        const origin = origins.get(page_key)
        const newId = identify(JSON.parse(fields), parent, origin as Origin, origin?.detailUrls.get(id))
        const holder = newId === undefined ? undefined : holders.get(newId)
        if (newId !== undefined && !holder) holders.set(newId, { id, url })
        else if (live && holder)
          throw refuse(
            `the stored records ${holder.id} (${holder.url}) and ${id} (${url}) would have the same key`,
          )
        else if (live)
          throw refuse(
            `the stored record ${id} (${url}) has no value for this key. Add the field and crawl, then change the key`,
          )
      }
    }
  }
  return new Map([...holders].map(([newId, { id }]) => [id, newId]))
}

/** Gives stored records the ids that the template now gives them. History follows, as it goes by `num`. */
export async function rekey(writer: Writer, template: Template, groups: number[]): Promise<void> {
  const idsByCollection = new Map<string, Map<string, string>>()
  for (const index of groups) {
    const { collection, parent } = template.extract[index] as Group
    const parentIds = idsByCollection.get(parent as string) ?? new Map<string, string>()
    const ids = await newIdsOf(writer, template, index, parentIds)
    idsByCollection.set(collection, ids)
    const taken = new Set(ids.values())

    // One record's new id may be another's old one, so all step aside first.
    const aside = '~'
    await writer.db
      .updateTable('records')
      .set((row) => ({ id: row(row.val(aside).$castTo<string>(), '||', row.ref('id')) }))
      .where('collection', '=', collection)
      .where('template', '=', template.name)
      .execute()
    for await (const rows of recordsOf(writer, collection, template.name)) {
      const writes = rows.map((row): RecordWrite => {
        const old = row.id.slice(aside.length)
        const id = ids.get(old) ?? (taken.has(old) ? `${old}-${row.num}` : old)
        return {
          ...row,
          seq: undefined,
          id,
          parent_id: parentIds.get(row.parent_id as string) ?? row.parent_id,
        }
      })
      await writeRecords(writer, writes, null)
    }
  }
}
