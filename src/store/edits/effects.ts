// What saving a new version of a template does to the records that are stored.
import type { Template } from '../../template/format/template.ts'
import { loadCollections } from '../catalog.ts'
import { countStored } from '../distinct-values.ts'
import type { EditEffect } from '../shapes.ts'
import type { WriteContext } from '../store.ts'
import { canMove } from './apply-version.ts'
import {
  findRemovedCollections,
  findRemovedFields,
  findRetypedFields,
  listCollections,
} from './compare-versions.ts'
import { findRekeyedCollections } from './rekey.ts'

/** It changes nothing, so it cannot tell which values a new type would lose. */
export async function listEffects(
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
    const isMoved = to !== null && (await canMove(writer, template, collection, to))
    await add(isMoved ? { kind: 'moved', collection, to } : { kind: 'removed', collection })
    if (isMoved) successors.set(collection, to)
    else successors.delete(collection)
  }
  const collections = await loadCollections(writer)
  const rekeyed = findRekeyedCollections(before, after)
  for (const [collection, successor] of successors) {
    const others = collections
      .find(({ name }) => name === collection)
      ?.templates.filter((name) => name !== template)
    for (const [field, { type }] of findRetypedFields(before, collection, after, successor))
      await add(
        { kind: 'retyped', collection, field, type, ...(others?.length && { templates: others }) },
        false,
      )
    for (const [field, to] of findRemovedFields(before, collection, after, successor, { mayRetype: true }))
      await add(
        to === null ? { kind: 'dropped', collection, field } : { kind: 'renamed', collection, field, to },
      )
    if (successor === collection && rekeyed.get(collection)?.keepsIds === false)
      await add({ kind: 'rekeyed', collection })
  }
  return effects
}
