import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { rm } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { errorMessage } from '../../errors.ts'
import type { Settings } from '../../settings.ts'
import { findMeili, INSTALL_HINT } from './binary.ts'
import { connectMeili, type MeiliEndpoint, unwrapCause } from './client.ts'
import { type ExitStatus, lowerIndexingPriority, type MeiliProcess, spawnMeili } from './process.ts'

const START_TIMEOUT_MS = 10_000
const FIRST_DELAY_MS = 50
const MAX_DELAY_MS = 30_000
const STEADY_AFTER_MS = 5000

export interface Meili {
  /** It stays the same when the child is restarted. Undefined where there is no Meilisearch. */
  endpoint: MeiliEndpoint | undefined
  stop(): Promise<void>
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** True once it responds, or false if it exits first. */
async function waitUntilUp(child: MeiliProcess, endpoint: MeiliEndpoint, log: Logger): Promise<boolean> {
  const { client, close } = connectMeili(endpoint, 1000)
  let outcome: boolean | undefined
  // It refuses connections until it listens, which is worth a warning only if it lasts.
  let warnAt = Date.now() + START_TIMEOUT_MS
  while (outcome === undefined) {
    const answered = await client.getVersion().catch((error) => {
      if (Date.now() < warnAt) return
      warnAt = Infinity
      log.warn({ cause: errorMessage(unwrapCause(error)) }, 'Meilisearch has started, but does not answer')
    })
    outcome = answered ? true : await Promise.race([child.exited.then(() => false), sleep(10, undefined)])
  }
  await close()
  return outcome
}

/** It will not start on a database of another version, or on one that it cannot read. */
function isDatabaseFailure({ signal, output, isCorrupt }: ExitStatus, wasUp: boolean): boolean {
  return isCorrupt || (!wasUp && !signal && !/address.*in use/i.test(output))
}

async function superviseChild(binary: string, folder: string, log: Logger): Promise<Meili> {
  const endpoint = { url: `http://127.0.0.1:${await freePort()}`, key: randomBytes(32).toString('hex') }
  const stopping = new AbortController()
  let child: MeiliProcess | undefined
  let settle = (): void => {}
  const settled = new Promise<void>((resolve) => {
    settle = resolve
  })

  async function keepRunning(): Promise<void> {
    for (let failures = 0; !stopping.signal.aborted; failures++) {
      const startedAt = Date.now()
      child = spawnMeili(binary, folder, endpoint)
      const wasUp = await waitUntilUp(child, endpoint, log)
      if (wasUp) {
        lowerIndexingPriority(child.pid, log)
        log.info({ meilisearchPid: child.pid }, 'Meilisearch is running')
      }
      // The server waits for a second try, on an empty database, but no longer.
      if (wasUp || failures > 0) settle()
      const exit = await child.exited
      if (stopping.signal.aborted) return

      const wipes = isDatabaseFailure(exit, wasUp)
      log.warn(exit, `Meilisearch ended, and is started again${wipes ? ' with an empty database' : ''}`)
      if (wipes) await rm(folder, { recursive: true, force: true })
      if (Date.now() - startedAt > STEADY_AFTER_MS) failures = 0
      const delay = Math.min(FIRST_DELAY_MS * 2 ** failures, MAX_DELAY_MS)
      await sleep(delay, undefined, { signal: stopping.signal })
    }
  }

  const running = keepRunning().catch((error) => {
    if (error.name !== 'AbortError') log.error(error, 'Meilisearch cannot be run')
  })
  await Promise.race([settled, running, sleep(START_TIMEOUT_MS, undefined, { ref: false })])
  return {
    endpoint,
    async stop() {
      stopping.abort()
      child?.kill()
      await running
    },
  }
}

/** The Meilisearch that the settings name, or else a child process that is kept running. */
export async function startMeili({
  settings: { meiliUrl, meiliKey, dataFolder },
  log,
}: {
  settings: Pick<Settings, 'meiliUrl' | 'meiliKey' | 'dataFolder'>
  log: Logger
}): Promise<Meili> {
  const stop = async (): Promise<void> => {}
  if (meiliUrl) return { endpoint: meiliUrl === 'off' ? undefined : { url: meiliUrl, key: meiliKey }, stop }
  const binary = findMeili()
  if (binary) return superviseChild(binary, join(dataFolder, 'meilisearch'), log)
  log.warn(INSTALL_HINT)
  return { endpoint: undefined, stop }
}
