import type { ClusterDeps } from './cluster-lease.ts'
import { HostThrottle } from './host-throttle.ts'

/** The throttle of every host that this process has recently sent requests to. */
export class HostThrottles {
  readonly #throttles = new Map<string, HostThrottle>()
  readonly #cluster: ClusterDeps | undefined
  #sweepAtSize = 100

  constructor(cluster?: ClusterDeps) {
    this.#cluster = cluster
  }

  get(host: string): HostThrottle {
    return this.#throttles.get(host) ?? this.#add(host)
  }

  dropAborted(): void {
    for (const throttle of this.#throttles.values()) throttle.dropAborted()
  }

  #add(host: string): HostThrottle {
    if (this.#throttles.size >= this.#sweepAtSize) {
      for (const [name, throttle] of this.#throttles) if (throttle.isIdle) this.#throttles.delete(name)
      this.#sweepAtSize = this.#throttles.size * 2 + 100
    }
    const throttle = new HostThrottle(host, this.#cluster)
    this.#throttles.set(host, throttle)
    return throttle
  }
}
