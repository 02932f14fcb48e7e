// What a new version of a template has renamed or dropped. Something is renamed if it is read as before.
import { describeFields, getOwnFields, listRules } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import { describeRules, type FieldRenames, rewriteGroup } from '../../template/rewrite-fields.ts'
import type { NewType } from '../convert.ts'

export function listCollections(...templates: (Template | undefined)[]): Set<string> {
  return new Set(
    templates.flatMap((template) => (template ? listGroups(template) : [])).map((group) => group.collection),
  )
}

function listGroupsOf(template: Template, collection: string): Group[] {
  return listGroups(template).filter((group) => group.collection === collection)
}

function readsSameRecords(old: Group, group: Group): boolean {
  const selection = ({ each, regex, table, json }: Group): string =>
    JSON.stringify([each, regex, table, json])
  const types = new Map(describeFields(old).map(({ name, type, list }) => [name, `${type} ${list}`]))
  const shared = describeFields(group).filter(({ name }) => types.has(name))
  return (
    selection(old) === selection(group) &&
    shared.every(({ name, type, list }) => types.get(name) === `${type} ${list}`) &&
    shared.some(({ name }) => describeRules(old, name) === describeRules(group, name))
  )
}

/** The collections that are no longer fed, each with its new name or null. */
export function findRemovedCollections(before: Template, after: Template): FieldRenames {
  const [earlier, later] = [listCollections(before), listCollections(after)]
  const added = new Set(listGroups(after).filter(({ collection }) => !earlier.has(collection)))
  const removed = new Map<string, string | null>()
  for (const old of listGroups(before)) {
    if (later.has(old.collection) || removed.has(old.collection)) continue
    const successor = [...added].find((group) => readsSameRecords(old, group))
    if (successor) added.delete(successor)
    removed.set(old.collection, successor?.collection ?? null)
  }
  return removed
}

/** The fields that are no longer read, each with its new name or null. Both sides may be several groups. */
export function findRemovedFields(
  before: Template,
  from: string,
  after: Template,
  to: string,
  { mayRetype = false } = {},
): FieldRenames {
  const [olds, groups] = [listGroupsOf(before, from), listGroupsOf(after, to)]
  const [earlier, later] = [olds, groups].map(
    (side) => new Set(side.flatMap(describeFields).map(({ name }) => name)),
  ) as [Set<string>, Set<string>]
  const removed = new Map<string, string | null>(
    [...earlier].filter((name) => !later.has(name)).map((name) => [name, null]),
  )
  const added = new Set([...later].filter((name) => !earlier.has(name)))
  const [old, group] = [olds[0] as Group, groups[0] as Group]
  // A field that is made of another reads as before only once that other's new name is known.
  for (let known = -1; known !== added.size; ) {
    known = added.size
    const renamed = rewriteGroup(old, new Map([...removed].filter(([, name]) => name !== null)))
    for (const { name } of describeFields(old).filter((field) => removed.get(field.name) === null)) {
      const successor = [...added].find(
        (addedName) =>
          describeRules(renamed, name, !mayRetype) === describeRules(group, addedName, !mayRetype),
      )
      if (successor !== undefined && added.delete(successor)) removed.set(name, successor)
    }
  }
  return removed
}

/** The new types of the fields that stay, by their old names. */
export function findRetypedFields(
  before: Template,
  from: string,
  after: Template,
  to: string,
): Map<string, NewType & { isRenamed: boolean }> {
  const groups = listGroupsOf(after, to)
  const olds = groups.length > 0 ? listGroupsOf(before, from).flatMap(describeFields) : []
  const names = olds.length > 0 ? findRemovedFields(before, from, after, to, { mayRetype: true }) : undefined
  const types = new Map<string, NewType & { isRenamed: boolean }>()
  for (const group of groups) {
    const fields = { ...getOwnFields(group), ...group.detail?.fields }
    for (const { name, type, list } of describeFields(group)) {
      const old = olds.find((each) => (names?.get(each.name) ?? each.name) === name)
      const format = listRules(fields[name] ?? {}).find((rule) => rule.format)?.format
      if (old && old.type !== type && old.list === list)
        types.set(old.name, { type, format, isRenamed: old.name !== name })
    }
  }
  return types
}
