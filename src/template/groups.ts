import { describeFields } from './fields.ts'
import type { Group } from './format/group.ts'

/** A group of a template, at the top level or in a `detail.extract`. */
export interface ListedGroup extends Group {
  /** For a group of a `detail.extract`: the index of the group that has the `detail`, and its own place there. */
  detailOf?: { group: number; index: number }
}

/**
 * All groups of a template, parents before children. The top-level groups keep their indexes, and those that are read
 * from detail pages follow them, with `parent` filled in. A record's `group` is an index into this list.
 */
export function listGroups({ extract }: { extract: Group[] }): ListedGroup[] {
  const nested = extract.flatMap(({ collection, detail }, group) =>
    (detail?.extract ?? []).map((child, index) => ({
      ...child,
      parent: child.parent ?? collection,
      detailOf: { group, index },
    })),
  )
  return [...extract, ...nested]
}

/** The index of a group in `listGroups`, which makes new objects for nested groups on each call. */
export function indexOfGroup(template: { extract: Group[] }, group: ListedGroup): number {
  const { detailOf } = group
  if (!detailOf) return template.extract.indexOf(group)
  return listGroups(template).findIndex((other) => other.detailOf?.group === detailOf.group) + detailOf.index
}

/** Where a group stands in its template, for error messages. */
export function getGroupPath({ extract }: { extract: Group[] }, group: ListedGroup): string {
  const { detailOf } = group
  return detailOf
    ? `extract[${detailOf.group}].detail.extract[${detailOf.index}]`
    : `extract[${extract.indexOf(group)}]`
}

/** The groups as the template writes them, for changing them in place. */
export function listWrittenGroups({ extract }: { extract: Group[] }): Group[] {
  return extract.flatMap((group) => [group, ...(group.detail?.extract ?? [])])
}

/** The collections of a collection's children, and of theirs. */
export function listDescendantCollections(
  groups: Pick<Group, 'collection' | 'parent'>[],
  collection: string,
): string[] {
  const found = new Set([collection])
  for (const group of groups) if (found.has(group.parent as string)) found.add(group.collection)
  return [...found].slice(1)
}

/** The list fields in which a record holds the values of every row that has its key. */
export function listMergedFields(group: Group): string[] {
  const { key } = group
  if (!key) return []
  return describeFields({ ...group, detail: undefined }).flatMap(({ name, list }) =>
    list && !key.includes(name) ? name : [],
  )
}
