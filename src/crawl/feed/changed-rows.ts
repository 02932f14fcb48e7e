// Of a feed that has changed a little, only the new rows are read. The records of the others are confirmed in one step.
import { hash } from 'node:crypto'
import { loadRowIndex } from '../../store/crawl/feeds.ts'
import type { FrontierEntry } from '../../store/crawl/frontier.ts'
import { loadExistingRecords } from '../../store/crawl/records.ts'
import type { Store } from '../../store/store.ts'
import type { CrawlPlan } from '../plan.ts'
import { type CollectionStats, subtractRecords } from '../stats.ts'
import type { PartReader } from './part-reader.ts'
import { isPlain, RowIndex } from './row-index.ts'
import type { FeedCounts } from './summary.ts'
import { confirmUnchanged, describeFeedRecords } from './unchanged.ts'

/** With more, reading all costs little more, and the health check needs all values counted afresh. */
const MAX_CHANGED_SHARE = 0.1
const MAX_CHANGED_BYTES = 20 * 2 ** 20
/** A path that steps out of its row may read anything around it. */
const STEPS_OUT = /"json":"[$@]?\^/

/** The rows of a feed that are to be read, and what is known of the others. */
export interface FeedPass {
  reader: PartReader
  /** Identifies these rows, for resuming. */
  digest: string
  index?: RowIndex
  unchanged?: CollectionStats
}

/** An index with no ids yet, if each of the feed's rows may give a record by itself. */
export function indexRows({ groups }: CrawlPlan, { feed }: PartReader): RowIndex | undefined {
  const rows = groups.length === 1 && groups[0]?.hasKey ? feed.listRows() : undefined
  return rows && RowIndex.ofRows(rows, feed.rows)
}

/** A hash of all but its own bytes that a row's record depends on. */
export function hashRowContext(plan: CrawlPlan, entry: FrontierEntry, reader: PartReader): string {
  const frame = reader.feed.frame.toString('latin1')
  // A header often has the time or a count. Where a field reads one, it is among the reader's values.
  const shape =
    STEPS_OUT.test(JSON.stringify(plan.template.extract)) || /xml:base|<!ENTITY/.test(frame)
      ? frame
      : frame.replace(/\d+/g, '0')
  return hash(
    'sha1',
    JSON.stringify([plan.version, plan.stamp, entry.task.request, reader.context, shape]),
    'base64url',
  )
}

/** Confirms the records of the rows that the last crawl read too, and gives the others. Undefined if all must be read. */
export async function skipKnownRows(
  store: Store,
  plan: CrawlPlan,
  entry: FrontierEntry,
  all: FeedPass,
  counts: FeedCounts,
): Promise<FeedPass | undefined> {
  const { index: stamp } = counts
  if (!all.index || stamp?.context !== hashRowContext(plan, entry, all.reader)) return undefined
  const earlier = await loadRowIndex(store, describeFeedRecords(plan, entry), stamp.crawl)
  if (!earlier) return undefined
  const { index, changed, goneIds } = all.index.compare(new RowIndex(earlier))
  if (Math.max(changed.length, goneIds.length) > index.size * MAX_CHANGED_SHARE) return undefined
  const reader = await all.reader.select(changed, MAX_CHANGED_BYTES)
  if (!reader) return undefined
  for await (const part of reader.readAll()) if (!isPlain(part)) return undefined

  const gone = [
    ...(
      await loadExistingRecords(
        store,
        plan.id,
        goneIds.map((id) => ({ id })),
      )
    ).values(),
  ]
  if (gone.length < goneIds.length) return undefined
  const unchanged = subtractRecords(counts.tallies[0] as CollectionStats, gone)
  const digest = `${all.digest} changed`
  const isConfirmed = await confirmUnchanged(
    store,
    plan,
    entry,
    { ...counts, tallies: [unchanged] },
    {
      next: { digest, parts: 0 },
      except: gone.map(({ num }) => num),
    },
  )
  return isConfirmed ? { reader, digest, index, unchanged } : undefined
}
