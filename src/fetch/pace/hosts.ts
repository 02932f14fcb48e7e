import type { Cluster } from './cluster-share.ts'
import { HostPace } from './host-pace.ts'

/** The pace of every host that this process has lately asked. */
export class Hosts {
  readonly #paces = new Map<string, HostPace>()
  readonly #cluster: Cluster | undefined
  #sweepAtSize = 100

  constructor(cluster?: Cluster) {
    this.#cluster = cluster
  }

  paceOf(host: string): HostPace {
    return this.#paces.get(host) ?? this.#add(host)
  }

  dropAborted(): void {
    for (const pace of this.#paces.values()) pace.dropAborted()
  }

  #add(host: string): HostPace {
    if (this.#paces.size >= this.#sweepAtSize) {
      for (const [name, pace] of this.#paces) if (pace.isIdle) this.#paces.delete(name)
      this.#sweepAtSize = this.#paces.size * 2 + 100
    }
    const pace = new HostPace(host, this.#cluster)
    this.#paces.set(host, pace)
    return pace
  }
}
