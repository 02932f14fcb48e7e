import type { DiscoveryModels } from '../crawl/plan.ts'
import { errorFromIssues, GleaneryError, type Issue } from '../errors.ts'
import { requireMatching } from '../query/fields.ts'
import { type Catalog, loadCollections } from '../store/catalog.ts'
import { changeSettings } from '../store/collection-settings.ts'
import type { NewType } from '../store/convert.ts'
import { deleteCollection } from '../store/delete-collection.ts'
import { changeFields, type FieldEdits } from '../store/edits/change-fields.ts'
import { saveDecision } from '../store/matching/decisions.ts'
import { countPending, loadMatchState } from '../store/matching/state.ts'
import type { Collection } from '../store/shapes.ts'
import type { DbContext, Store } from '../store/store.ts'
import { watch } from '../store/watch.ts'
import { didYouMean } from '../template/checks/did-you-mean.ts'
import { checkName } from '../template/checks/names.ts'
import { checkRewritten } from './load-template.ts'
import type { Queries } from './queries/queries.ts'
import type { CollectionService } from './services.ts'
import type { CollectionUpdate, CountedCollection } from './shapes.ts'

/** After this a decision is still stored, and counts as pending. */
const DECISION_WAIT_MS = 10_000

async function loadCollection(reader: DbContext, name: string): Promise<Collection> {
  const collection = (await loadCollections(reader)).find((candidate) => candidate.name === name)
  if (!collection) throw new GleaneryError('not_found', `There is no collection "${name}"`)
  return collection
}

function readFieldChanges(
  collection: Collection,
  { fields = {}, force = false }: CollectionUpdate,
): FieldEdits {
  const known = collection.fields.map((field) => field.name)
  const types = new Map<string, NewType>()
  const names = new Map<string, string | null>()
  const issues: Issue[] = []
  for (const [name, change] of Object.entries(fields)) {
    const refuse = (place: string, message: string): number =>
      issues.push({ path: `fields.${name}${place}`, message })
    const { type, format, rename } = change ?? {}
    if (!known.includes(name)) refuse('', `is not a field of ${collection.name}${didYouMean(name, known)}`)
    if (change === null) names.set(name, null)
    else if (type) types.set(name, { type, format })
    else if (format !== undefined) refuse('.format', 'needs `type`')
    else if (rename === undefined) refuse('', 'needs `type` or `rename`, or null to drop the field')
    if (rename === undefined || rename === name) continue
    const isTaken =
      (known.includes(rename) && fields[rename] !== null) || [...names.values()].includes(rename)
    const fault = isTaken ? `"${rename}" is the name of another field` : checkName(rename, 'field')
    if (fault) refuse('.rename', fault)
    names.set(name, rename)
  }
  if (known.every((name) => names.get(name) === null))
    issues.push({ path: 'fields', message: 'cannot all be dropped' })
  if (issues.length > 0) throw errorFromIssues('bad_request', issues)
  return { types, names, force }
}

export function createCollectionService(
  store: Store,
  catalog: Catalog,
  queries: Queries,
  models: DiscoveryModels,
): CollectionService {
  async function withCount(collection: Collection): Promise<CountedCollection> {
    const count = await queries.count(collection.name)
    if (!collection.match) return { ...collection, count }
    return { ...collection, count, matching: { pending: await countPending(store, collection, count) } }
  }

  return {
    list: () => Promise.all(catalog.all().map(withCount)),
    get: async (name) => withCount(catalog.get(name)),

    async update(name, update) {
      await store.write(async (writer) => {
        if (update.fields) {
          const collection = await loadCollection(writer, name)
          await changeFields(writer, collection, readFieldChanges(collection, update), (template) =>
            checkRewritten(template, models),
          )
        }
        // Settings go by the fields' new names.
        await changeSettings(writer, await loadCollection(writer, name), update)
      })
      await catalog.refresh()
      return withCount(catalog.get(name))
    },

    async remove(name) {
      await store.write(async (writer) => deleteCollection(writer, (await loadCollection(writer, name)).name))
      await catalog.refresh()
    },

    async decideMatch(name, decision) {
      const seq = await store.write(async (writer) => {
        const collection = await loadCollection(writer, name)
        requireMatching(collection, '')
        return saveDecision(writer, collection, decision)
      })
      for await (const _ of watch(store, ['matches'], AbortSignal.timeout(DECISION_WAIT_MS)))
        if (((await loadMatchState(store, name))?.seq ?? 0) >= seq) break
      return decision
    },
  }
}
