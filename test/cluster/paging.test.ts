import t from 'tap'
import { eventually } from '../support/client.ts'
import { spawnCommand, spawnServer } from '../support/command.ts'
import { cursorApi, sessionSite, storedIds } from '../support/paged-sites.ts'
import { needsPostgres, startPostgres } from '../support/postgres.ts'
import { scratchFolder } from '../support/store.ts'

t.setTimeout(300_000)
const sizes = { osl: 14, ams: 13, rix: 2, vie: 11, ber: 8, rom: 10 }

/** Starts a crawl of each kind of site, and resolves when all hang on a third page. */
async function startHangingCrawls(t, server) {
  const sites = {
    cursors: await cursorApi(t, sizes),
    sessions: await sessionSite(t, sizes, 'link'),
    postbacks: await sessionSite(t, sizes, 'postback'),
  }
  const crawls = []
  for (const [name, site] of Object.entries(sites)) {
    let hangs = false
    site.intercept = (_response, { page }) => {
      hangs ||= page === 3
      return page === 3
    }
    await server.register(site.template(name))
    const { id } = await server.post('/v1/crawls', { template: name })
    await eventually(() => hangs)
    crawls.push({ id, name, site })
  }
  return crawls
}

async function expectComplete(t, server, crawls) {
  for (const { id, name, site } of crawls) {
    t.match(await server.ended(id), { status: 'done', pages: { failed: 0 }, records: { added: 58 } }, name)
    t.same(await storedIds(server, name), site.all())
  }
}

function expireAndOpen(crawls) {
  for (const { site } of crawls) {
    site.issued.clear()
    site.intercept = () => false
  }
}

t.test('paging resumes after a crash, though every cursor and session has expired', async (t) => {
  const DATA = scratchFolder()
  const first = await spawnServer(t, { DATA })
  const crawls = await startHangingCrawls(t, first)
  await first.stop('SIGKILL')
  expireAndOpen(crawls)
  await expectComplete(t, await spawnServer(t, { DATA }), crawls)
})

t.test('paging in a cluster', needsPostgres(), async (t) => {
  const settings = { DATABASE_URL: await (await startPostgres()).createDatabase(), DATA: scratchFolder() }
  const server = await spawnServer(t, settings, ['serve', '--no-worker'])
  async function startWorker() {
    const worker = spawnCommand(['worker'], settings)
    t.teardown(() => worker.stop('SIGKILL'))
    await worker.printed(/ready/)
    return worker
  }

  const doomed = await startWorker()
  const crawls = await startHangingCrawls(t, server)
  await doomed.stop('SIGKILL')
  expireAndOpen(crawls)
  await Promise.all([startWorker(), startWorker()])
  await expectComplete(t, server, crawls)

  t.test("workers that share the site's session do not mix their searches", async (t) => {
    const site = await sessionSite(t, sizes, 'link')
    await server.register({
      ...site.template('shared'),
      fetch: { before: [{ url: `${site.origin}/start` }] },
    })
    const { id } = await server.post('/v1/crawls', { template: 'shared' })
    await expectComplete(t, server, [{ id, name: 'shared', site }])
    t.equal(site.issued.size, 1)
  })
})
