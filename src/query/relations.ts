import type { QueryCollection } from './fields.ts'
import { rejectQuery } from './input.ts'
import { uniqueNames } from './names.ts'

/** A child collection, under the name by which its parent's records know it. */
export interface ChildLink {
  name: string
  collection: QueryCollection
}

export function findParent(
  collection: QueryCollection,
  collections: readonly QueryCollection[],
  path: string,
): QueryCollection {
  return (
    collections.find(({ name }) => name === collection.parent) ??
    rejectQuery(path, `${collection.name} has no parent collection`)
  )
}

/** A link has its collection's name, with `_` added while a field or a keyword has that name. */
export function listChildLinks(
  parent: QueryCollection,
  collections: readonly QueryCollection[],
): ChildLink[] {
  const children = collections.filter((other) => other.parent === parent.name)
  const names = uniqueNames(
    children.map(({ name }) => name),
    new Set(['parent', 'and', 'or', ...parent.fields.map(({ name }) => name)]),
  )
  return children.map((collection) => ({ name: names.get(collection.name) as string, collection }))
}

/** By the link's name or by its collection's. */
export function findChildLink(
  parent: QueryCollection,
  collections: readonly QueryCollection[],
  name: string,
): ChildLink | undefined {
  return listChildLinks(parent, collections).find(
    (link) => link.name === name || link.collection.name === name,
  )
}
