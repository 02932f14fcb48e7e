import t from 'tap'
import { EMPTY_LEASE_TABLE, LEASE_MS, renewLease } from '../../src/fetch/throttle/lease-table.ts'
import { seeded } from '../support/random.ts'
import { fetcherFor, sessionAt, sharedInMemory, siteOf, textOf, times, watchedRoute } from './support.ts'

const workersOf = (t, count, origin, options, shared = sharedInMemory()) =>
  Array.from({ length: count }, () =>
    sessionAt(t, origin, { robots: false, ...options }, fetcherFor(t, { shared })),
  )
const demand = (wanted, concurrency, active = 0) => ({
  active,
  wanted,
  next: { concurrency, delayMs: 0 },
  pausedUntil: 0,
})

t.test("concurrency is the host's limit across all workers, at less than a round trip a page", async (t) => {
  const { seen, route } = watchedRoute(() => 20)
  const shared = sharedInMemory()
  const workers = workersOf(t, 3, (await siteOf(t, { '*': route })).origin, { concurrency: 6 }, shared)
  const results = await times(240, (index) => workers[index % 3].get('/'))
  t.same(new Set(results.map(textOf)), new Set(['ok']))
  t.equal(seen.most, 6)
  t.ok(shared.updates < 120, `${shared.updates} updates`)
})

t.test('the delay holds across workers', async (t) => {
  const { seen, route } = watchedRoute(() => 0)
  const workers = workersOf(t, 3, (await siteOf(t, { '*': route })).origin, { delayMs: 100 })
  const start = performance.now()
  await times(9, (index) => workers[index % 3].get('/'))
  t.ok(seen.starts.every((at, index) => at - start >= 99 * index))
})

t.test("one worker's Retry-After holds for the others", async (t) => {
  const starts: number[] = []
  const site = await siteOf(t, {
    '*': (response) =>
      response.writeHead(starts.push(performance.now()) === 1 ? 429 : 200, { 'retry-after': 1 }).end(),
  })
  const [first, second] = workersOf(t, 2, site.origin, { retries: 0 })
  await first.get('/')
  t.equal((await second.get('/')).outcome, 'page')
  t.ok(starts[1] - starts[0] >= 995)
})

t.test('requests wait while the shared state is out of reach, and then go on', async (t) => {
  const site = await siteOf(t, { '*': 'ok' })
  const working = sharedInMemory()
  let faults = 2
  const shared = {
    update: (key, change) => (faults-- > 0 ? Promise.reject(new Error('down')) : working.update(key, change)),
  }
  const warnings: string[] = []
  const log = { warn: ({ err }) => warnings.push(err.message) }
  t.equal(textOf(await sessionAt(t, site.origin, {}, fetcherFor(t, { shared, log })).get('/')), 'ok')
  t.same(warnings, ['down'], 'an outage is logged once')
  t.ok(faults < 0)
})

t.test("a dead worker's slots return, and one slot passes from worker to worker", async (t) => {
  const grantOf = (ledger, id) => ledger.claims.find((claim) => claim.id === id).granted
  const full = renewLease(EMPTY_LEASE_TABLE, 'dead', demand(9, 4), 0)
  t.equal(grantOf(renewLease(full, 'new', demand(9, 4), 1), 'new'), 0)
  t.equal(grantOf(renewLease(full, 'new', demand(9, 4), LEASE_MS), 'new'), 4)

  let ledger = EMPTY_LEASE_TABLE
  const served = new Set()
  for (let now = 0; now < 7000; now += 200) {
    for (const id of ['a', 'b', 'c']) {
      ledger = renewLease(ledger, id, demand(5, 1), now)
      if (grantOf(ledger, id) > 0) served.add(id)
    }
  }
  t.equal(served.size, 3)
})

t.test('the slots held never pass the limit', async (t) => {
  const { int, pick } = seeded(7)
  let ledger = EMPTY_LEASE_TABLE
  let most = 0
  for (let now = 0; now < 100_000; now += 50) {
    const id = pick(['a', 'b', 'c', 'd'])
    const active = int(0, ledger.claims.find((claim) => claim.id === id && claim.expires > now)?.held ?? 0)
    ledger = renewLease(ledger, id, demand(active + int(0, 9), 10, active), now)
    most = Math.max(
      most,
      ledger.claims.reduce((sum, { held }) => sum + held, 0),
    )
  }
  t.equal(most, 10)
})
