import { errorFromIssues, type GleaneryError } from '../../errors.ts'
import { compileIdentity, type IdContext } from '../../extract/identity.ts'
import type { Extraction } from '../../extract/types.ts'
import { toRecordKey } from '../../fetch/request-key.ts'
import type { PageRequest } from '../../fetch/types.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { getGroupPath, listGroups } from '../../template/groups.ts'
import { loadAliases } from '../aliases.ts'
import { loadCachedPages } from '../crawl/page-cache.ts'
import { scanRecords } from '../records.ts'
import type { WriteContext } from '../store.ts'
import type { RecordRow } from '../tables.ts'

/** A stored record: what it is called, and what it is to be called. */
export interface IdAssignment extends Pick<RecordRow, 'num' | 'page_key' | 'url'> {
  live: boolean
  old: RecordIds
  new: RecordIds
}

export interface RecordIds {
  id: string
  /** What extraction computes. It differs from `id` where the record has an alias. */
  computedId: string
  parentId: string | null
}

/** A collection's records, by their old ids. */
export type IdAssignments = Map<string, IdAssignment>

/** Every record stays as it is. */
export async function loadAssignments(
  writer: WriteContext,
  template: string,
  collection: string,
): Promise<IdAssignments> {
  const assignments: IdAssignments = new Map()
  for await (const rows of scanRecords(writer, collection, template)) {
    const aliases = await loadAliases(
      writer,
      template,
      'id',
      rows.map(({ id }) => id),
    )
    const computedIds = new Map(aliases.map(({ id, computed_id }) => [id, computed_id]))
    for (const { num, id, parent_id, page_key, url, removed_at } of rows) {
      const ids: RecordIds = { id, computedId: computedIds.get(id) ?? id, parentId: parent_id }
      assignments.set(id, { num, page_key, url, live: removed_at === null, old: ids, new: ids })
    }
  }
  return assignments
}

interface StoredOrigin extends IdContext {
  /** By the records' old computed ids. */
  detailUrls: Map<string, string | undefined>
}

async function loadOrigins(
  writer: WriteContext,
  template: string,
  rows: RecordRow[],
  occurrences: IdContext['occurrences'],
): Promise<Map<string, StoredOrigin>> {
  const keys = [...new Set(rows.map((row) => row.page_key))]
  const byKey = await loadCachedPages(writer, template, keys)
  return new Map(
    keys.map((key) => {
      const { request = '{}', reading = '{}' } = byKey.get(key) ?? {}
      const { records = [] }: Partial<Extraction> = JSON.parse(reading)
      const detailUrls = new Map(
        records.map(({ id, detailUrl, identifyingUrl }) => [id, identifyingUrl ?? detailUrl]),
      )
      const sent: PageRequest = JSON.parse(request)
      return [key, { requestKey: toRecordKey(key, sent), params: sent.params, occurrences, detailUrls }]
    }),
  )
}

/** A record keeps its parent. One that has none among these gets that of its page, if the page has just one. */
function compileParentFinder(parents: IdAssignments): (row: RecordRow) => IdAssignment | undefined {
  const byPage = new Map<string, IdAssignment | undefined>()
  for (const parent of parents.values()) {
    if (parent.live) byPage.set(parent.page_key, byPage.has(parent.page_key) ? undefined : parent)
  }
  return ({ parent_id, page_key }) => parents.get(parent_id as string) ?? byPage.get(page_key)
}

export interface RekeyOptions {
  template: Template
  collection: string
  /** Empty if the collection has no parent. */
  parents: IdAssignments
  keepsIds: boolean
}

/**
 * Fills in the ids that the template now gives to stored records. A removed record that cannot have one keeps
 * the old. Returns the live records for which no parent can be found.
 */
export async function assignNewIds(
  writer: WriteContext,
  { template, collection, parents, keepsIds }: RekeyOptions,
  assignments: IdAssignments,
): Promise<IdAssignment[]> {
  const groups = listGroups(template)
    .filter((group) => group.collection === collection)
    .map((group) => ({ group, identify: compileIdentity(template, group) }))
  const refuse = (group: Group, message: string): GleaneryError =>
    errorFromIssues('template_conflict', [{ path: `${getGroupPath(template, group)}.key`, message }])
  const findParent = compileParentFinder(parents)
  // Equal rows with no key are numbered across all pages.
  const occurrences = new Map<string, number>()
  const holders = new Map<string, IdAssignment>()
  const orphans: IdAssignment[] = []

  for (const live of [true, false]) {
    for await (const page of scanRecords(writer, collection, template.name)) {
      const rows = page.filter((row) => (row.removed_at === null) === live && row.fields !== '{}')
      const needsOrigins = groups.some(({ group }) => !group.key)
      const origins = await loadOrigins(writer, template.name, needsOrigins ? rows : [], occurrences)
      for (const row of rows) {
        const assignment = assignments.get(row.id) as IdAssignment
        const { group, identify } =
          groups.find(({ group }) => !group.parent === !row.parent_id) ??
          (groups[0] as (typeof groups)[number])
        const parent = group.parent ? findParent(row) : undefined
        if (group.parent && !parent) {
          if (live) orphans.push(assignment)
          continue
        }
        const origin = origins.get(row.page_key)
        const detailUrl = origin?.detailUrls.get(assignment.old.computedId)
        const computedId = identify(
          JSON.parse(row.fields),
          parent?.new.computedId,
          origin as IdContext,
          detailUrl,
        )
        const holder = holders.get(computedId as string)
        if (computedId !== undefined && !holder) {
          holders.set(computedId, assignment)
          const id = keepsIds || computedId === assignment.old.computedId ? row.id : computedId
          assignment.new = { id, computedId, parentId: parent?.new.id ?? null }
        } else if (live) {
          throw refuse(
            group,
            holder
              ? `the stored records ${holder.old.id} (${holder.url}) and ${row.id} (${row.url}) would have the same key`
              : `the stored record ${row.id} (${row.url}) would have no value for this key. A new field needs a crawl before it can be in the key, and a new type must fit every value`,
          )
        }
      }
    }
  }

  // A record that keeps its id gives way to one that is to have it.
  const taken = new Set(
    [...holders.values()].flatMap((holder) => (holder.new.id === holder.old.id ? [] : [holder.new.id])),
  )
  for (const assignment of assignments.values()) {
    const { old, num } = assignment
    if (assignment.new.id === old.id && taken.has(old.id))
      assignment.new = { ...assignment.new, id: `${old.id}-${num}` }
    if (holders.get(assignment.new.computedId) !== assignment)
      assignment.new = { ...assignment.new, computedId: assignment.new.id }
  }
  return orphans
}
