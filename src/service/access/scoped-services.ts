// The one place where a scoped key's limits are applied. Its lists are exhaustive, so the compiler asks about each new
// service and query.
import { mapValues } from 'es-toolkit'
import { isFiltered } from '../../query/scope.ts'
import { createExport } from '../export.ts'
import type { Queries } from '../queries/queries.ts'
import type { Services } from '../services.ts'
import type { CountedCollection } from '../shapes.ts'
import {
  describeRefusal,
  isPermitted,
  type Permission,
  type PresentedKey,
  type Principal,
} from './permissions.ts'
import { restrictCatalog, type ScopedCollection } from './scoped-catalog.ts'
import { restrictCrawls } from './scoped-crawls.ts'

const QUERY_PERMISSIONS: Record<Exclude<keyof Queries, 'forJob'>, Permission> = {
  search: 'search',
  searchAll: 'search',
  records: 'records',
  record: 'records',
  matches: 'records',
  history: 'records',
  series: 'records',
  count: 'records',
  changes: 'changes',
  recordPages: 'export',
  // These follow the links of records that another query has given.
  recordsByIds: 'read',
  recordsByEntities: 'read',
  children: 'read',
  engine: 'none',
  forKey: 'admin',
}

/** A long response ends when its key does. */
async function* whileValid<Item>(key: PresentedKey, items: AsyncIterable<Item>): AsyncIterable<Item> {
  for await (const item of items) {
    await key.recheck()
    yield item
  }
}

/** The services as a scoped key has them, for one request. */
export function restrictServices(services: Services, key: PresentedKey): Services {
  const principal: Principal = { role: 'scoped', key }
  const catalog = restrictCatalog(services.catalog, key)
  const queries = services.queries.forKey(catalog)

  function guard<Method>(needs: Permission, method: Method): Method {
    if (isPermitted(principal, needs)) return method
    return (() => {
      throw describeRefusal(principal, needs)
    }) as Method
  }
  const guardAll = <Service extends object>(needs: Permission, service: Service): Service =>
    mapValues(service, (method) => guard(needs, method)) as Service
  const guardQueries = (open: Queries): Queries =>
    ({
      ...mapValues(QUERY_PERMISSIONS, (needs, name) => guard(needs, open[name])),
      forJob: (job) => guardQueries(open.forJob(job)),
    }) as Queries

  async function describeCollection({ scope, ...collection }: ScopedCollection): Promise<CountedCollection> {
    // `matching` counts hidden records too.
    if (isFiltered(scope)) return { ...collection, count: await queries.count(collection.name) }
    const { count, matching } = await services.collections.get(collection.name)
    return { ...collection, count, matching }
  }

  const crawls = restrictCrawls(services, key)
  return {
    catalog,
    queries: guardQueries(queries),
    collections: {
      ...guardAll('admin', services.collections),
      list: async () => Promise.all(catalog.all().map(describeCollection)),
      get: async (name) => describeCollection(catalog.get(name)),
    },
    export: guard('export', async (...request) => {
      const file = await createExport(catalog, queries)(...request)
      return { ...file, content: whileValid(key, file.content) }
    }),
    crawls: {
      ...guardAll('admin', services.crawls),
      ...guardAll('crawl', {
        ...crawls,
        watch: (id: string, signal?: AbortSignal) => whileValid(key, crawls.watch(id, signal)),
      }),
    },
    templates: guardAll('admin', services.templates),
    authoring: guardAll('admin', services.authoring),
    keptPages: guardAll('admin', services.keptPages),
    webhooks: guardAll('admin', services.webhooks),
    keys: guardAll('admin', services.keys),
    checkReadiness: services.checkReadiness,
    metrics: services.metrics,
  }
}
