import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import pg from 'pg'
import { needs } from './corpus.ts'

const debian = '/usr/lib/postgresql'
const folders = [
  ...(process.env.PATH ?? '').split(delimiter),
  ...(existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, 'bin')) : []),
]
export const postgresFolder = folders.find((folder) => existsSync(join(folder, 'initdb')))

/** PostgreSQL and PgBouncer refuse to run as root. */
export const unprivileged = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {}

/** Runs SQL on a connection of its own, and gives the rows. */
export async function runSql(url: string, text: string) {
  const client = new pg.Client(url)
  await client.connect()
  return (await client.query(text).finally(() => client.end())).rows
}

export function needsPostgres() {
  return needs(postgresFolder !== undefined, 'PostgreSQL')
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await new Promise((resolve) => server.close(resolve))
  return port
}

/** A PostgreSQL server of its own, in a temporary folder or in `keptIn`. Only a `durable` one waits for the disk. */
export async function startPostgres({ durable = false, keptIn = '' } = {}) {
  const folder = keptIn || mkdtempSync(join(tmpdir(), 'gleanery-postgres-'))
  chmodSync(folder, 0o777)
  const run = (program: string, ...args: string[]) =>
    execFileSync(join(postgresFolder as string, program), ['-D', join(folder, 'data'), ...args], {
      ...unprivileged,
      cwd: folder,
      stdio: 'ignore',
    })
  const port = await freePort()
  const options = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 -c fsync=${durable} -c max_connections=200`
  const start = () => run('pg_ctl', '-w', '-o', options, '-l', join(folder, 'log'), 'start')
  const crash = () => run('pg_ctl', '-w', '-m', 'immediate', 'stop')
  const stop = () => run('pg_ctl', '-w', '-m', 'fast', 'stop')
  if (!existsSync(join(folder, 'data')))
    run('initdb', '-U', 'gleanery', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync')
  start()
  process.once('exit', () => {
    if (keptIn) return stop()
    crash()
    rmSync(folder, { recursive: true, force: true })
  })

  const address = `postgres://gleanery@127.0.0.1:${port}`
  async function createDatabase(options = '') {
    const name = `test_${randomUUID().replaceAll('-', '')}`
    await runSql(`${address}/postgres`, `create database ${name} ${options}`)
    return `${address}/${name}`
  }
  return { createDatabase, address, start, stop, crash, folder, port }
}

let shared: ReturnType<typeof startPostgres> | undefined

/** The address of an empty database, on a server that this test file shares. */
export async function emptyDatabase() {
  shared ??= startPostgres()
  return (await shared).createDatabase()
}
