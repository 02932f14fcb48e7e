import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { spawnServer } from '../../test/support/command.ts'
import { innPage, innTemplate, mutableSite, range } from '../../test/support/mutable-site.ts'
import { seeded } from '../../test/support/random.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { printTable } from '../support/report.ts'

const KILLS = 50
const INNS = 1200

/** From one edition to the next, some inns go, some return, and some prices move. */
function edition(number: number) {
  const reply = (id: number) =>
    (id + number) % 23 === 0
      ? 404
      : innPage(id, {
          rooms: {
            Single: 50 + (id % 5 === number % 5 ? number : 0),
            [`Room ${(id + (number >> 1)) % 3}`]: id,
          },
        })
  return Object.fromEntries(range(1, INNS).map((id) => [`/inn/${id}`, reply(id)]))
}

const withoutTimes = ({ _meta, ...record }) => JSON.stringify(record)

async function stateOf(server) {
  const state: Record<string, unknown> = {}
  for (const collection of ['inns', 'inns_rooms']) {
    const stored = (await server.records(collection)).map(withoutTimes).sort()
    const indexed = []
    const sort = collection === 'inns' ? 'id' : 'price,type'
    for (let offset = 0; offset <= stored.length; offset += 1000) {
      const { records, engine, total } = await server.get(
        `/v1/collections/${collection}/search?limit=1000&offset=${offset}&sort=${sort}`,
      )
      assert.deepEqual({ engine, total }, { engine: 'meilisearch', total: stored.length })
      indexed.push(...records)
    }
    // Hits are filled from the store, so only their order and the filters show what the index holds.
    assert.deepEqual(
      indexed.map(withoutTimes),
      (await server.records(collection, `sort=${sort}`)).map(withoutTimes),
    )
    state[collection] = stored
  }
  const history = []
  for (
    let page = await server.get('/v1/changes?limit=1000');
    page.changes.length > 0;
    page = await server.get(`/v1/changes?limit=1000&cursor=${page.next}`)
  ) {
    history.push(
      ...page.changes.map(({ kind, crawl, _id, fields, previous }) =>
        JSON.stringify([kind, crawl, _id, fields, previous]),
      ),
    )
  }
  const crawls = (await server.get('/v1/crawls?limit=1000')).crawls.map(({ status, pages, records }) => ({
    status,
    pages,
    records,
  }))
  return { ...state, history: history.sort(), crawls }
}

/** Kills a server and its Meilisearch at random moments of many crawls, and compares with an undisturbed one. */
export async function kills(scope) {
  const random = seeded(1)
  const site = await mutableSite(scope, {})
  const settings = { DATA: scratchFolder(), MEILI_URL: '' }
  const calm = await spawnServer(scope, { ...settings, DATA: scratchFolder() })
  let victim = await spawnServer(scope, settings)
  for (const server of [calm, victim]) await server.register(innTemplate('inns', site.origin, INNS))

  let [killed, crawls] = [0, 0]
  while (killed < KILLS) {
    Object.assign(site.pages, edition(++crawls))
    const { startedAt, endedAt } = await calm.crawl('inns')
    const { id } = await victim.post('/v1/crawls', { template: 'inns' })
    while (killed < KILLS) {
      await sleep(random.int(0, Date.parse(endedAt) - Date.parse(startedAt)))
      if ((await victim.get(`/v1/crawls/${id}`)).endedAt) break
      await victim.stop('SIGKILL')
      killed++
      victim = await spawnServer(scope, settings)
    }
    await victim.ended(id)
  }
  const expected = await stateOf(calm)
  assert.deepEqual(await stateOf(victim), expected)
  printTable([
    { Kills: killed, Crawls: crawls, Changes: expected.history.length, 'Store, history and index': 'equal' },
  ])
}
