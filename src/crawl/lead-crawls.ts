import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { messageOf } from '../errors.ts'
import { watch } from '../store/watch.ts'
import { Bell } from '../threads/bell.ts'
import { beginCrawl, prunePageLists } from './begin.ts'
import { interruptCrawl } from './interrupt.ts'
import { type LeaderTools, runCrawl } from './run.ts'
import { queueDueCrawls } from './schedule.ts'
import { ACTIVE, loadCrawl } from './state.ts'

const CRAWLS_AT_ONCE = 16
const RETRY_MS = 1000

/** Runs one crawl. If it is still running afterwards, it is taken up again. */
async function lead(tools: LeaderTools, log: Logger, id: number, stop: AbortSignal): Promise<void> {
  const { store } = tools
  try {
    const crawl = await beginCrawl(store, id)
    if (crawl.status !== 'running') return
    log.info({ crawl: id, template: crawl.template }, 'crawl running')
    await runCrawl(tools, crawl, stop)
    const { status, template, progress } = await loadCrawl(store, id)
    if (status === 'running') return
    log.info({ crawl: id, template, status, pages: progress.pages, records: progress.records }, 'crawl ended')
    await prunePageLists(store, template)
  } catch (error) {
    if (stop.aborted) return
    await interruptCrawl(store, log, id, error)
    await sleep(RETRY_MS, undefined, { signal: stop }).catch(() => {})
  }
}

export interface LeadOptions {
  /** Lead just this template's crawls, and fire no schedules. */
  onlyTemplate?: string
}

/** Starts queued and scheduled crawls, one of a template at a time, and resumes running ones, until stopped. */
export async function leadCrawls(
  tools: LeaderTools,
  log: Logger,
  stop: AbortSignal,
  { onlyTemplate }: LeadOptions,
): Promise<void> {
  const { store } = tools
  const bell = new Bell()
  const leads = new Map<string, { id: number; cancel: AbortController; ended: Promise<void> }>()

  async function look(): Promise<void> {
    if (onlyTemplate === undefined) await queueDueCrawls(store)
    const active = await store.db
      .selectFrom('crawls')
      .select(['id', 'template'])
      .where('status', 'in', ACTIVE)
      .orderBy('status', 'desc')
      .orderBy('id')
      .execute()
    for (const { id, cancel } of leads.values()) if (!active.some((crawl) => crawl.id === id)) cancel.abort()
    for (const { id, template } of active) {
      if (stop.aborted || leads.size >= CRAWLS_AT_ONCE) break
      if (leads.has(template) || template !== (onlyTemplate ?? template)) continue
      const cancel = new AbortController()
      const ended = lead(tools, log, id, cancel.signal).finally(() => {
        leads.delete(template)
        bell.ring()
      })
      leads.set(template, { id, cancel, ended })
    }
  }

  for await (const _ of watch(store, ['crawls', 'catalog'], stop, bell)) {
    await look().catch((error) => log.error(`crawls cannot be started: ${messageOf(error)}`))
  }
  for (const { cancel } of leads.values()) cancel.abort()
  await Promise.all([...leads.values()].map(({ ended }) => ended))
}
