import type { Logger } from 'pino'
import { reportFailures } from '../../log.ts'
import { whileElected } from '../../store/postgres/leadership.ts'
import { checkDatabase } from '../../store/postgres/requirements.ts'
import { dropOldSharedState } from '../../store/postgres/shared-state.ts'
import type { Store } from '../../store/store.ts'
import type { Outlet } from '../dispatch.ts'
import type { Tools } from '../page-worker.ts'
import type { Models, Plan } from '../plan.ts'
import { queueOutlet } from './outlet.ts'
import { workOnCrawls } from './work.ts'

const TIDY_MS = 3600_000

export interface Member {
  url: string
  tools: Tools
  models: Models
  log: Logger
  works: boolean
  ready(): void
  lead(store: Store, until: AbortSignal, openOutlet: (plan: Plan) => Outlet): Promise<void>
}

/** Takes part in a cluster until stopped: one process at a time leads, and all may work on the pages. */
export async function joinCluster(
  { url: givenUrl, tools, models, log, works, lead, ready }: Member,
  stop: AbortSignal,
): Promise<void> {
  const url = await checkDatabase(givenUrl)
  ready()
  const failures = reportFailures(log, 'old login sessions cannot be deleted')
  const tidying = setInterval(
    () => dropOldSharedState(tools.store).then(failures.clear, failures.report),
    TIDY_MS,
  )
  await Promise.all([
    whileElected(url, tools.store, log, stop, (store, deposed) =>
      lead(store, deposed, (plan) => queueOutlet(store, plan, log)),
    ),
    works && workOnCrawls(tools, models, log, stop),
  ])
  clearInterval(tidying)
}
