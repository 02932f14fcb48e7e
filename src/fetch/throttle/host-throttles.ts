import type { ClusterDeps } from './cluster-lease.ts'
import { HostThrottle } from './host-throttle.ts'

/** The pace of every host that this process has lately asked. */
export class HostThrottles {
  readonly #paces = new Map<string, HostThrottle>()
  readonly #cluster: ClusterDeps | undefined
  #sweepAtSize = 100

  constructor(cluster?: ClusterDeps) {
    this.#cluster = cluster
  }

  get(host: string): HostThrottle {
    return this.#paces.get(host) ?? this.#add(host)
  }

  dropAborted(): void {
    for (const throttle of this.#paces.values()) throttle.dropAborted()
  }

  #add(host: string): HostThrottle {
    if (this.#paces.size >= this.#sweepAtSize) {
      for (const [name, throttle] of this.#paces) if (throttle.isIdle) this.#paces.delete(name)
      this.#sweepAtSize = this.#paces.size * 2 + 100
    }
    const throttle = new HostThrottle(host, this.#cluster)
    this.#paces.set(host, throttle)
    return throttle
  }
}
