import { startIndexer } from '../../src/search/indexer.ts'
import { needsMeili, recordingLog, runMeili } from '../support/meili.ts'
import { needsPostgres } from '../support/postgres.ts'
import { queriesOn, stockedStore } from '../support/records.ts'
import { serve } from '../support/site.ts'

export function indexing(t, store, endpoint) {
  const log = recordingLog()
  const indexer = startIndexer({ store, endpoint, log })
  t.teardown(() => indexer.stop())
  return { ...indexer, log }
}

/** A real Meilisearch behind a proxy that may alter the text of requests and the JSON of answers. */
export async function proxyTo(t, endpoint, alter) {
  const { origin } = await serve(t, async (request, response) => {
    const { method, url: path } = request
    const headers = { authorization: request.headers.authorization, 'content-type': 'application/json' }
    try {
      const sent = Buffer.concat(await request.toArray()).toString()
      const body = (alter.request?.(sent, path) ?? sent) || undefined
      const answer = await fetch(endpoint.url + path, { method, headers, body })
      const json = await answer.json()
      response.writeHead(answer.status).end(JSON.stringify(alter.answer?.(path, json) ?? json))
    } catch (error) {
      response.destroy(error)
    }
  })
  return { ...endpoint, url: origin }
}

/** A store with these collections, an indexer, and queries that Meilisearch answers. */
export async function indexedStore(t, engine, ...collections) {
  const meili = await runMeili(t)
  const stocked = await stockedStore(t, engine, ...collections)
  const indexer = indexing(t, stocked.store, meili.endpoint)
  const queries = await queriesOn(t, stocked.store, meili.endpoint)
  return { ...stocked, meili, indexer, queries, caughtUp: indexer.caughtUp }
}

/** Runs a suite with each of the three things that can answer a search. */
export function onEveryEngine(t, collections, suite) {
  const onStore = (database) => async (t) =>
    suite(t, {
      ...(await stockedStore(t, database, ...collections)),
      caughtUp: async () => {},
      engine: 'store',
    })
  t.test('on SQLite', onStore('sqlite'))
  t.test('on PostgreSQL', needsPostgres(), onStore('postgres'))
  t.test('on Meilisearch', needsMeili(), async (t) =>
    suite(t, { ...(await indexedStore(t, 'sqlite', ...collections)), engine: 'meilisearch' }),
  )
}
