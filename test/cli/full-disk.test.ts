import { execFileSync, spawnSync } from 'node:child_process'
import t from 'tap'
import { eventually } from '../support/client.ts'
import { spawnServer } from '../support/command.ts'
import { needs } from '../support/corpus.ts'
import { innPages, innTemplate, mutableSite } from '../support/mutable-site.ts'
import { scratchFolder } from '../support/store.ts'

// A limit on the size of files makes writes fail as a full disk does, and needs no mount.
t.test(
  'when the disk is full, writes fail clearly, reads go on, and nothing is corrupted',
  needs(!spawnSync('prlimit', ['--version']).error, 'prlimit'),
  async (t) => {
    const site = await mutableSite(t, innPages(200))
    const server = await spawnServer(t, { DATA: scratchFolder() })
    const limitFiles = (bytes: string) =>
      execFileSync('prlimit', ['--pid', String(server.child.pid), `--fsize=${bytes}:`])
    await server.register(innTemplate('inns', site.origin, 200))
    await server.crawl('inns', { id: 1 })

    let answer = () => {}
    const page = site.pages['/inn/2']
    site.pages['/inn/2'] = (_request, response) => {
      answer = () => response.end(page)
    }
    const { id } = await server.post('/v1/crawls', { template: 'inns' })
    await eventually(() => site.requests.includes('/inn/2'))
    limitFiles('1')
    site.pages['/inn/2'] = page
    answer()
    t.match(await eventually(() => /crawl interrupted.*/.exec(server.output.stderr)), [/disk is full/])
    t.match(await server.call('POST', '/v1/crawls', { template: 'inns' }), {
      status: 507,
      body: { code: 'disk_full' },
    })
    t.ok((await server.records('inns')).length > 0)

    limitFiles('unlimited')
    await server.ended(id)
    t.match(await server.crawl('inns'), { status: 'done' })
    t.equal((await server.get('/v1/changes?limit=1000')).changes.length, 600)
  },
)
