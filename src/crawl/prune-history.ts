import { clamp } from 'es-toolkit'
import type { Logger } from 'pino'
import { reportFailures } from '../log.ts'
import { loadIndexState } from '../search/index/state.ts'
import { listMatchedCollections, loadMatchState } from '../store/matching/state.ts'
import { forgetRecords, listUnpruned, pruneChanges, scanForgettable } from '../store/prune.ts'
import { loadPrunedPoint } from '../store/pruned.ts'
import { findFirstWriteAfter } from '../store/query/writes.ts'
import type { DbContext, Store } from '../store/store.ts'
import { pause } from '../threads/pause.ts'
import { loadWebhooks } from './webhooks/outbox.ts'

/** Each pruning makes a reader who is still in the pruned part start again, so a twentieth of the age is let gather. */
const SLACK_SHARE = 0.05
const MAX_SLACK_MS = 86_400_000
const MIN_POLL_MS = 250
const MAX_POLL_MS = 600_000

async function listFollowingWebhooks(reader: DbContext): Promise<{ id: string; after_seq: number }[]> {
  return (await loadWebhooks(reader)).filter(({ events }) => events.includes('records.changed'))
}

/** The search index and matching learn of a removal from the record's row, so it must stay until they have. */
async function findForgettableSeq(store: Store): Promise<number> {
  const indexes = (await loadIndexState(store))?.indexes ?? []
  const seqs = [(await loadPrunedPoint(store)).seq, ...indexes.map(({ seq }) => seq + 1)]
  for (const name of await listMatchedCollections(store)) {
    const seen = (await loadMatchState(store, name))?.seq ?? 0
    const unseen = await findFirstWriteAfter(store, { collection: name, seq: seen })
    if (unseen) seqs.push(seen + 1)
  }
  return Math.min(...seqs)
}

/** Prunes the history before `cutoff`, as far as every webhook has come. */
export async function pruneHistory(store: Store, cutoff: number, stop: AbortSignal): Promise<void> {
  const pruneBatch = (): Promise<boolean> =>
    store.write(async (writer) => {
      const webhooks = await listFollowingWebhooks(writer)
      return pruneChanges(writer, cutoff, Math.min(...webhooks.map(({ after_seq }) => after_seq)))
    })
  while (!stop.aborted && (await pruneBatch()));
  const seq = await findForgettableSeq(store)
  for await (const nums of scanForgettable(store, seq)) {
    if (stop.aborted) return
    await store.write((writer) => forgetRecords(writer, nums, seq))
  }
}

/** Keeps history to about `maxAgeMs`, until stopped. */
export async function keepPruning(
  store: Store,
  maxAgeMs: number,
  log: Logger,
  stop: AbortSignal,
): Promise<void> {
  const slack = Math.min(maxAgeMs * SLACK_SHARE, MAX_SLACK_MS)
  const failures = reportFailures(log, 'history cannot be pruned')

  async function poll(): Promise<void> {
    const cutoff = Date.now() - maxAgeMs
    const [oldest] = await listUnpruned(store, 1)
    if (!oldest || oldest.at >= cutoff - slack) return
    const behind = (await listFollowingWebhooks(store)).find(({ after_seq }) => after_seq < oldest.seq)
    if (behind) throw new Error(`the webhook ${behind.id} has yet to be sent it. Mend or delete the webhook`)
    await pruneHistory(store, cutoff, stop)
  }

  while (!stop.aborted) {
    await poll().then(failures.clear, failures.report)
    await pause(clamp(slack, MIN_POLL_MS, MAX_POLL_MS), stop)
  }
}
