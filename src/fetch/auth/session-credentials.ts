import { LRUCache } from 'lru-cache'
import type { Credential } from '../../credentials/recognize.ts'

// A site may change a cookie with every response, while pages that show the earlier values are in flight.
const MAX_VALUES_PER_NAME = 8
const MAX_NAMES = 150

/** The credentials that a session has had so far: its template's, and those that sites have given it. */
export class SessionCredentials {
  readonly #fixed: Credential[]
  readonly #given = new LRUCache<string, Credential[]>({ max: MAX_NAMES })
  #all: Credential[] | undefined

  constructor(fixed: Credential[]) {
    this.#fixed = fixed
  }

  add(credential: Credential): void {
    const earlier = this.#given.get(credential.name) ?? []
    if (earlier.some(({ value }) => value === credential.value)) return
    this.#given.set(credential.name, [...earlier, credential].slice(-MAX_VALUES_PER_NAME))
    this.#all = undefined
  }

  /** The same array until one is added. */
  get all(): Credential[] {
    this.#all ??= [...this.#fixed, ...[...this.#given.values()].flat()]
    return this.#all
  }

  /** All, and those of an earlier session that a link repeats. */
  including(others: Credential[] = []): Credential[] {
    const unknown = others.filter((other) => !this.all.some(({ value }) => value === other.value))
    return unknown.length > 0 ? [...this.all, ...unknown] : this.all
  }
}
