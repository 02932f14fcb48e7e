import { hash, randomUUID } from 'node:crypto'
import type { SharedState } from '../fetch/types.ts'

/** A process that dies gives up its locks after this long. */
const LEASE_MS = 10_000

interface Lease {
  owner: string
  expires: number
}

/** Named locks of one crawl. In a cluster they hold across its processes. */
export class ChainLocks {
  readonly #owner = randomUUID()
  readonly #crawl: number
  readonly #shared: SharedState | undefined
  /** With the timer that renews each. */
  readonly #held = new Map<string, NodeJS.Timeout | undefined>()

  constructor(crawl: number, shared: SharedState | undefined) {
    this.#crawl = crawl
    this.#shared = shared
  }

  async tryAcquire(name: string): Promise<boolean> {
    if (this.#held.has(name)) return false
    this.#held.set(name, undefined)
    const isOurs = await this.#lease(name, LEASE_MS)
    if (!isOurs) this.#held.delete(name)
    else if (this.#shared)
      this.#held.set(name, setInterval(() => void this.#lease(name, LEASE_MS), LEASE_MS / 4).unref())
    return isOurs
  }

  async release(name: string): Promise<void> {
    clearInterval(this.#held.get(name))
    await this.#lease(name, 0)
    this.#held.delete(name)
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.#held.keys()].map((name) => this.release(name)))
  }

  /** False if another process has the lock, or if the shared state cannot be reached to tell. */
  async #lease(name: string, durationMs: number): Promise<boolean> {
    if (!this.#shared) return true
    const owner = this.#owner
    return this.#shared
      .update<Lease>(`chain:${this.#crawl}:${hash('sha1', name, 'base64url')}`, (lease) =>
        lease && lease.owner !== owner && lease.expires > Date.now()
          ? lease
          : { owner, expires: Date.now() + durationMs },
      )
      .then(
        (lease) => lease.owner === owner,
        () => false,
      )
  }
}
