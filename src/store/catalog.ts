import type { Logger } from 'pino'
import { GleaneryError } from '../errors.ts'
import { createLog, reportFailures } from '../log.ts'
import type { Collection } from './shapes.ts'
import type { DbContext, Store, WriteContext } from './store.ts'
import { loadCurrentTemplates } from './templates.ts'

// Signals can be lost while PostgreSQL restarts, and on SQLite none come from other processes.
const POLL_MS = 500

/** The collections, held in memory and kept current. A definition is replaced, never altered. */
export interface Catalog {
  all(): Collection[]
  /** Throws `not_found`. */
  get(name: string): Collection
  /** Resolves once every change committed so far is in view. */
  refresh(): Promise<void>
  onChange(listener: () => void): void
  close(): Promise<void>
}

export async function loadCollections({ db }: DbContext): Promise<Collection[]> {
  const rows = await db.selectFrom('collections').select('definition').orderBy('name').execute()
  return rows.map((row) => JSON.parse(row.definition))
}

/** The collections with their `timezones`, which are not stored twice but taken from the templates. */
async function loadWithTimezones(store: Store): Promise<Collection[]> {
  const [collections, templates] = await Promise.all([loadCollections(store), loadCurrentTemplates(store)])
  const zones = new Map(templates.map(({ template }) => [template.name, template.timezone]))
  return collections.map((collection) => {
    if (!collection.templates.some((name) => zones.get(name))) return collection
    const timezones = Object.fromEntries(collection.templates.map((name) => [name, zones.get(name) ?? 'UTC']))
    return { ...collection, timezones }
  })
}

export async function notifyCatalogChanged(writer: WriteContext): Promise<void> {
  await writer.reserve('catalog')
  writer.signal('catalog')
}

export async function openCatalog(store: Store, log: Logger = createLog('error')): Promise<Catalog> {
  const listeners: (() => void)[] = []
  let collections = new Map<string, Collection>()
  let revision = -1
  let loading: Promise<void> = Promise.resolve()

  async function load(): Promise<void> {
    const current = await store.counter('catalog')
    if (current === revision) return
    collections = new Map((await loadWithTimezones(store)).map((collection) => [collection.name, collection]))
    revision = current
    for (const listener of listeners) listener()
  }
  const refresh = (): Promise<void> => {
    loading = loading.then(load, load)
    return loading
  }
  const failures = reportFailures(log, 'the collections cannot be read')
  const refreshInBackground = (): void => void refresh().then(failures.clear, failures.report)

  await refresh()
  const stopListening = store.on('catalog', refreshInBackground)
  const poll = setInterval(refreshInBackground, POLL_MS).unref()
  return {
    all: () => [...collections.values()],
    get(name) {
      const collection = collections.get(name)
      if (!collection) throw new GleaneryError('not_found', `There is no collection "${name}"`)
      return collection
    },
    refresh,
    onChange: (listener) => void listeners.push(listener),
    async close() {
      clearInterval(poll)
      stopListening()
      // Whoever requested that load has its error.
      await Promise.allSettled([loading])
    },
  }
}
