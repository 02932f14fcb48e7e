import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { runCommand, spawnCommand, spawnServer } from '../support/command.ts'
import { innPage, innPages, innTemplate, mutableSite } from '../support/mutable-site.ts'
import { needsPostgres, startPostgres } from '../support/postgres.ts'
import { scratchFolder } from '../support/store.ts'

t.setTimeout(300_000)

t.test("a worker's kept pages serve the server and the command", needsPostgres(), async (t) => {
  const settings = { DATABASE_URL: await (await startPostgres()).createDatabase(), DATA: scratchFolder() }
  const server = await spawnServer(t, settings, ['serve', '--no-worker'])
  const worker = spawnCommand(['worker'], settings)
  t.teardown(() => worker.stop('SIGKILL'))
  const site = await mutableSite(t, { ...innPages(3), '/inn/3': 500 })
  const template = { ...innTemplate('inns', site.origin, 3), fetch: { retries: 0, keepPages: true } }
  await server.register(template)
  const first = await server.crawl('inns')
  const [{ _id }] = await server.records('inns', 'sort=id')
  t.equal(await server.get(`/v1/collections/inns/records/${_id}/page`), innPage(1))
  t.equal((await runCommand(['page', `--record=${_id}`], settings)).stdout, innPage(1))

  const file = join(scratchFolder(), 'inns.json')
  async function crawl(...options: string[]) {
    writeFileSync(file, JSON.stringify(template))
    return JSON.parse((await runCommand(['crawl', file, ...options], settings)).stdout)
  }
  site.pages['/inn/3'] = innPage(3)
  t.match(await crawl('--retry', first.id), { status: 'done', pages: { fetched: 1, unchanged: 0 } })
  const requests = site.requests.length
  Object.assign(template.extract[0].fields, { title: 'h1' })
  t.match(await crawl('--offline'), { status: 'done', pages: { fetched: 3 } })
  t.match(await server.records('inns', 'sort=id'), [
    { title: 'Inn 1' },
    { title: 'Inn 2' },
    { title: 'Inn 3' },
  ])
  t.equal(site.requests.length, requests)
})
