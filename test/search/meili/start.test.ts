import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { startMeili } from '../../../src/search/meili/start.ts'
import { eventually } from '../../support/client.ts'
import { needsMeili, recordingLog } from '../../support/meili.ts'
import { collectionOf } from '../../support/records.ts'
import { scratchFolder } from '../../support/store.ts'
import { indexedStore } from '../engines.ts'

const answers = (url) => fetch(`${url}/health`).then(Boolean, () => false)

t.test('a URL in the settings starts nothing, and neither does "off"', async (t) => {
  const addressFor = async (settings) => (await startMeili({ settings, log: recordingLog() })).endpoint
  t.same(await addressFor({ meiliUrl: 'http://search:7700', meiliKey: 'k' }), {
    url: 'http://search:7700',
    key: 'k',
  })
  t.equal(await addressFor({ meiliUrl: 'off' }), undefined)
})

t.test('the child', needsMeili(), async (t) => {
  const { meili, queries, put, caughtUp } = await indexedStore(
    t,
    'sqlite',
    collectionOf('hotels', { name: 'string' }),
  )
  const database = join(meili.dataFolder, 'meilisearch', 'data.ms')
  await put('hotels', [{ _id: 'inn', name: 'Garden Inn' }])
  await caughtUp()

  t.match(meili.endpoint.url, /^http:\/\/127\.0\.0\.1:/)
  t.equal((await fetch(`${meili.endpoint.url}/indexes`)).status, 401, 'needs its key')
  if (process.platform === 'linux')
    t.notMatch(
      readFileSync(`/proc/${meili.pid()}/cmdline`, 'utf8'),
      meili.endpoint.key,
      'which is not on show',
    )

  const spoil = (file) => writeFileSync(file, Buffer.alloc(1 << 16, 'spoilt'))
  let offset = 1000
  for (const [fate, harm] of Object.entries({
    killed: () => {},
    wiped: () => rmSync(database, { recursive: true }),
    'of another version': () => writeFileSync(join(database, 'VERSION'), '0.9.0'),
    'corrupt in its queue': () => spoil(join(database, 'tasks', 'data.mdb')),
    'corrupt in its indexes': () => {
      for (const name of readdirSync(join(database, 'indexes')))
        spoil(join(database, 'indexes', name, 'data.mdb'))
    },
  })) {
    t.test(`${fate}, it comes back while searches go on`, async (t) => {
      const pid = meili.pid()
      process.kill(pid, 'SIGKILL')
      harm()
      const totals = new Set()
      await eventually(async () => {
        // A new offset each time, so that the cache does not answer.
        const { total, engine } = await queries.search('hotels', { q: 'garden', offset: offset++ })
        totals.add(total)
        return engine === 'meilisearch' && meili.pid() !== pid
      })
      t.same([...totals], [1])
      await caughtUp()
    })
  }

  t.test('it ends when it is stopped', async (t) => {
    await meili.stop()
    t.notOk(await answers(meili.endpoint.url))
  })
})

t.test('the child is gone after a kill -9 of the server', needsMeili(), async (t) => {
  const program = `
    import pino from 'pino'
    import { startMeili } from './src/search/meili/start.ts'
    const { endpoint } = await startMeili({ settings: { dataFolder: process.argv[1] }, log: pino({ enabled: false }) })
    console.log(endpoint.url)`
  const server = spawn(process.execPath, [
    '--import=./scripts/typescript.js',
    '--input-type=module',
    '-e',
    program,
    scratchFolder(),
  ])
  const url = String(await once(server.stdout, 'data')).trim()
  t.ok(await answers(url))
  server.kill('SIGKILL')
  await eventually(async () => !(await answers(url)))
})
