import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { eventually } from './client.ts'
import { needs } from './corpus.ts'
import { freePort, postgresFolder, unprivileged } from './postgres.ts'

const program = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find(existsSync)

export function needsPgBouncer() {
  return needs(program !== undefined && postgresFolder !== undefined, 'PgBouncer')
}

/** A PgBouncer with default settings but for those given. Gives the database's URL through it. */
export async function startPgBouncer(t, databaseUrl: string, settings: Record<string, unknown>) {
  const folder = mkdtempSync(join(tmpdir(), 'gleanery-pgbouncer-'))
  chmodSync(folder, 0o755)
  const url = new URL(databaseUrl)
  const port = await freePort()
  const all = {
    listen_addr: '127.0.0.1',
    listen_port: port,
    unix_socket_dir: '',
    auth_type: 'any',
    ...settings,
  }
  const lines = [
    '[databases]',
    `* = host=127.0.0.1 port=${url.port} user=${url.username}`,
    '[pgbouncer]',
    ...Object.entries(all).map(([name, value]) => `${name} = ${value}`),
  ]
  writeFileSync(join(folder, 'pgbouncer.ini'), lines.join('\n'))
  const child = spawn(program as string, ['pgbouncer.ini'], { ...unprivileged, cwd: folder })
  const exited = once(child, 'exit')
  let log = ''
  child.stderr.on('data', (text) => {
    log += text
  })
  t.teardown(async () => {
    child.kill('SIGKILL')
    await exited
    rmSync(folder, { recursive: true })
  })
  await eventually(() => {
    if (child.exitCode !== null) throw new Error(`PgBouncer ended: ${log}`)
    return log.includes('process up')
  }, 'PgBouncer')
  return Object.assign(url, { port }).href
}
