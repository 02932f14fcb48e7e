import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BroadcastChannel } from 'node:worker_threads'
import t from 'tap'
import { writeNote } from '../../src/store/notes.ts'
import { openStore } from '../../src/store/store.ts'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { spawnServer } from '../support/command.ts'
import { needsPostgres, runSql, startPostgres } from '../support/postgres.ts'
import { scratchFolder } from '../support/store.ts'

t.setTimeout(300_000)

/** The parts that /ready names. It needs no key. */
async function faultsOf(app) {
  const { status, body } = await app.call('GET', '/ready', undefined, { key: null })
  return status === 200 ? [] : [status, ...body.issues.map(({ path }) => path)]
}

/** A plug-in with no models, which runs `code` in the engine's thread. */
function writeEnginePlugin(code: string) {
  const file = join(scratchFolder(), 'plugin.mjs')
  const source = `import { BroadcastChannel, parentPort, workerData } from 'node:worker_threads'
    if (workerData?.settings) { ${code} }
    export const discoveryModels = []`
  writeFileSync(file, source)
  return file
}

t.test('a stuck index is named for as long as it is stuck', async (t) => {
  const app = await startApp(t)
  const store = await openStore(app.settings)
  t.teardown(() => store.close())
  const note = (trouble) => store.write((writer) => writeNote(writer, 'search-trouble', trouble))
  await eventually(async () => (await faultsOf(app)).length === 0, 'the server to be ready')
  await note({ cause: 'a private detail', since: 0 })
  t.same(await faultsOf(app), [503, 'index'])
  t.notMatch((await app.call('GET', '/ready')).text, 'private')
  await note(undefined)
  t.same(await faultsOf(app), [])
})

t.test('an engine that has stopped is named', async (t) => {
  const plugins = [
    writeEnginePlugin(`new BroadcastChannel('end').onmessage = () => parentPort.emit('message', 'stop')`),
  ]
  const app = await startApp(t, { plugins, logLevel: 'silent' })
  const channel = new BroadcastChannel('end')
  t.teardown(() => channel.close())
  channel.postMessage('now')
  await eventually(async () => (await faultsOf(app)).includes('engine'), 'the engine to be named')
  t.equal((await app.call('GET', '/health')).status, 200)
})

t.test('a database that does not answer is named until it is back', needsPostgres(), async (t) => {
  const postgres = await startPostgres()
  const app = await startApp(t, { databaseUrl: await postgres.createDatabase(), logLevel: 'silent' })
  postgres.crash()
  t.same(await faultsOf(app), [503, 'store'])
  t.equal((await app.call('GET', '/ready')).body.detail, 'store: cannot be read')
  postgres.start()
  await eventually(async () => (await faultsOf(app)).length === 0, 'the server to be ready again')
})

t.test('a database that has become read-only is named until it takes writes', needsPostgres(), async (t) => {
  const databaseUrl = await (await startPostgres()).createDatabase()
  const app = await startApp(t, { databaseUrl, logLevel: 'silent' })
  for (const [setting, detail] of [
    ['on', 'store: is read-only'],
    ['off', undefined],
  ]) {
    await runSql(databaseUrl, `alter system set default_transaction_read_only = ${setting}`)
    await runSql(databaseUrl, 'select pg_reload_conf()')
    await eventually(
      async () => (await app.call('GET', '/ready')).body.detail === detail,
      `read-only to be ${setting}`,
    )
    t.same(await faultsOf(app), detail ? [503, 'store'] : [])
  }
})

t.test('SIGTERM ends a server whose engine never stops', async (t) => {
  const PLUGINS = writeEnginePlugin(
    `parentPort.on('message', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0))`,
  )
  const server = await spawnServer(t, { DATA: scratchFolder(), PLUGINS })
  t.match(await server.stop(), { stderr: /still not stopped after 15 s/ })
})
