import { groupBy, range } from 'es-toolkit'
import t from 'tap'
import { eventually } from '../support/client.ts'
import { spawnServer } from '../support/command.ts'
import { describeHotel } from '../support/hotels-on-sites.ts'
import { needsPostgres, startPostgres } from '../support/postgres.ts'
import { serve } from '../support/site.ts'
import { scratchFolder } from '../support/store.ts'

const path = '/v1/collections/hotels'

/** Two sites with the same hotels, crawled and not yet matched. Returns what they list, to be changed. */
async function crawlSites(t, server, count: number) {
  const listed = [range(count), range(count)]
  const { origin } = await serve(t, ({ url }, response) => {
    const site = Number(url.slice(1))
    if (!listed[site]) return response.writeHead(404).end()
    const hotels = listed[site].map((id) => ({ id, ...describeHotel(id, site, 50) }))
    response.setHeader('content-type', 'application/json').end(JSON.stringify(hotels))
  })
  const fields = Object.fromEntries(['id', 'name', 'address', 'phone'].map((name) => [name, { json: name }]))
  for (const site of [0, 1]) {
    await server.register({
      name: `site${site}`,
      discover: { type: 'sequence', url: `${origin}/{site}`, params: { site: { from: site, to: site } } },
      extract: [{ collection: 'hotels', json: '$[*]', key: ['id'], fields }],
    })
    await server.crawl(`site${site}`)
  }
  return listed
}

async function readMoves(server, cursor: string) {
  const changes = []
  for (let page = { more: true, next: cursor, changes: [] }; page.more; changes.push(...page.changes))
    page = await server.get(`/v1/changes?limit=1000&cursor=${page.next}`)
  return changes.filter(({ reason }) => reason === 'entity')
}

async function assertMatched(t, server, count: number) {
  await eventually(async () => (await server.get(path)).matching.pending === 0, 'matching')
  const hotels = await server.records('hotels')
  const entities = Object.values(groupBy(hotels, ({ _entity }) => _entity))
  t.same(
    entities.map((members) => members.map(({ id }) => Number(id))).sort(([a], [b]) => a - b),
    range(count).map((id) => [id, id]),
  )
  return Object.fromEntries(hotels.map(({ _id, _entity }) => [_id, _entity]))
}

const byId = (moves) => Object.fromEntries(moves.map(({ _id, _entity }) => [_id, _entity]))

t.test('a server that is killed while it matches finishes after its restart', async (t) => {
  // Enough for several transactions, so that the second kill comes between them as a rule.
  const count = 4000
  const DATA = scratchFolder()
  const first = await spawnServer(t, { DATA })
  await crawlSites(t, first, count)
  const { next: cursor } = await first.get('/v1/changes?cursor=now')
  await first.call('PATCH', path, { match: true })
  await first.stop('SIGKILL')

  const second = await spawnServer(t, { DATA })
  const told = await eventually(async () => {
    const { changes } = await second.get(`/v1/changes?limit=50&cursor=${cursor}`)
    return changes.length > 0 && changes
  })
  await second.stop('SIGKILL')

  const third = await spawnServer(t, { DATA })
  const entities = await assertMatched(t, third, count)
  t.match(entities, byId(told), 'the ids that were given out stay')
  t.same(byId(await readMoves(third, cursor)), entities, 'the feed has every entity')
})

t.test('in a cluster, one process matches, and another takes over from it', needsPostgres(), async (t) => {
  const settings = { DATABASE_URL: await (await startPostgres()).createDatabase(), DATA: scratchFolder() }
  const leader = await spawnServer(t, settings)
  const listed = await crawlSites(t, leader, 300)
  const [second, third] = await Promise.all([spawnServer(t, settings), spawnServer(t, settings)])
  const { next: cursor } = await second.get('/v1/changes?cursor=now')
  await second.call('PATCH', path, { match: true })
  const before = await assertMatched(t, third, 300)
  t.equal((await readMoves(third, cursor)).length, 600, 'each record gets its entity once')

  await leader.stop('SIGKILL')
  for (const site of [0, 1]) {
    listed[site].push(300)
    t.match(await second.crawl(`site${site}`), { status: 'done', records: { added: 1 } })
  }
  t.match(await assertMatched(t, third, 301), before)
  t.equal((await readMoves(third, cursor)).length, 601, 'only the new partner has moved')
})
