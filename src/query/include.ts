import { uniqBy } from 'es-toolkit'
import { type QueryCollection, requireMatching } from './fields.ts'
import { describeValue, readNames, rejectQuery } from './input.ts'
import { MAX_INCLUDES, MAX_WHERE_DEPTH } from './limits.ts'
import { findChildLink, findParent, listChildLinks } from './relations.ts'
import { findChildFilter } from './scope.ts'
import type { Selection } from './selection.ts'

/** Related records, which each record of an answer carries under `name`. */
export type Include = { name: string } & (
  | {
      kind: 'parent' /** The parent's collection, then those of further ancestors. */
      chain: QueryCollection[]
    }
  | { kind: 'children'; selection: Selection }
  | { kind: 'matches'; collection: QueryCollection }
)

function parseInclude(name: string, selection: Selection, collections: readonly QueryCollection[]): Include {
  const { collection, filter, sort } = selection
  if (name === '_matches') {
    requireMatching(collection, 'include')
    return { name, kind: 'matches', collection }
  }
  const steps = name.split('.')
  if (steps.length < MAX_WHERE_DEPTH && steps.every((step) => step === 'parent')) {
    const chain: QueryCollection[] = []
    while (chain.length < steps.length)
      chain.push(findParent(chain.at(-1) ?? collection, collections, 'include'))
    return { name: 'parent', kind: 'parent', chain }
  }
  const link = findChildLink(collection, collections, name)
  if (!link) {
    const choices = [
      ...(collection.parent ? ['parent'] : []),
      ...listChildLinks(collection, collections).map((child) => child.name),
      ...(collection.match ? ['_matches'] : []),
    ]
    rejectQuery(
      'include',
      `${collection.name} has no related records called ${describeValue(name)}. It has ${choices.join(', ') || 'none'}`,
    )
  }
  const child = link.collection
  return {
    name: link.name,
    kind: 'children',
    selection: {
      collection: child,
      filter: findChildFilter(filter, collection, child),
      // So the child that gave a record its place comes first.
      sort: sort.flatMap(({ children, ...own }) => (children?.collection === child.name ? [own] : [])),
    },
  }
}

export function parseIncludes(
  include: unknown,
  selection: Selection,
  collections: readonly QueryCollection[],
): Include[] {
  // `parent.parent` brings the parent too, so it goes before `parent`.
  const names = readNames(include, 'include', MAX_INCLUDES).sort((a, b) => b.length - a.length)
  return uniqBy(
    names.map((name) => parseInclude(name, selection, collections)),
    ({ name }) => name,
  )
}
