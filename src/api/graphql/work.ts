import { GleaneryError } from '../../errors.ts'
import type { Services } from '../../service/services.ts'
import type { Role } from '../access.ts'
import { limits } from '../limits.ts'

type Load<Value> = (ids: string[]) => Promise<Map<string, Value>>

/** One request: who asks, what it has cost so far, and the lookups that wait to be made together. */
export class Work {
  readonly services: Services
  readonly role: Role
  /** Set once a limit is passed. It then stands in for the whole answer. */
  overrun?: GleaneryError
  #spent = { queries: 0, records: 0 }
  #batches = new Map<string, { ids: Set<string>; values: Promise<Map<string, unknown>> }>()

  constructor(services: Services, role: Role) {
    this.services = services
    this.role = role
  }

  /** Tells whether the request is still within its limits. */
  spend(kind: 'queries' | 'records', amount: number): boolean {
    this.#spent[kind] += amount
    if (this.#spent[kind] > limits.graphql[kind]) {
      const message = `The request needs more than ${limits.graphql[kind]} ${kind}; ask for less at once`
      this.overrun ??= new GleaneryError('too_large', message)
    }
    return !this.overrun
  }

  /** The ids that are asked of one batch in one turn of the event loop are loaded together. */
  async load<Value>(batchName: string, id: string, load: Load<Value>): Promise<Value | undefined> {
    let batch = this.#batches.get(batchName)
    if (!batch) {
      const ids = new Set<string>()
      const values = new Promise((resolve) => setImmediate(resolve)).then(() => {
        this.#batches.delete(batchName)
        return this.spend('queries', 1) ? load([...ids]) : new Map()
      })
      batch = { ids, values }
      this.#batches.set(batchName, batch)
    }
    batch.ids.add(id)
    return (await batch.values).get(id) as Value | undefined
  }
}
