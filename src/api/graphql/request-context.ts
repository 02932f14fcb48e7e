import DataLoader from 'dataloader'
import { GleaneryError } from '../../errors.ts'
import { estimateJsonSize } from '../../query/json-size.ts'
import type { Principal } from '../../service/access/permissions.ts'
import type { Services } from '../../service/services.ts'
import { RECORDS_PER_TURN, waitForTurn } from '../../threads/event-loop-turns.ts'
import type { Job } from '../../threads/job.ts'
import { limits } from '../limits.ts'

type Load<Value> = (ids: string[]) => Promise<Map<string, Value>>

/** So one request neither prepares dozens of queries in one burst, nor holds all their results before any is counted. */
const MAX_CONCURRENT_FIELDS = 4

/** One request: who asks, what it has cost so far, and the lookups that wait to be made together. */
export class RequestContext {
  readonly services: Services
  readonly principal: Principal
  readonly #job: Job
  #spent = { queries: 0, conditions: 0, records: 0, bytes: 0 }
  #fields: Promise<unknown>[] = []
  readonly #loaders = new Map<string, DataLoader<string, unknown>>()

  constructor(services: Services, principal: Principal, job: Job) {
    this.services = { ...services, queries: services.queries.forJob(job) }
    this.principal = principal
    this.#job = job
  }

  /** Set once a limit is passed, the deadline among them. It then replaces the whole response. */
  get limitError(): Error | undefined {
    return this.#job.reason
  }

  /** Tells whether the request is still within its limits. If not, the queries that it has begun are stopped. */
  spend(kind: 'queries' | 'conditions' | 'records' | 'bytes', amount: number): boolean {
    const limit = limits.graphql[kind]
    this.#spent[kind] += amount
    if (this.#spent[kind] > limit && !this.limitError) {
      const max = kind === 'bytes' ? `${limit / 1024 / 1024} MB of records` : `${limit} ${kind}`
      this.#job.stop(
        new GleaneryError('too_large', `The request needs more than ${max}; ask for less at once`),
      )
    }
    return !this.limitError
  }

  /** Runs the query of a top field, once few enough of the others are under way. */
  runField<Result>(query: () => Promise<Result>): Promise<Result> {
    const before = this.#fields.at(-MAX_CONCURRENT_FIELDS)
    const result = before ? before.then(query) : query()
    // Only its end is kept, so that its records can be collected. The field reports its own error.
    const forget = (): void => {}
    this.#fields.push(result.then(forget, forget))
    return result
  }

  /** Counts what a query has brought into memory. One query alone is bounded already, and need not be measured. */
  countBytes(value: unknown): boolean {
    return this.spend('bytes', this.#spent.queries > 1 ? estimateJsonSize(value, limits.graphql.bytes) : 0)
  }

  /**
   * The result as JSON, unless a limit has been passed. Aliases and links can repeat a value many times, so it may be
   * far larger than what was read for it. A large one is written a field at a time.
   */
  async serialize(data: object): Promise<string | undefined> {
    this.#spent.bytes = 0
    const members: string[] = []
    for (const [name, value] of Object.entries(data)) {
      if (this.#spent.records > RECORDS_PER_TURN && members.length > 0) await waitForTurn()
      if (!this.spend('bytes', estimateJsonSize(value, limits.graphql.bytes))) return undefined
      members.push(`${JSON.stringify(name)}:${JSON.stringify(value ?? null)}`)
    }
    return `{${members.join(',')}}`
  }

  /** The ids that are asked of one loader in one turn of the event loop are loaded together. */
  load<Value>(loaderKey: string, id: string, load: Load<Value>): Promise<Value | undefined> {
    const loader = this.#loaders.get(loaderKey) ?? this.#createLoader(load)
    this.#loaders.set(loaderKey, loader)
    return loader.load(id) as Promise<Value | undefined>
  }

  #createLoader(load: Load<unknown>): DataLoader<string, unknown> {
    const loadBatch = async (ids: readonly string[]): Promise<unknown[]> => {
      let values: Map<string, unknown> | undefined
      try {
        if (this.spend('queries', 1)) values = await load([...ids])
      } catch (error) {
        // Otherwise each of up to 50,000 links would report the same error.
        this.#job.stop(error as Error)
      }
      return ids.map((id) => values?.get(id))
    }
    return new DataLoader(loadBatch, { batchScheduleFn: (dispatch) => setImmediate(dispatch) })
  }
}
