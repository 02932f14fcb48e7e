import { spawn } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { availableParallelism, setPriority } from 'node:os'
import type { Logger } from 'pino'
import type { MeiliEndpoint } from './client.ts'

/**
 * The shell leaves a watcher behind and becomes Meilisearch. The watcher waits on a pipe that only this process
 * holds open, so it wakes however this process ends. On Windows, libuv's job object does the same.
 */
const DIE_WITH_PARENT = 'exec 3<&0; (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & exec "$0" 3<&-'
const INDEXING_THREAD = /^(scheduler|indexing-thread)/
const INDEXING_PRIORITY = 10
/** On a corrupt index it stays up and says this every second, while its queue stands still. */
const CORRUPTION = /database file is in an invalid state|MDB_(CORRUPTED|INVALID|PAGE_NOTFOUND|PANIC)/
const KEPT_OUTPUT = 2000

export interface ExitStatus {
  signal: NodeJS.Signals | null
  /** What it last wrote to stderr, from its first word of an error on. */
  output: string
  isCorrupt: boolean
}

export interface MeiliProcess {
  pid: number | undefined
  exited: Promise<ExitStatus>
  /** Its writes are transactions, so nothing is gained by asking it to stop. */
  kill(): void
}

export function spawnMeili(binary: string, folder: string, { url, key }: MeiliEndpoint): MeiliProcess {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const isWindows = process.platform === 'win32'
  const child = spawn(isWindows ? binary : '/bin/sh', isWindows ? [] : ['-c', DIE_WITH_PARENT, binary], {
    cwd: folder,
    // Out of reach of Ctrl-C, since searches go on while the server drains.
    detached: !isWindows,
    stdio: ['pipe', 'ignore', 'pipe'],
    // Nothing is inherited: no secret of the server's, and no MEILI_ setting meant for another instance.
    env: {
      MEILI_HTTP_ADDR: new URL(url).host,
      MEILI_MASTER_KEY: key,
      MEILI_ENV: 'production',
      MEILI_NO_ANALYTICS: 'true',
      MEILI_LOG_LEVEL: 'ERROR',
      MEILI_MAX_INDEXING_MEMORY: '1 GiB',
      // It would take half. With every core it still yields to searches, where its priority can be lowered.
      MEILI_MAX_INDEXING_THREADS: process.platform === 'linux' ? String(availableParallelism()) : undefined,
      TMPDIR: folder,
    },
  })
  const kill = (): void => void child.kill('SIGKILL')
  let output = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    output = (output + text).slice(-KEPT_OUTPUT)
    if (CORRUPTION.test(output)) kill()
  })
  const exited = new Promise<ExitStatus>((resolve) => {
    child.once('error', (error) => resolve({ signal: null, output: error.message, isCorrupt: false }))
    child.once('close', (_code, signal) => {
      const isCorrupt = CORRUPTION.test(output) || ['SIGSEGV', 'SIGBUS', 'SIGABRT'].includes(signal ?? '')
      resolve({ signal, output: /^.*(error|panic)[\s\S]*/im.exec(output)?.[0].trim() ?? '', isCorrupt })
    })
  })
  return { pid: child.pid, exited, kill }
}

/** Lets searches go before indexing. Only Linux gives each thread a priority of its own. */
export function lowerIndexingPriority(pid: number | undefined, log: Logger): void {
  if (process.platform !== 'linux') return
  try {
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      if (INDEXING_THREAD.test(readFileSync(`/proc/${pid}/task/${thread}/comm`, 'utf8')))
        setPriority(Number(thread), INDEXING_PRIORITY)
    }
  } catch (error) {
    log.debug(error, "The priority of Meilisearch's indexing could not be lowered")
  }
}
