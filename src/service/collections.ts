import type { Models } from '../crawl/plan.ts'
import { errorFromIssues, GleaneryError } from '../errors.ts'
import type { Queries } from '../search/queries.ts'
import { type Catalog, loadCollections } from '../store/catalog.ts'
import { retypeFields } from '../store/retype.ts'
import type { Collection } from '../store/shapes.ts'
import type { Store } from '../store/store.ts'
import { nearestHint } from '../template/checks/nearest.ts'
import { templateFrom } from './check-template.ts'
import type { CollectionService } from './services.ts'
import type { CountedCollection } from './shapes.ts'

export function createCollectionService(
  store: Store,
  catalog: Catalog,
  queries: Queries,
  models: Models,
): CollectionService {
  const counted = async (collection: Collection): Promise<CountedCollection> => ({
    ...collection,
    count: await queries.count(collection.name),
  })

  return {
    list: () => Promise.all(catalog.all().map(counted)),
    get: async (name) => counted(catalog.get(name)),

    async retype(name, { fields }) {
      await store.write(async (writer) => {
        const collection = (await loadCollections(writer)).find((candidate) => candidate.name === name)
        if (!collection) throw new GleaneryError('not_found', `There is no collection "${name}"`)
        const known = collection.fields.map((field) => field.name)
        const issues = Object.keys(fields)
          .filter((field) => !known.includes(field))
          .map((field) => ({
            path: `fields.${field}`,
            message: `is not a field of ${name}${nearestHint(field, known)}`,
          }))
        if (issues.length > 0) throw errorFromIssues('bad_request', issues)
        await retypeFields(writer, collection, fields, (value) => templateFrom({ value }, models))
      })
      await catalog.refresh()
      return counted(catalog.get(name))
    },
  }
}
