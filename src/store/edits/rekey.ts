import { describeFields, isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import { deleteAliases, saveAliases } from '../aliases.ts'
import { loadCollections } from '../catalog.ts'
import { type RecordWrite, removeRecords, scanRecords, writeRecords } from '../records.ts'
import { scanByKey } from '../scan.ts'
import type { WriteContext } from '../store.ts'
import type { RecordRow } from '../tables.ts'
import { assignNewIds, type IdAssignment, type IdAssignments, loadAssignments } from './new-ids.ts'

const BATCH_PAGES = 500
/** No id starts with it. */
const TEMP_ID_PREFIX = '~'
const QUOTED_ID = /(?<="(?:id|parentId)":)"([\w-]+)"/g

/** All that a group's ids depend on, apart from values and its parents' ids. */
function describeIdentity(group: Group): string {
  const fields = describeFields({ ...group, detail: undefined })
  const typed = (name: string): string => `${name}:${fields.find((field) => field.name === name)?.type}`
  if (group.key) return `key ${group.key.map(typed)}`
  if (!isRepeated(group)) return 'request'
  const tracked = fields.filter(({ track }) => track).map(({ name }) => typed(name))
  return `values ${group.detail !== undefined} ${tracked.sort()}`
}

/** The collections for which extraction computes other ids, parents first, and whether the stored ones stay. */
export function findRekeyedCollections(
  before: Template,
  after: Template,
): Map<string, { keepsIds: boolean }> {
  const rekeyed = new Map<string, { keepsIds: boolean }>()
  const groups = listGroups(after)
  for (const group of groups) {
    const isOwn = ({ collection }: Group): boolean => collection === group.collection
    if (groups.find(isOwn) !== group) continue
    // A group that an earlier version had may have left records behind.
    const old = listGroups(before).find(isOwn)
    const parent = rekeyed.get(group.parent as string)
    const hasSameParent = old !== undefined && old.parent === group.parent
    const identities = [old ?? group, group].map(describeIdentity)
    const hasMoved = old !== undefined && !old.detailOf !== !group.detailOf
    const isSame = identities[0] === identities[1] && !hasMoved
    if (hasSameParent && isSame && !parent) continue
    const staysKeyless = identities.every((identity) => identity.startsWith('values'))
    rekeyed.set(group.collection, {
      keepsIds:
        hasSameParent &&
        (isSame || staysKeyless || (hasMoved && identities[0] === identities[1])) &&
        parent?.keepsIds !== false,
    })
  }
  return rekeyed
}

/** Tells the feed that these ids are gone, and fixes them in the records' earlier changes. */
async function retireIds(writer: WriteContext, rows: RecordRow[]): Promise<void> {
  const removals = rows
    .filter((row) => row.removed_at === null)
    .map((row): RecordWrite => ({ ...row, seq: undefined, change: { kind: 'removed', role: 'rekeyed' } }))
  await writeRecords(writer, removals, null)
  await writer.db
    .updateTable('changes')
    .from('records')
    .set(({ ref }) => ({
      former_id: ref('records.id'),
      former_parent_id: ref('records.parent_id'),
      former_collection: ref('records.collection'),
    }))
    .whereRef('records.num', '=', 'changes.record')
    .where(
      writer.isIn(
        'changes.record',
        rows.map(({ num }) => num),
      ),
    )
    .where('former_id', 'is', null)
    .execute()
}

/** Moves a template's records to another collection. `rekey` then gives them their ids in it, and tells the feed. */
export async function moveRecords(
  writer: WriteContext,
  template: string,
  from: string,
  to: string,
): Promise<Set<number>> {
  const moved = new Set<number>()
  for await (const rows of scanRecords(writer, from, template)) {
    const nums = rows.map(({ num }) => num)
    await retireIds(writer, rows)
    await writer.db.updateTable('records').set({ collection: to }).where(writer.isIn('num', nums)).execute()
    for (const num of nums) moved.add(num)
  }
  return moved
}

/** One record's new id may be another's old one, so all old ids go, in the store and the feed, before any new one comes. */
async function applyIds(
  writer: WriteContext,
  template: string,
  collection: string,
  assignments: IdAssignments,
  moved: Set<number>,
): Promise<void> {
  for await (const page of scanRecords(writer, collection, template)) {
    const rows = page.filter(({ id, num, parent_id }) => {
      const ids = (assignments.get(id) as IdAssignment).new
      return ids.id !== id || ids.parentId !== parent_id || moved.has(num)
    })
    await retireIds(
      writer,
      rows.filter(({ num }) => !moved.has(num)),
    )
    await writer.db
      .updateTable('records')
      .set((row) => ({ id: row(row.val(TEMP_ID_PREFIX).$castTo<string>(), '||', row.ref('id')) }))
      .where(
        writer.isIn(
          'num',
          rows.map(({ num }) => num),
        ),
      )
      .execute()
  }
  for await (const rows of scanRecords(writer, collection, template)) {
    const writes = rows
      .filter(({ id }) => id.startsWith(TEMP_ID_PREFIX))
      .map((row): RecordWrite => {
        const { id, parentId } = (assignments.get(row.id.slice(TEMP_ID_PREFIX.length)) as IdAssignment).new
        const change = row.removed_at === null ? ({ kind: 'added', role: 'rekeyed' } as const) : undefined
        return { ...row, seq: undefined, id, parent_id: parentId, change }
      })
    await writeRecords(writer, writes, null)
  }
}

/** What is remembered of each page goes on naming the same records. */
async function renameInPages(
  writer: WriteContext,
  template: string,
  computedIds: Map<string, string>,
): Promise<void> {
  if (computedIds.size === 0) return
  const own = writer.db.selectFrom('pages').select(['key', 'reading']).where('template', '=', template)
  for await (const pages of scanByKey(own, 'key', BATCH_PAGES)) {
    for (const page of pages) {
      const reading = page.reading.replace(QUOTED_ID, (quoted, id: string) => {
        const newId = computedIds.get(id)
        return newId === undefined ? quoted : `"${newId}"`
      })
      if (reading === page.reading) continue
      await writer.db
        .updateTable('pages')
        .set({ reading })
        .where('template', '=', template)
        .where('key', '=', page.key)
        .execute()
    }
  }
}

/** The records that a dropped group left behind go on naming their parents. */
async function updateOrphanedParentIds(
  writer: WriteContext,
  template: Template,
  assigned: Map<string, IdAssignments>,
): Promise<void> {
  for (const { name, parent } of await loadCollections(writer)) {
    const isFed = listGroups(template).some(({ collection }) => collection === name)
    if (isFed || parent === undefined) continue
    const assignments = await loadAssignments(writer, template.name, name)
    for (const assignment of assignments.values()) {
      const { parentId } = assignment.old
      const moved = [...assigned.values()]
        .find((parents) => parents.has(parentId as string))
        ?.get(parentId as string)
      if (moved) assignment.new = { ...assignment.old, parentId: moved.new.id }
    }
    await applyIds(writer, template.name, name, assignments, new Set())
  }
}

/** Brings stored records' ids and parents into line with the template. History follows, as it goes by `num`. */
export async function rekey(
  writer: WriteContext,
  template: Template,
  rekeyed: ReturnType<typeof findRekeyedCollections>,
  moved = new Set<number>(),
): Promise<void> {
  const { name } = template
  const assigned = new Map<string, IdAssignments>()
  const computedIds = new Map<string, string>()
  for (const [collection, { keepsIds }] of rekeyed) {
    const parent = listGroups(template).find(
      (group) => group.collection === collection && group.parent,
    )?.parent
    const parents: IdAssignments = parent
      ? (assigned.get(parent) ?? (await loadAssignments(writer, name, parent)))
      : new Map()
    const assignments = await loadAssignments(writer, name, collection)
    assigned.set(collection, assignments)
    const orphans = await assignNewIds(writer, { template, collection, parents, keepsIds }, assignments)
    await removeRecords(
      writer,
      orphans.map(({ num }) => num),
      null,
    )
    for (const orphan of orphans) orphan.live = false
    await applyIds(writer, name, collection, assignments, moved)

    const changed = [...assignments.values()].filter(
      ({ old, new: now }) => old.computedId !== now.computedId || old.id !== now.id,
    )
    await deleteAliases(
      writer,
      changed.map(({ old }) => old.id),
    )
    await saveAliases(
      writer,
      name,
      changed.map(({ new: now }) => ({ id: now.id, computed_id: now.computedId })),
    )
    for (const { old, new: now } of changed) computedIds.set(old.computedId, now.computedId)
  }
  if (assigned.size > 0) await updateOrphanedParentIds(writer, template, assigned)
  await renameInPages(writer, name, computedIds)
}
