import { hash } from 'node:crypto'
import { memoize } from 'es-toolkit'
import { GleaneryError } from '../../errors.ts'
import { PARENT_FIELD } from '../../query/fields.ts'
import { allOf, type Filter, MATCH_ALL, MATCH_NONE } from '../../query/filter.ts'
import { isFiltered } from '../../query/scope.ts'
import { parseWhere } from '../../query/where.ts'
import type { Catalog } from '../../store/catalog.ts'
import type { Collection } from '../../store/shapes.ts'
import type { ScopedKey } from './shapes.ts'

export type ScopedCollection = Collection & { scope: Filter }

/** The collections as a scoped key sees them. Queries that are parsed against it can reach nothing else. */
export interface ScopedCatalog extends Catalog {
  all(): ScopedCollection[]
  get(name: string): ScopedCollection
  /** By name, the filter of each of the key's collections, also of one that no longer exists. */
  scopes(): Map<string, Filter>
  /** The same for all keys that see the same records. */
  digest(): string
}

/** Another template may fill a child collection with records of its own. */
const HAS_NO_PARENT: Filter = { kind: 'exists', field: PARENT_FIELD, value: false }

function outdated(what: string): GleaneryError {
  return new GleaneryError('forbidden', `This key's filter no longer fits ${what}. Ask for a new key`)
}

/** For one request, as a filter may name `today`. */
export function restrictCatalog(catalog: Catalog, key: ScopedKey): ScopedCatalog {
  const filters = new Map(Object.entries(key.where ?? {}))
  const isListed = (name: string | undefined): boolean => key.collections.includes(name as string)

  /** The filter is the admin's, so it may test any collection. It reads money as it is stored. */
  function parseOwnFilter(collection: Collection): Filter {
    try {
      return parseWhere(filters.get(collection.name), collection, catalog.all())
    } catch (error) {
      if (!(error instanceof GleaneryError)) throw error
      // The cause could name what the key may not see.
      throw outdated(`the fields of ${collection.name}`)
    }
  }

  /** A hidden record hides all that is under it, so no query can reach a hidden parent through a child. */
  function parseScope(collection: Collection, below: Collection[] = []): Filter {
    const own = parseOwnFilter(collection)
    const parent = catalog.all().find(({ name }) => name === collection.parent)
    // Two templates can make two collections each other's parents.
    if (!parent || below.includes(parent)) return own
    // The parents may be those of a filter, under a new name.
    const lost = [...filters.keys()].find((name) => !catalog.all().some((other) => other.name === name))
    if (lost && !isListed(parent.name)) throw outdated(`${lost}, which has been renamed or erased`)
    const filter = parseScope(parent, [...below, collection])
    if (!isFiltered(filter)) return own
    const inherited: Filter = {
      kind: 'or',
      parts: [HAS_NO_PARENT, { kind: 'parent', collection: parent.name, filter }],
    }
    return isFiltered(own) ? allOf([own, inherited]) : inherited
  }

  const restrict = memoize(
    (collection: Collection): ScopedCollection => ({
      ...collection,
      parent: isListed(collection.parent) ? collection.parent : undefined,
      scope: parseScope(collection),
    }),
  )
  const all = (): ScopedCollection[] =>
    catalog
      .all()
      .filter(({ name }) => isListed(name))
      .map(restrict)
  const scopes = (): Map<string, Filter> =>
    new Map([
      // Of a collection that is gone, it is not known whether it was under a filtered one.
      ...key.collections.map((name) => [name, filters.size > 0 ? MATCH_NONE : MATCH_ALL] as const),
      ...all().map(({ name, scope }) => [name, scope] as const),
    ])

  return {
    ...catalog,
    all,
    get(name) {
      if (!isListed(name)) throw new GleaneryError('not_found', `There is no collection "${name}"`)
      return restrict(catalog.get(name))
    },
    scopes,
    digest: () => hash('sha256', JSON.stringify([...scopes()]), 'base64url'),
  }
}
