import { hash } from 'node:crypto'
import { memoize } from 'es-toolkit'
import { GleaneryError } from '../../errors.ts'
import { type Filter, MATCH_ALL, MATCH_NONE } from '../../query/filter.ts'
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

/** For one request, as a filter may name `today`. */
export function restrictCatalog(catalog: Catalog, key: ScopedKey): ScopedCatalog {
  const filters = new Map(Object.entries(key.where ?? {}))
  const isListed = (name: string | undefined): boolean => key.collections.includes(name as string)

  /** The filter is the admin's, so it may test any collection. It reads money as it is stored. */
  function parseScope(collection: Collection): Filter {
    try {
      return parseWhere(filters.get(collection.name), collection, catalog.all())
    } catch (error) {
      if (!(error instanceof GleaneryError)) throw error
      // The cause could name what the key may not see.
      throw new GleaneryError(
        'forbidden',
        `This key's filter no longer fits the fields of ${collection.name}. Ask for a new key`,
      )
    }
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
      ...key.collections.map((name) => [name, filters.has(name) ? MATCH_NONE : MATCH_ALL] as const),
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
