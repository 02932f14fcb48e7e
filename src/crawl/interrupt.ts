import type { Logger } from 'pino'
import { errorMessage, GleaneryError } from '../errors.ts'
import { isOutage } from '../store/outage.ts'
import type { Store } from '../store/store.ts'
import { endCrawl, whileRunning } from './state.ts'

/** An error fails the crawl, unless it is an outage, after which the crawl goes on from its frontier. */
export async function interruptCrawl(store: Store, log: Logger, id: number, error: unknown): Promise<void> {
  const outage = isOutage(error)
  const unexpected = !outage && !(error instanceof GleaneryError)
  log.error({ crawl: id, ...(unexpected && { err: error }) }, `crawl interrupted: ${errorMessage(error)}`)
  if (outage) return
  // On a full disk this may fail too. The crawl then goes on once there is room.
  await whileRunning(store, id, (writer, crawl) =>
    endCrawl(writer, crawl, 'failed', errorMessage(error)),
  ).catch((failure) => log.error({ crawl: id }, `crawl cannot be marked as failed: ${errorMessage(failure)}`))
}
