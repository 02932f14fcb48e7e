// The faults that a cluster must crawl through. The tests run them on a small site, and bench:faults on a large one.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { eventually } from './client.ts'
import { spawnServer } from './command.ts'
import { runMeili } from './meili.ts'
import { counts, innPage, innTemplate, mutableSite, range } from './mutable-site.ts'
import { startPostgres } from './postgres.ts'
import { scratchFolder } from './store.ts'
import { startProxy } from './tcp-proxy.ts'

const LEADS = 'this process leads the cluster'
let crawls = 0

/** Two servers that also work, each behind a proxy of its own. */
export async function startCluster(t) {
  const [postgres, meili] = [await startPostgres(), await runMeili(t)]
  const url = await postgres.createDatabase()
  async function startMember() {
    const proxy = await startProxy(t, url)
    const { url: MEILI_URL, key: MEILI_KEY } = meili.endpoint
    const server = await spawnServer(t, {
      DATABASE_URL: proxy.url,
      MEILI_URL,
      MEILI_KEY,
      DATA: scratchFolder(),
    })
    const terms = () => server.output.stderr.split('\n').filter((line) => line.includes(LEADS))
    return { ...server, proxy, electedAt: () => Date.parse(JSON.parse(terms().at(-1) ?? '{}').time) || 0 }
  }
  const members = await Promise.all([startMember(), startMember()])
  return { postgres, meili, members }
}

type Cluster = Awaited<ReturnType<typeof startCluster>>

async function assertUnavailable(member, index = 0) {
  const paths = ['/v1/crawls', '/v1/changes', `/v1/collections/inns${crawls}/search?q=inn`]
  const { status, body } = await member.call('GET', paths[index % paths.length])
  assert.deepEqual([status, body.code], [503, 'unavailable'])
}

async function refuseConnections({ members }: Cluster) {
  const logged = members.map(({ output }) => output.stderr.length)
  for (const { proxy } of members) proxy.refuse()
  await Promise.all([sleep(2000), ...members.map(assertUnavailable)])
  await eventually(
    () => members.every(({ output }, index) => output.stderr.includes('ECONNREFUSED', logged[index])),
    'the refusals to be logged',
  )
  for (const { proxy } of members) await proxy.mend()
}

/** Each strikes once the crawl has read the share `after` of its pages. */
export const faults: Record<string, { after: number; strike(cluster: Cluster): Promise<unknown> }> = {
  'refused connections at its start': { after: 0, strike: refuseConnections },
  'refused connections midway': { after: 0.2, strike: refuseConnections },
  'a database restart': {
    after: 0.2,
    async strike({ postgres, members }) {
      postgres.stop()
      await Promise.all(members.map(assertUnavailable))
      postgres.start()
    },
  },
  'a leader whose connection goes silent': {
    after: 0.2,
    async strike({ members }) {
      const [leader, other] = members.toSorted((a, b) => b.electedAt() - a.electedAt())
      const began = Date.now()
      leader.proxy.silence()
      await Promise.all([
        eventually(() => other.electedAt() > began, 'another leader', 60),
        // More than the pool has connections.
        ...range(1, 30).map((index) => assertUnavailable(leader, index)),
      ])
      assert.ok(Date.now() - began < 60_000, 'reads hang')
      // All that the old leader sent meanwhile now arrives.
      await leader.proxy.mend()
    },
  },
  'a killed Meilisearch': { after: 0.2, strike: async ({ meili }) => process.kill(meili.pid(), 'SIGKILL') },
}

async function assertExact(member, name: string, inns: number) {
  const ids = range(1, inns)
  assert.deepEqual(
    (await member.records(name, 'sort=id')).map(({ id, name, street, stars }) => [id, name, street, stars]),
    ids.map((id) => [id, `Inn ${id}`, `${id} Mill Lane`, 1 + (id % 5)]),
  )
  assert.deepEqual(
    (await member.records(`${name}_rooms`)).map(({ type, price }) => `${type} ${price}`).sort(),
    ids.flatMap((id) => [`Single ${50 + id}`, `Twin ${80 + id}`]).sort(),
  )
  const changes = []
  const feed = `/v1/changes?collection=${name}&limit=1000`
  for (
    let page = await member.get(feed);
    page.changes.length > 0;
    page = await member.get(`${feed}&cursor=${page.next}`)
  )
    changes.push(...page.changes.map(({ kind }) => kind))
  assert.deepEqual(changes, Array(inns).fill('added'))
  const { total } = await eventually(async () => {
    const found = await member.get(`/v1/collections/${name}_rooms/search`)
    return found.engine === 'meilisearch' && found
  }, 'the index')
  assert.equal(total, 2 * inns)
}

/** Crawls a new site through a fault, and throws unless the store, the change feed and the index are exact. */
export async function crawlThrough(t, cluster: Cluster, fault: string, inns: number) {
  const { after, strike } = faults[fault]
  const [first, second] = cluster.members
  const name = `inns${++crawls}`
  // The last page waits for the fault, so that the crawl cannot end before it.
  let letEnd: () => void
  const struck = new Promise<void>((resolve) => {
    letEnd = resolve
  })
  const respond = (id: number) => async (_request, response) => {
    await (id === inns ? struck : sleep(10))
    response.end(innPage(id))
  }
  const site = await mutableSite(
    t,
    Object.fromEntries(range(1, inns).map((id) => [`/inn/${id}`, respond(id)])),
  )
  await first.register({
    ...innTemplate(name, site.origin, inns),
    fetch: { concurrency: 8, timeoutMs: 120_000 },
  })
  const { id } = await first.post('/v1/crawls', { template: name })
  if (after > 0)
    await eventually(async () => (await first.get(`/v1/crawls/${id}`)).pages.fetched >= after * inns)
  const began = Date.now()
  await strike(cluster).finally(() => letEnd())
  const faultSeconds = (Date.now() - began) / 1000

  const crawl = await eventually(async () => {
    const answers = await Promise.all([first, second].map(({ call }) => call('GET', `/v1/crawls/${id}`)))
    return answers.every(({ body }) => body.endedAt) && answers[0].body
  }, 'the end of the crawl')
  assert.equal(crawl.status, 'done', crawl.stoppedBecause)
  assert.equal(crawl.pages.fetched, inns)
  for (const [kind, count] of Object.entries(counts({ added: 3 * inns })))
    assert.equal(crawl.records[kind], count)
  await assertExact(second, name, inns)
  return {
    faultSeconds,
    repeatedPages: site.requests.filter((path) => path.startsWith('/inn/')).length - inns,
  }
}
