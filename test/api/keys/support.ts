import { openStore } from '../../../src/store/store.ts'
import { startApp } from '../../support/app.ts'
import { stocker } from '../../support/records.ts'

export const ACTIONS = ['search', 'records', 'changes', 'export', 'crawl']

/** A server whose records a test writes straight into its store. */
export async function startStockedApp(t, options = {}) {
  const app = await startApp(t, options)
  const store = await openStore(app.settings, 1)
  t.teardown(() => store.close())
  const stock = stocker(store)
  return {
    ...app,
    put: stock.put,
    remove: stock.remove,
    store,
    async define(...collections) {
      await stock.define(...collections)
      await app.server.services.catalog.refresh()
    },
  }
}

/** Makes a key, by default for every action, and a client that uses it. */
export async function createKey(app, limits) {
  const { id, key } = await app.post('/v1/keys', { name: 'a test', actions: ACTIONS, ...limits })
  const call = (method: string, path: string, body?) => app.call(method, path, body, { key })
  return { id, key, call, get: async (path: string) => (await call('GET', path)).body }
}
