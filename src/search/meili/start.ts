import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { rm } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { errorMessage } from '../../errors.ts'
import type { Settings } from '../../settings.ts'
import { findMeili, HOW_TO_INSTALL } from './binary.ts'
import { type Exit, lowerIndexingPriority, type MeiliChild, spawnMeili } from './child.ts'
import { causeOf, connectMeili, type MeiliAddress } from './client.ts'

const START_TIMEOUT_MS = 10_000
const FIRST_DELAY_MS = 50
const LONGEST_DELAY_MS = 30_000
const STEADY_AFTER_MS = 5000

export interface Meili {
  /** It stays the same when the child is restarted. Undefined where there is no Meilisearch. */
  address: MeiliAddress | undefined
  stop(): Promise<void>
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** Whether it came to answer, rather than ending first. */
async function cameUp(child: MeiliChild, address: MeiliAddress, log: Logger): Promise<boolean> {
  const { client, close } = connectMeili(address, 1000)
  let outcome: boolean | undefined
  // It refuses connections until it listens, which is news only if it lasts.
  let warnAt = Date.now() + START_TIMEOUT_MS
  while (outcome === undefined) {
    const answered = await client.getVersion().catch((error) => {
      if (Date.now() < warnAt) return
      warnAt = Infinity
      log.warn({ cause: errorMessage(causeOf(error)) }, 'Meilisearch has started, but does not answer')
    })
    outcome = answered ? true : await Promise.race([child.exited.then(() => false), sleep(10, undefined)])
  }
  await close()
  return outcome
}

/** It will not start on a database of another version, or on one that it cannot read. */
function blamesDatabase({ signal, output, isCorrupt }: Exit, wasUp: boolean): boolean {
  return isCorrupt || (!wasUp && !signal && !/address.*in use/i.test(output))
}

async function superviseChild(binary: string, folder: string, log: Logger): Promise<Meili> {
  const address = { url: `http://127.0.0.1:${await freePort()}`, key: randomBytes(32).toString('hex') }
  const stopping = new AbortController()
  let child: MeiliChild | undefined
  let settle = (): void => {}
  const settled = new Promise<void>((resolve) => {
    settle = resolve
  })

  async function keepRunning(): Promise<void> {
    for (let failures = 0; !stopping.signal.aborted; failures++) {
      const startedAt = Date.now()
      child = spawnMeili(binary, folder, address)
      const wasUp = await cameUp(child, address, log)
      if (wasUp) {
        lowerIndexingPriority(child.pid, log)
        log.info({ meilisearchPid: child.pid }, 'Meilisearch is running')
      }
      // The server waits for a second try, on an empty database, but no longer.
      if (wasUp || failures > 0) settle()
      const exit = await child.exited
      if (stopping.signal.aborted) return

      const wipes = blamesDatabase(exit, wasUp)
      log.warn(exit, `Meilisearch ended, and is started again${wipes ? ' with an empty database' : ''}`)
      if (wipes) await rm(folder, { recursive: true, force: true })
      if (Date.now() - startedAt > STEADY_AFTER_MS) failures = 0
      const delay = Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS)
      await sleep(delay, undefined, { signal: stopping.signal })
    }
  }

  const running = keepRunning().catch((error) => {
    if (error.name !== 'AbortError') log.error(error, 'Meilisearch cannot be run')
  })
  await Promise.race([settled, running, sleep(START_TIMEOUT_MS, undefined, { ref: false })])
  return {
    address,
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
  if (meiliUrl) return { address: meiliUrl === 'off' ? undefined : { url: meiliUrl, key: meiliKey }, stop }
  const binary = findMeili()
  if (binary) return superviseChild(binary, join(dataFolder, 'meilisearch'), log)
  log.warn(HOW_TO_INSTALL)
  return { address: undefined, stop }
}
