import { GleaneryError } from '../../errors.ts'
import { describeFields } from '../../template/fields.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import type { FieldRenames } from '../../template/rewrite-fields.ts'
import { loadCollections } from '../catalog.ts'
import { listCrawls } from '../crawl/crawls.ts'
import type { WriteContext } from '../store.ts'
import { findRemovedCollections, findRemovedFields, listCollections } from './compare-versions.ts'
import { editRecords, removeAll } from './edit-records.ts'
import { findRekeyedCollections, moveRecords, rekey } from './rekey.ts'

function keepsEveryField(before: Template, after: Template): boolean {
  const fieldsIn = (template: Template): string[] =>
    listGroups(template).flatMap((group) =>
      describeFields(group).map(({ name, type, list }) => `${group.collection} ${name} ${type} ${list}`),
    )
  const kept = new Set(fieldsIn(after))
  return fieldsIn(before).every((field) => kept.has(field))
}

/** A running crawl goes on writing by the version that it began with, so it allows only additions. */
export async function refuseWhileCrawling(
  writer: WriteContext,
  before: Template,
  after: Template,
): Promise<void> {
  if (findRekeyedCollections(before, after).size === 0 && keepsEveryField(before, after)) return
  const [crawl] = await listCrawls(writer, { template: after.name, statuses: ['running'] }, 1)
  if (crawl) {
    throw new GleaneryError(
      'crawl_conflict',
      `Crawl ${crawl.id} of "${after.name}" is running, so its keys and fields cannot be changed or dropped. Wait for it, or cancel it.`,
    )
  }
}

/** The search index and the types of a collection that stays know nothing of records that move out or in. */
export async function canMove(
  writer: WriteContext,
  template: string,
  from: string,
  to: string,
): Promise<boolean> {
  const collections = await loadCollections(writer)
  const [source, target] = [from, to].map((name) =>
    collections.find((collection) => collection.name === name),
  )
  const foreignRecord = await writer.db
    .selectFrom('records')
    .select('num')
    .where('collection', '=', from)
    .where('template', '!=', template)
    .limit(1)
    .executeTakeFirst()
  const conflicts = source?.fields.some(({ name, type, list }) =>
    target?.fields.some((field) => field.name === name && (field.type !== type || field.list !== list)),
  )
  return !foreignRecord && !conflicts && (source?.templates ?? []).every((name) => name === template)
}

/** Brings stored records into line with a new version. Returns the fields that it left, by collection. */
export async function applyVersion(
  writer: WriteContext,
  before: Template,
  after: Template,
): Promise<Map<string, FieldRenames>> {
  const { name } = after
  const sources = new Map([...listCollections(before)].map((collection) => [collection, collection]))
  const moved = new Set<number>()
  for (const [from, to] of findRemovedCollections(before, after)) {
    if (to === null || !(await canMove(writer, name, from, to))) await removeAll(writer, from, name)
    else {
      await removeAll(writer, to, name)
      for (const num of await moveRecords(writer, name, from, to)) moved.add(num)
      sources.set(to, from)
    }
  }

  const removedFields = new Map<string, FieldRenames>()
  for (const collection of listCollections(after)) {
    const source = sources.get(collection)
    if (source) removedFields.set(collection, findRemovedFields(before, source, after, collection))
  }
  for (const [collection, names] of removedFields) await editRecords(writer, collection, name, names)
  await rekey(writer, after, findRekeyedCollections(before, after), moved)
  return removedFields
}
