import { hash, randomBytes, randomUUID } from 'node:crypto'
import { isEqual, uniq } from 'es-toolkit'
import { Temporal } from 'temporal-polyfill'
import { errorFromIssues, GleaneryError, type Issue } from '../../errors.ts'
import { describeValue } from '../../query/input.ts'
import { parseWhere } from '../../query/where.ts'
import type { Catalog } from '../../store/catalog.ts'
import { deleteKey, findKeyRow, insertKey, loadKeyRows } from '../../store/scoped-keys.ts'
import type { Store } from '../../store/store.ts'
import type { ScopedKeyRow } from '../../store/tables.ts'
import { didYouMean } from '../../template/checks/did-you-mean.ts'
import { isObject } from '../../template/path.ts'
import type { KeyService } from '../services.ts'
import type { KeyRequest, ScopedKey } from './shapes.ts'

/** Tells a scoped key from the others with no look at the store, and lets secret scanners find one. */
export const SCOPED_KEY_PREFIX = 'gk_'

// A key is 192 random bits, so a fast hash with no salt cannot be reversed.
const hashKey = (key: string): string => hash('sha256', key)

function presentKey({ id, definition, created_at }: ScopedKeyRow): ScopedKey {
  return { id, ...JSON.parse(definition), createdAt: new Date(created_at).toISOString() }
}

function refuse(path: string, message: string): never {
  throw errorFromIssues('bad_request', [{ path, message }])
}

function readExpiry(text: string): string {
  let time: number
  try {
    time = Temporal.Instant.from(text).epochMilliseconds
  } catch {
    refuse(
      'expiresAt',
      `must be a time with its zone, such as 2030-01-01T00:00:00Z, not ${describeValue(text)}`,
    )
  }
  return time > Date.now() ? new Date(time).toISOString() : refuse('expiresAt', 'is in the past')
}

/** JSON drops what is undefined, so a missing variable leaves an empty test, which would pass every record. */
function refuseEmptyTests(filter: unknown, path: string): void {
  if (Array.isArray(filter) ? filter.length === 0 && path.endsWith('.and') : isEqual(filter, {}))
    refuse(path, 'tests nothing, so it would hide nothing. Give a condition, or leave it out')
  if (Array.isArray(filter))
    for (const [index, item] of filter.entries()) refuseEmptyTests(item, `${path}[${index}]`)
  else if (isObject(filter))
    for (const [name, item] of Object.entries(filter)) {
      const isAnyChild = (name === 'some' || name === 'none') && isEqual(item, {})
      if (!isAnyChild) refuseEmptyTests(item, `${path}.${name}`)
    }
}

function checkLimits({ collections, actions, where = {} }: KeyRequest, catalog: Catalog): void {
  const known = catalog.all().map(({ name }) => name)
  for (const [index, name] of collections.entries()) {
    if (!known.includes(name))
      refuse(
        `collections[${index}]`,
        `there is no collection ${describeValue(name)}${didYouMean(name, known)}`,
      )
  }
  for (const [name, filter] of Object.entries(where)) {
    if (!collections.includes(name))
      refuse(`where.${name}`, `is not one of the key's collections. Write {"${collections[0]}": {...}}`)
    try {
      parseWhere(filter, catalog.get(name), catalog.all(), { isFeed: actions.includes('changes') })
    } catch (error) {
      if (!(error instanceof GleaneryError)) throw error
      const place = (issue: Issue): Issue => ({
        ...issue,
        path: issue.path.replace('where', `where.${name}`),
      })
      throw errorFromIssues('bad_request', error.issues.map(place))
    }
    // As it will be stored.
    refuseEmptyTests(JSON.parse(JSON.stringify(filter)), `where.${name}`)
  }
}

export function createKeyService(store: Store, catalog: Catalog): KeyService {
  /** Nothing is cached, so that a key ends on every server of a cluster in the instant that it is revoked. */
  async function findValid(digest: string): Promise<ScopedKey | undefined> {
    const row = await findKeyRow(store, digest)
    const key = row && presentKey(row)
    return key?.expiresAt && Date.parse(key.expiresAt) <= Date.now() ? undefined : key
  }

  return {
    list: async () => (await loadKeyRows(store)).map(presentKey),

    async create(request) {
      await catalog.refresh()
      checkLimits(request, catalog)
      const { name, collections, actions, where, expiresAt } = request
      const key = SCOPED_KEY_PREFIX + randomBytes(24).toString('base64url')
      const definition = JSON.stringify({
        name,
        collections: uniq(collections),
        actions: uniq(actions),
        where,
        expiresAt: expiresAt === undefined ? undefined : readExpiry(expiresAt),
      })
      const row = { hash: hashKey(key), id: randomUUID(), definition, created_at: Date.now() }
      await store.write((writer) => insertKey(writer, row))
      return { ...presentKey(row), key }
    },

    async revoke(idOrKey) {
      // Of a key that has leaked, only the key itself may be at hand.
      const id = (await findKeyRow(store, hashKey(idOrKey)))?.id ?? idOrKey
      if (!(await store.write((writer) => deleteKey(writer, id))))
        throw new GleaneryError('not_found', 'There is no key with that id')
    },

    async authenticate(text) {
      const digest = hashKey(text)
      const recheck = async (): Promise<void> => {
        if (!(await findValid(digest)))
          throw new GleaneryError('unauthorized', 'The key has been revoked, or has expired')
      }
      const key = await findValid(digest)
      return key && { ...key, recheck }
    },
  }
}
