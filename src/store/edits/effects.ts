// What saving a new version of a template does to the records that are stored.
import { sql } from 'kysely'
import { describeFields } from '../../template/fields.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import { countStored } from '../distinct-values.ts'
import type { EditEffect } from '../shapes.ts'
import type { WriteContext } from '../store.ts'
import { loadCurrentTemplates } from '../templates.ts'
import { canMove } from './apply-version.ts'
import {
  findRemovedCollections,
  findRemovedFields,
  findRetypedFields,
  listCollections,
} from './compare-versions.ts'

function readsField(template: Template, collection: string, field: string): boolean {
  return listGroups(template).some(
    (group) => group.collection === collection && describeFields(group).some(({ name }) => name === field),
  )
}

/** Call it before the edit. It changes nothing, so it cannot tell which values a new type would lose. */
export async function listFieldEffects(
  writer: WriteContext,
  before: Template,
  after: Template,
): Promise<EditEffect[]> {
  const { name: template } = after
  const effects: EditEffect[] = []
  async function add(effect: Omit<EditEffect, 'records'>, isOwn = true): Promise<void> {
    const records = await countStored(writer, effect.collection, {
      field: effect.field,
      template: isOwn ? template : undefined,
    })
    if (records > 0 || effect.templates) effects.push({ ...effect, records })
  }

  const successors = new Map([...listCollections(before)].map((name) => [name, name]))
  for (const [collection, to] of findRemovedCollections(before, after)) {
    if (to !== null && (await canMove(writer, template, collection, to))) successors.set(collection, to)
    else successors.delete(collection)
  }
  const current = (await loadCurrentTemplates(writer)).map((each) => each.template)
  for (const [collection, successor] of successors) {
    const findOthers = (field: string): Pick<EditEffect, 'templates'> => {
      const others = current.filter(
        (other) => other.name !== template && readsField(other, collection, field),
      )
      return others.length > 0 ? { templates: others.map(({ name }) => name) } : {}
    }
    for (const [field, { type, isRenamed }] of findRetypedFields(before, collection, after, successor))
      await add({ kind: 'retyped', collection, field, type, ...(!isRenamed && findOthers(field)) }, isRenamed)
    for (const [field, to] of findRemovedFields(before, collection, after, successor, { mayRetype: true }))
      await add(
        to === null
          ? { kind: 'dropped', collection, field }
          : { kind: 'renamed', collection, field, to, ...findOthers(field) },
      )
  }
  return effects
}

/**
 * Call it after the edit, with the write sequence's position before it. Which records lose their ids or their
 * parents depends on their values, so this reads what was done from the history.
 */
export async function listRecordEffects({ db }: WriteContext, since: number): Promise<EditEffect[]> {
  const firstRemovals = db
    .selectFrom('changes')
    .select(({ fn }) => fn.min('seq').as('seq'))
    .where('seq', '>', since)
    .where('kind', '=', 'removed')
    .groupBy('record')
  const groups = await db
    .selectFrom('changes')
    .innerJoin('records', 'records.num', 'changes.record')
    .select(({ fn }) => [
      fn.coalesce('changes.former_collection', 'records.collection').as('source'),
      sql<string | null>`case when records.removed_at is null then records.collection end`.as('target'),
      fn.countAll<number>().as('count'),
    ])
    .where('changes.seq', 'in', firstRemovals)
    .groupBy(['source', 'target'])
    .orderBy(({ fn }) => fn.min('changes.seq'))
    .execute()
  return groups.map(({ source: collection, target, count: records }): EditEffect => {
    if (target === null) return { kind: 'removed', collection, records }
    return target === collection
      ? { kind: 'rekeyed', collection, records }
      : { kind: 'moved', collection, to: target, records }
  })
}
