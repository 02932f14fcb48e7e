import type { Logger } from 'pino'
import type { Engine } from '../crawl/start-engine.ts'
import { errorFromIssues, type Issue } from '../errors.ts'
import { readIndexHealth } from '../search/index/health.ts'
import { probeStore } from '../store/probe.ts'
import type { Store } from '../store/store.ts'
import { Job } from '../threads/job.ts'

const PROBE_TIMEOUT_MS = 3000

/** Gives the function that throws `unavailable` unless every part works. Anyone may ask, so causes go to the log. */
export function createReadinessCheck(
  store: Store,
  engine: Pick<Engine, 'findFault'>,
  log: Logger,
): () => Promise<void> {
  async function findStoreIssues(): Promise<Issue[]> {
    const job = new Job({ id: 'readiness', isAdmin: false }, PROBE_TIMEOUT_MS)
    try {
      const [index, { isReadOnly }] = await job.run(() =>
        Promise.all([readIndexHealth(store), probeStore(store.readerFor(job))]),
      )
      if (isReadOnly) return [{ path: 'store', message: 'is read-only' }]
      return index.stuck ? [{ path: 'index', message: `has been held up since ${index.since}` }] : []
    } catch (error) {
      // The job's own error advises on queries, and on a setting that plays no part here.
      const isLate = error === job.reason
      const message = isLate ? `gave no answer within ${PROBE_TIMEOUT_MS / 1000} s` : 'cannot be read'
      log.warn(isLate ? {} : { err: error }, `the readiness check failed: the store ${message}`)
      return [{ path: 'store', message }]
    } finally {
      job.stop()
    }
  }

  return async () => {
    const issues = await findStoreIssues()
    const fault = engine.findFault()
    if (fault) issues.push({ path: 'engine', message: fault })
    if (issues.length > 0) throw errorFromIssues('unavailable', issues)
  }
}
