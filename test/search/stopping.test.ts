import t from 'tap'
import { Job } from '../../src/threads/job.ts'
import { eventually } from '../support/client.ts'
import { needsMeili } from '../support/meili.ts'
import { collectionOf, queriesOn } from '../support/records.ts'
import { serve } from '../support/site.ts'
import { startProxy } from '../support/tcp-proxy.ts'
import { indexedStore } from './engines.ts'

t.setTimeout(300_000)

t.test(
  'a request to Meilisearch is dropped when the last caller that waits for it leaves',
  needsMeili(),
  async (t) => {
    const { store, meili, put, caughtUp } = await indexedStore(
      t,
      'sqlite',
      collectionOf('hotels', { name: 'string' }),
    )
    await put('hotels', [{ _id: 'h1', name: 'Ritz' }])
    await caughtUp()
    const held = new Set<() => Promise<void>>()
    const { origin } = await serve(t, async (request, response) => {
      const body = Buffer.concat(await request.toArray()).toString() || undefined
      async function forward() {
        const headers = { authorization: request.headers.authorization, 'content-type': 'application/json' }
        const answer = await fetch(meili.endpoint.url + request.url, {
          method: request.method,
          headers,
          body,
        })
        response.writeHead(answer.status).end(await answer.text())
      }
      if (request.url !== '/multi-search') return forward()
      held.add(forward)
      response.on('close', () => held.delete(forward))
    })
    const queries = await queriesOn(t, store, { ...meili.endpoint, url: origin })
    await eventually(async () => (await queries.engine()) === 'meilisearch', 'Meilisearch to answer')
    const reader = () => new Job({ id: 'reader', isAdmin: false })

    // A search for many hits goes alone, and one for few in a batch.
    for (const limit of [1000, 10]) {
      const [alone, leaver, stayer] = [reader(), reader(), reader()]
      const search = (job) => queries.forJob(job).search('hotels', { q: 'ritz', limit })
      const abandoned = search(alone)
      await eventually(() => held.size === 1, 'the search to be sent')
      alone.stop(new Error('left'))
      await t.rejects(abandoned, /left/)
      // Sooner than the client's own timeout would end it.
      await eventually(() => held.size === 0, 'the request to be dropped', 9)

      const answers = Promise.allSettled([search(leaver), search(stayer)])
      await eventually(() => held.size === 1, 'the search to be sent again')
      leaver.stop()
      for (const forward of held) await forward()
      t.match(await answers, [{ status: 'rejected' }, { value: { total: 1, engine: 'meilisearch' } }])
      await eventually(() => held.size === 0, 'the response to end')
    }
  },
)

t.test('the store answers before the deadline when Meilisearch goes silent', needsMeili(), async (t) => {
  const { store, meili, put, caughtUp } = await indexedStore(
    t,
    'sqlite',
    collectionOf('hotels', { name: 'string' }),
  )
  await put('hotels', [{ _id: 'h1', name: 'Ritz' }])
  await caughtUp()
  const proxy = await startProxy(t, meili.endpoint.url)
  const queries = await queriesOn(t, store, { ...meili.endpoint, url: proxy.url })
  let limit = 1
  async function search() {
    // Sooner than the client's own timeout. Each limit is new to the cache.
    const job = new Job({ id: 'reader', isAdmin: false }, 9000)
    return queries
      .forJob(job)
      .search('hotels', { q: 'ritz', limit: limit++ })
      .finally(() => job.stop())
  }
  const isIndexUsed = async () => (await search()).engine === 'meilisearch'
  await eventually(isIndexUsed, 'Meilisearch to answer')
  proxy.silence()
  for (let round = 0; round < 3; round++) t.match(await search(), { total: 1, engine: 'store' })
  await proxy.mend()
  await eventually(isIndexUsed, 'Meilisearch to answer again')
})
