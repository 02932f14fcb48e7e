import { sql } from 'kysely'
import type { Store } from '../store/store.ts'
import { watch } from '../store/watch.ts'
import { AsyncEvent } from '../threads/async-event.ts'
import { type Entry, waitingEntries } from './frontier.ts'
import { PageWorker, type Tools } from './page-worker.ts'
import type { Plan } from './plan.ts'

/** Takes a crawl's pages to whatever works on them. The frontier alone says when they are done. */
export interface Outlet {
  /** How many pages may be out at once. */
  window: number
  /** Sending fewer at a time than this is not worth its cost. */
  batch: number
  /** Rejects when the pages will not be done. */
  send(entries: Entry[]): Promise<void>
  /** Whether pages that were sent have been lost on the way. */
  hasLostWork?(): Promise<boolean>
  close(): Promise<void>
}

export function localOutlet(tools: Tools, plan: Plan): Outlet {
  const worker = new PageWorker(tools, plan)
  return { window: 1500, batch: 100, send: (entries) => worker.work(entries), close: () => worker.close() }
}

/** Hands out the frontier's waiting pages until none are left and seeding is over, or `stop` is aborted. */
export async function dispatch(
  store: Store,
  plan: Plan,
  outlet: Outlet,
  seeding: Promise<void>,
  stop: AbortSignal,
): Promise<void> {
  const bell = new AsyncEvent()
  let seeded = false
  let failure: { error: unknown } | undefined
  const fail = (error: unknown): void => {
    failure ??= { error }
    bell.notify()
  }
  seeding.then(() => {
    seeded = true
    bell.notify()
  }, fail)

  let maxDepth = plan.goesByDepth ? 0 : undefined
  /** Every page up to `done` is done, and every one up to `sent` has been sent, as far as the depth allows. */
  let done = 0
  let sent = 0

  for await (const _ of watch(store, [`crawl ${plan.id}`], stop, bell)) {
    if (failure) throw failure.error
    const wasSeeded = seeded
    const out = await store.db
      .selectFrom('frontier')
      .select([sql<number>`count(*)`.as('count'), sql<number | null>`min(position)`.as('first')])
      .where('crawl', '=', plan.id)
      .where('position', '>', done)
      .where('position', '<=', sent)
      .where('state', '=', 'waiting')
      .$if(maxDepth !== undefined, (query) => query.where('depth', '<=', maxDepth as number))
      .executeTakeFirstOrThrow()
    done = out.first === null ? sent : out.first - 1

    const room = outlet.window - out.count
    const entries =
      room >= outlet.batch ? await waitingEntries(store, plan.id, { after: sent, maxDepth, limit: room }) : []
    if (entries.length > 0) {
      sent = (entries.at(-1) as Entry).position
      outlet.send(entries).catch(fail)
    } else if (out.count > 0) {
      if (await outlet.hasLostWork?.()) sent = done
    } else if (wasSeeded) {
      const [deeper] =
        maxDepth === undefined ? [] : await waitingEntries(store, plan.id, { after: 0, limit: 1 })
      if (!deeper) return
      maxDepth = (maxDepth as number) + 1
      done = sent = deeper.position - 1
      bell.notify()
    }
  }
}
