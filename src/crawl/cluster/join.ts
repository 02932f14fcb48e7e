import type { Logger } from 'pino'
import type { Outlet } from '../dispatch.ts'
import type { Tools } from '../page-worker.ts'
import type { Models, Plan } from '../plan.ts'
import { whileElected } from './election.ts'
import { queueOutlet } from './queue.ts'
import { dropOldSharedState } from './shared-state.ts'
import { workOnCrawls } from './work.ts'

const TIDY_MS = 3600_000

export interface Member {
  url: string
  tools: Tools
  models: Models
  log: Logger
  works: boolean
  lead(until: AbortSignal, openOutlet: (plan: Plan) => Outlet): Promise<void>
}

/** Takes part in a cluster until stopped: one process at a time leads, and all may work on the pages. */
export async function joinCluster(
  { url, tools, models, log, works, lead }: Member,
  stop: AbortSignal,
): Promise<void> {
  const tidying = setInterval(() => dropOldSharedState(tools.store).catch(() => {}), TIDY_MS)
  await Promise.all([
    whileElected(url, stop, (deposed) => lead(deposed, (plan) => queueOutlet(url, plan))),
    works && workOnCrawls(tools, models, url, log, stop),
  ])
  clearInterval(tidying)
}
