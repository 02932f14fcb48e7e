import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { lockDataFolder } from '../../src/store/folder-lock.ts'
import { eventually } from '../support/client.ts'
import { runCommand, spawnCommand, spawnServer } from '../support/command.ts'
import { innPage, innPages, innTemplate, mutableSite } from '../support/mutable-site.ts'
import { scratchFolder } from '../support/store.ts'

/** A template's file for a site of three inns, the last of which does not answer until it is opened. */
async function createGatedSite(t, name: string) {
  let open = () => {}
  const opened = new Promise<void>((resolve) => {
    open = resolve
  })
  const gated = (_request, response) => opened.then(() => response.end(innPage(3)))
  const site = await mutableSite(t, { ...innPages(3), '/inn/3': gated })
  const file = join(scratchFolder(), `${name}.json`)
  writeFileSync(file, JSON.stringify(innTemplate(name, site.origin, 3)))
  return { file, open, reached: () => eventually(() => site.requests.includes('/inn/3'), 'the last page') }
}

function spawnCrawl(t, file: string, DATA: string) {
  const command = spawnCommand(['crawl', file], { DATA })
  t.teardown(() => command.stop('SIGKILL'))
  return command
}

t.test('a server that has the data folder runs the crawl', async (t) => {
  const DATA = scratchFolder()
  const server = await spawnServer(t, { DATA })

  await t.test('with its own settings, and serves the new collection', async (t) => {
    const { file, open } = await createGatedSite(t, 'inns')
    open()
    const { code, stdout } = await runCommand(['crawl', file, '-p', 'id=2'], {
      DATA,
      ALLOW_HOSTS: '',
      ADMIN_KEY: '',
    })
    t.match({ code, ...JSON.parse(stdout) }, { code: 0, status: 'done', records: { added: 3 } })
    t.match(await server.records('inns'), { length: 1, 0: { id: 2 } })
    t.same(await server.graphql('{ inns { total } }'), { inns: { total: 1 } })
    t.match(await runCommand(['crawl', file, '-p', 'di=2'], { DATA }), { code: 1, stderr: /not a parameter/ })
  })

  await t.test('and goes on when the command is interrupted; if it dies, the command says so', async (t) => {
    const { file, open, reached } = await createGatedSite(t, 'lodges')
    const first = spawnCrawl(t, file, DATA)
    await reached()
    t.match(await first.stop('SIGINT'), { code: 1, stderr: /server goes on/ })
    const second = spawnCrawl(t, file, DATA)
    await eventually(() => second.output.stderr.includes('running'))
    await server.stop('SIGKILL')
    t.match(await second.exited, { code: 1, stderr: /server has stopped/ })
    open()
    t.match(JSON.parse((await runCommand(['crawl', file], { DATA })).stdout), { id: '2', status: 'done' })
  })

  await t.test('but nothing is written into a folder that is being migrated', async (t) => {
    for (const name of ['lock', 'migration'] as const) t.teardown(lockDataFolder(DATA, name))
    const { file } = await createGatedSite(t, 'late')
    t.match(await runCommand(['crawl', file], { DATA }), { code: 1, stderr: /being migrated/ })
  })
})

t.test('two commands on one folder take turns', async (t) => {
  const DATA = scratchFolder()
  const [inns, lodges] = [await createGatedSite(t, 'inns'), await createGatedSite(t, 'lodges')]
  const first = spawnCrawl(t, inns.file, DATA)
  await inns.reached()
  const second = spawnCrawl(t, lodges.file, DATA)
  await eventually(() => second.output.stderr.includes('queued'))
  inns.open()
  lodges.open()
  t.match(JSON.parse((await first.exited).stdout), { id: '1', status: 'done' })
  t.match(JSON.parse((await second.exited).stdout), { id: '2', status: 'done' })
})
