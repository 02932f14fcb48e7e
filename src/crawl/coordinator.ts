import { addAbortListener } from 'node:events'
import { uniqBy } from 'es-toolkit'
import type { Logger } from 'pino'
import { errorMessage } from '../errors.ts'
import { reportFailures } from '../log.ts'
import { listCrawls } from '../store/crawl/crawls.ts'
import { loadCurrentTemplates } from '../store/templates.ts'
import { watch } from '../store/watch.ts'
import { AsyncEvent } from '../threads/async-event.ts'
import { pause } from '../threads/pause.ts'
import { beginCrawl, prunePageLists } from './begin.ts'
import type { WorkQueue } from './dispatch.ts'
import { expireRecords } from './expire.ts'
import { interruptCrawl } from './interrupt.ts'
import type { CrawlPlan } from './plan.ts'
import { BROWSER_SLOTS, planTimeSlices, type SlotRequest } from './policy/time-slices.ts'
import { type LeaderDeps, runCrawl } from './run.ts'
import { queueDueCrawls } from './schedule.ts'
import { ACTIVE_STATUSES, loadCrawl } from './state.ts'

const RETRY_MS = 1000
/** Pages that are out at once, which the running crawls share. */
const MAX_PAGES_IN_FLIGHT = 24_000

/** Runs one crawl. If it is still running afterwards, it is taken up again. */
async function superviseCrawl(deps: LeaderDeps, log: Logger, id: number, stop: AbortSignal): Promise<void> {
  const { store } = deps
  try {
    const crawl = await beginCrawl(store, id)
    if (crawl.status !== 'running') return
    log.info({ crawl: id, template: crawl.template }, 'crawl running')
    await runCrawl(deps, crawl, stop)
    const { status, template, progress } = await loadCrawl(store, id)
    if (status === 'running') return
    log.info({ crawl: id, template, status, pages: progress.pages, records: progress.records }, 'crawl ended')
    await prunePageLists(store, template)
  } catch (error) {
    // Stopping aborts requests, and that is not the crawl's failure.
    if (stop.aborted) return log.info({ crawl: id }, `crawl stopped: ${errorMessage(error)}`)
    await interruptCrawl(store, log, id, error)
    await pause(RETRY_MS, stop)
  }
}

export interface CoordinatorOptions {
  /** Lead just this template's crawls, and fire no schedules. */
  onlyTemplate?: string
}

/** The one crawl of a template that runs, or is next to. */
interface ActiveCrawl extends SlotRequest {
  id: number
  turn?: { began: number; cancel: AbortController; ended: Promise<void> }
}

/** Starts queued and scheduled crawls, one of a template at a time, and resumes running ones, until stopped. */
export async function coordinateCrawls(
  deps: LeaderDeps,
  log: Logger,
  stop: AbortSignal,
  { onlyTemplate }: CoordinatorOptions,
): Promise<void> {
  const { store } = deps
  const bell = new AsyncEvent()
  const candidates = new Map<string, ActiveCrawl>()
  const failures = reportFailures(log, 'crawls cannot be started')
  let running = 0

  function openQueue(plan: CrawlPlan): WorkQueue {
    const queue = deps.openQueue(plan)
    return {
      ...queue,
      get maxInFlight() {
        return Math.min(
          queue.maxInFlight,
          Math.max(2 * queue.minBatchSize, Math.floor(MAX_PAGES_IN_FLIGHT / running)),
        )
      },
    }
  }

  function start(candidate: ActiveCrawl): void {
    const cancel = new AbortController()
    running++
    const ended = superviseCrawl({ ...deps, openQueue }, log, candidate.id, cancel.signal).finally(() => {
      running--
      candidate.turn = undefined
      bell.notify()
    })
    candidate.turn = { began: performance.now(), cancel, ended }
  }

  async function updateCandidates(): Promise<void> {
    // A running crawl goes before a queued one, and an older before a newer. The order is that of starting, too.
    const active = (await listCrawls(store, { statuses: ACTIVE_STATUSES }))
      .reverse()
      .sort((a, b) => Number(b.status === 'running') - Number(a.status === 'running'))
    const firsts = new Map(
      uniqBy(active, ({ template }) => template).map(({ id, template }) => [template, id]),
    )
    for (const [template, { id, turn }] of candidates) {
      if (firsts.get(template) === id) continue
      if (turn) turn.cancel.abort()
      else candidates.delete(template)
    }
    for (const [template, id] of firsts) {
      if (candidates.has(template) || template !== (onlyTemplate ?? template)) continue
      const [current] = await loadCurrentTemplates(store, template)
      candidates.set(template, {
        id,
        pauses: 0,
        slots: current?.template.fetch?.render ? BROWSER_SLOTS : 1,
      })
    }
  }

  async function poll(): Promise<void> {
    if (onlyTemplate === undefined) await queueDueCrawls(store)
    await updateCandidates()
    if (stop.aborted) return
    for (const candidate of candidates.values()) {
      candidate.runningMs = candidate.turn && performance.now() - candidate.turn.began
      candidate.isStopping = candidate.turn?.cancel.signal.aborted
    }
    const turns = planTimeSlices([...candidates.values()])
    for (const candidate of turns.start) start(candidate)
    for (const candidate of turns.pause) {
      log.info({ crawl: candidate.id }, 'crawl paused to give another its turn')
      candidate.pauses++
      candidate.turn?.cancel.abort()
    }
  }

  // A leader that is deposed must stop at once, even while `look` waits for the database.
  const stopping = addAbortListener(stop, () => {
    for (const { turn } of candidates.values()) turn?.cancel.abort()
  })
  const expiring = expireRecords(store, log, stop, onlyTemplate)
  for await (const _ of watch(store, ['crawls', 'catalog'], stop, bell)) {
    await poll().then(failures.clear, failures.report)
  }
  await Promise.all([expiring, ...[...candidates.values()].map(({ turn }) => turn?.ended)])
  stopping[Symbol.dispose]()
}
