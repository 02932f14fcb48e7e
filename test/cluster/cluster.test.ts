import { text } from 'node:stream/consumers'
import t from 'tap'
import { eventually } from '../support/client.ts'
import { runCommand, spawnCommand, spawnServer } from '../support/command.ts'
import { needsMeili, runMeili } from '../support/meili.ts'
import { counts, innPage, innPages, innTemplate, mutableSite, range } from '../support/mutable-site.ts'
import { needsPostgres, startPostgres } from '../support/postgres.ts'
import { serve } from '../support/site.ts'
import { scratchFolder } from '../support/store.ts'

const INNS = 400

/** Counts the requests that are open at once. */
async function slowSite(t) {
  const load = { now: 0, most: 0 }
  const reply = (id: number) => (_request, response) => {
    load.most = Math.max(load.most, ++load.now)
    setTimeout(() => {
      load.now--
      response.end(innPage(id))
    }, 50)
  }
  return {
    ...(await mutableSite(t, Object.fromEntries(range(1, INNS).map((id) => [`/inn/${id}`, reply(id)])))),
    load,
  }
}

t.test('a cluster', { skip: needsPostgres().skip || needsMeili().skip }, async (t) => {
  const [postgres, meili] = [await startPostgres(), await runMeili(t)]
  const settings = {
    DATABASE_URL: await postgres.createDatabase(),
    MEILI_URL: meili.endpoint.url,
    MEILI_KEY: meili.endpoint.key,
    DATA: scratchFolder(),
  }
  async function startWorker() {
    const worker = spawnCommand(['worker'], { ...settings, WORKER_CONNECTIONS: '4' })
    t.teardown(() => worker.stop('SIGKILL'))
    await worker.printed(/ready/)
    return worker
  }
  // All start at once on an empty database, so all try to migrate it.
  const [one, two, ...workers] = await Promise.all([
    spawnServer(t, settings, ['serve', '--no-worker']),
    spawnServer(t, settings, ['serve', '--no-worker']),
    startWorker(),
    startWorker(),
  ])

  async function interrupted(t, name: string, interrupt: () => Promise<unknown>) {
    const site = await slowSite(t)
    await one.register({ ...innTemplate(name, site.origin, INNS), fetch: { concurrency: 6 } })
    const { id } = await one.post('/v1/crawls', { template: name })
    await eventually(async () => (await two.get(`/v1/crawls/${id}`)).pages.fetched > 40)
    await interrupt()
    t.match(await two.ended(id), {
      status: 'done',
      pages: { fetched: INNS },
      records: counts({ added: 3 * INNS }),
    })
    t.same(
      (await two.records(name, 'sort=id')).map((inn) => inn.id),
      range(1, INNS),
    )
    t.equal((await one.get(`/v1/changes?collection=${name}&limit=1000`)).changes.length, INNS)
    await eventually(
      async () => (await two.get(`/v1/collections/${name}_rooms/search`)).engine === 'meilisearch',
    )
    t.equal((await two.get(`/v1/collections/${name}_rooms/search`)).total, 2 * INNS)
    return site
  }

  t.test("a crawl spreads over the workers, within the host's limit", async (t) => {
    const { load, requests } = await interrupted(t, 'spread', async () => {})
    t.ok(load.most > 4, 'more at once than one worker may')
    t.ok(load.most <= 6)
    t.equal(requests.filter((path) => path.startsWith('/inn')).length, INNS)
  })

  t.test('the workers share one login, and renew it once', async (t) => {
    let [logins, served, session] = [0, 0, '']
    const site = await serve(t, ({ url, method, headers }, response) => {
      if (url === '/login') {
        if (method === 'POST') session = `session=${++logins}`
        response.writeHead(200, method === 'POST' ? { 'set-cookie': session } : {}).end('<p>Welcome')
      } else if (!url.startsWith('/inn/')) response.writeHead(404).end()
      else if (headers.cookie !== session) response.writeHead(401).end()
      else {
        if (++served === INNS / 2) session = 'expired'
        setTimeout(() => response.end(innPage(Number(url.slice('/inn/'.length)))), 20)
      }
    })
    const login = { url: `${site.origin}/login`, fields: { user: 'guest' } }
    await one.register({ ...innTemplate('club', site.origin, INNS), fetch: { concurrency: 6, login } })
    t.match(await one.crawl('club'), { status: 'done', pages: { fetched: INNS } })
    t.equal(logins, 2)
  })

  t.test('one server sees the templates and writes of another, and gives no stale search', async (t) => {
    const site = await mutableSite(t, innPages(3))
    await one.register({ ...innTemplate('shared', site.origin, 3), fetch: { maxPages: 2 } })
    await eventually(
      async () =>
        !(await two.post('/graphql', { query: '{ shared { total } }' }).catch(() => ({ errors: 1 }))).errors,
    )
    t.match(await one.crawl('shared'), { pages: { fetched: 2 } })
    t.equal((await two.get('/v1/collections/shared/search?q=lighthouse')).total, 0)
    site.pages['/inn/1'] = innPage(1, { name: 'Lighthouse' })
    await one.crawl('shared')
    t.equal((await two.get('/v1/collections/shared/search?q=lighthouse')).total, 1)
  })

  t.test('a schedule fires once, and one process sends its webhook', async (t) => {
    const site = await mutableSite(t, innPages(1))
    const told: string[] = []
    const hook = await serve(t, async (request, response) => {
      told.push(JSON.parse(await text(request)).data.crawl.id)
      response.end()
    })
    const template = innTemplate('timed', site.origin, 1)
    await one.register(template)
    await one.post('/v1/webhooks', { url: hook.origin, events: ['crawl.ended'], template: 'timed' })
    const at = new Date(Date.now() + 4000)
    await one.register({
      ...template,
      schedule: `${at.getUTCSeconds()} ${at.getUTCMinutes()} ${at.getUTCHours()} * * *`,
    })
    await eventually(() => told.length > 0)
    const last = await two.crawl('timed')
    await eventually(() => told.includes(last.id))
    t.same(told, (await one.get('/v1/crawls?template=timed')).crawls.map(({ id }) => id).reverse())
    t.equal(told.length, 2)
  })

  t.test('PostgreSQL may crash in the middle of a crawl', (t) =>
    interrupted(t, 'outage', async () => {
      postgres.crash()
      t.equal((await one.call('GET', '/v1/crawls')).body.code, 'unavailable')
      postgres.start()
    }),
  )

  t.test('Meilisearch may crash in the middle of a crawl', (t) =>
    interrupted(t, 'unindexed', async () => process.kill(meili.pid(), 'SIGKILL')),
  )

  t.test('a worker may be killed in the middle of a batch', (t) =>
    interrupted(t, 'killed', () => workers[0].stop('SIGKILL')),
  )

  t.test('when the leader is killed, another process takes over', async (t) => {
    const site = await slowSite(t)
    const third = await spawnServer(t, settings)
    await third.register({ ...innTemplate('deposed', site.origin, INNS), fetch: { concurrency: 6 } })
    const { id } = await third.post('/v1/crawls', { template: 'deposed' })
    await eventually(async () => (await third.get(`/v1/crawls/${id}`)).pages.fetched > 40)
    await Promise.all([one, two, ...workers].map((member) => member.stop('SIGKILL')))
    t.match(await third.ended(id), { status: 'done', records: counts({ added: 3 * INNS }) })
    t.equal((await third.stop()).code, 0)
  })

  t.test('migrate copies a data folder whole, with its history', async (t) => {
    const [site, DATA, DATABASE_URL] = [
      await mutableSite(t, innPages(5)),
      scratchFolder(),
      await postgres.createDatabase(),
    ]
    const alone = await spawnServer(t, { DATA })
    await alone.register(innTemplate('moved', site.origin, 5))
    await alone.crawl('moved')
    Object.assign(site.pages, { '/inn/1': 404, '/inn/2': innPage(2, { name: '北京 "Inn"' }) })
    await alone.crawl('moved')
    const paths = [
      '/v1/templates',
      '/v1/crawls',
      '/v1/crawls/2/pages',
      '/v1/changes',
      '/v1/collections/moved_rooms/records',
    ]
    const before = await Promise.all(paths.map(alone.get))
    t.match(await runCommand(['migrate'], { DATA, DATABASE_URL }), { code: 1, stderr: /Another Gleanery/ })
    await alone.stop()

    t.match(await runCommand(['migrate'], { DATA, DATABASE_URL }), { code: 0 })
    t.match(await runCommand(['migrate'], { DATA, DATABASE_URL }), { code: 1, stderr: /in use already/ })
    const member = await spawnServer(t, { DATA: scratchFolder(), DATABASE_URL })
    t.strictSame(await Promise.all(paths.map(member.get)), before)
    t.match(await member.crawl('moved'), {
      id: '3',
      pages: { unchanged: 4 },
      records: counts({ unchanged: 12 }),
    })
  })
})
