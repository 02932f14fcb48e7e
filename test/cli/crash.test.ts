import { cpSync, existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { eventually } from '../support/client.ts'
import { runCommand, spawnServer } from '../support/command.ts'
import { counts, innPage, innTemplate, mutableSite, range } from '../support/mutable-site.ts'
import { scratchFolder } from '../support/store.ts'

const INNS = 300

/** Its later pages do not answer until it is opened. */
async function gatedSite(t) {
  let open = () => {}
  const opened = new Promise<void>((resolve) => {
    open = resolve
  })
  const gated = (id: number) => (_request, response) => opened.then(() => response.end(innPage(id)))
  const pages = range(1, INNS).map((id) => [`/inn/${id}`, id > 100 ? gated(id) : innPage(id)])
  return { ...(await mutableSite(t, Object.fromEntries(pages))), open }
}

for (const signal of ['SIGKILL', 'SIGTERM'] as const) {
  t.test(`after ${signal} in the middle of a crawl, it resumes and nothing is lost or doubled`, async (t) => {
    const [site, DATA] = [await gatedSite(t), scratchFolder()]
    const first = await spawnServer(t, { DATA })
    await first.register(innTemplate('inns', site.origin, INNS))
    const { id } = await first.post('/v1/crawls', { template: 'inns' })
    await eventually(async () => (await first.get(`/v1/crawls/${id}`)).pages.fetched > 20)
    t.equal((await first.stop(signal)).code, signal === 'SIGTERM' ? 0 : null)
    site.open()

    const second = await spawnServer(t, { DATA })
    t.match(await second.ended(id), {
      status: 'done',
      pages: { fetched: INNS, failed: 0 },
      records: counts({ added: 3 * INNS }),
    })
    t.same(
      (await second.records('inns', 'sort=id')).map((inn) => inn.id),
      range(1, INNS),
    )
    t.equal((await second.get('/v1/changes?limit=1000')).changes.length, 3 * INNS)
    t.equal(
      site.requests.filter((path) => path === '/inn/1').length,
      1,
      'a page that was done is not fetched again',
    )
  })
}

t.test(
  'beside a running server, a second one is refused, and a backup can be taken and restored',
  async (t) => {
    const [site, DATA, backup] = [await gatedSite(t), scratchFolder(), join(scratchFolder(), 'backup')]
    const server = await spawnServer(t, { DATA, READ_KEY: '' })
    t.match(await runCommand(['serve'], { DATA }), {
      code: 1,
      stderr: /Another Gleanery is using the data folder/,
    })
    t.equal(statSync(join(DATA, 'read.key')).mode & 0o077, 0)

    await server.register(innTemplate('inns', site.origin, INNS))
    const { id } = await server.post('/v1/crawls', { template: 'inns' })
    await eventually(async () => (await server.get(`/v1/crawls/${id}`)).pages.fetched > 0)
    t.match(await runCommand(['backup', backup], { DATA }), { code: 0 })
    t.ok(existsSync(join(backup, 'read.key')))
    t.match(await runCommand(['backup', backup], { DATA }), { code: 1, stderr: /not empty/ })
    site.open()
    await server.ended(id)

    const restoredFolder = scratchFolder()
    cpSync(backup, restoredFolder, { recursive: true })
    const restored = await spawnServer(t, { DATA: restoredFolder })
    t.match(await restored.ended(id), { status: 'done', records: { added: 3 * INNS } })
    const contentOf = async (client) =>
      (await client.records('inns_rooms', 'sort=price,type')).map(({ _id, price }) => [_id, price])
    t.same(await contentOf(restored), await contentOf(server))
  },
)
