// Of a feed that has changed a little, only the new rows are read. The records of the others are confirmed in one step.
import { hash } from 'node:crypto'
import { loadRowIndex } from '../../store/crawl/feeds.ts'
import type { FrontierEntry } from '../../store/crawl/frontier.ts'
import { loadExistingRecords } from '../../store/crawl/records.ts'
import type { Store } from '../../store/store.ts'
import type { CrawlPlan } from '../plan.ts'
import { type CollectionStats, subtractRecords } from '../stats.ts'
import type { PartReader } from './part-reader.ts'
import { readRowFrame } from './row-frame.ts'
import { RowIndex } from './row-index.ts'
import type { FeedCounts } from './summary.ts'
import { confirmUnchanged, describeFeedRecords } from './unchanged.ts'

/** With more, reading all costs little more, and the health check needs all values counted afresh. */
const MAX_CHANGED_SHARE = 0.1
const MAX_CHANGED_BYTES = 20 * 2 ** 20

/** The rows of a feed that are to be read, and what is known of the others. */
export interface FeedPass {
  reader: PartReader
  /** Identifies these rows, for resuming. */
  digest: string
  index?: RowIndex
  /** Hashes all but its own bytes that a row's record depends on, which is known once a part has been read. */
  hashContext?: () => string
  unchanged?: CollectionStats
}

/** An index with no ids yet, if each of the feed's rows may give a record by itself. */
export async function indexRows(
  plan: CrawlPlan,
  entry: FrontierEntry,
  reader: PartReader,
): Promise<Pick<FeedPass, 'index' | 'hashContext'>> {
  const { groups } = plan
  const rows = groups.length === 1 && groups[0]?.hasKey ? reader.feed.listRows() : undefined
  const frame = rows && (await readRowFrame(plan, reader))
  if (!rows || !frame) return {}
  return {
    index: RowIndex.ofRows(rows, reader.feed.rows, frame.ids),
    hashContext: () =>
      hash(
        'sha1',
        JSON.stringify([plan.version, plan.stamp, entry.task.request, reader.context, frame.shape]),
        'base64url',
      ),
  }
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
  if (!all.index || !stamp || stamp.context !== all.hashContext?.()) return undefined
  const stored = await loadRowIndex(store, describeFeedRecords(plan, entry), stamp.crawl)
  if (!stored) return undefined
  const earlier = new RowIndex(stored)
  const { index, changed, goneIds } = all.index.compare(earlier)
  if (Math.max(changed.length, goneIds.length) > index.size * MAX_CHANGED_SHARE) return undefined
  const reader = await all.reader.select(changed, MAX_CHANGED_BYTES)
  if (!reader) return undefined
  const ids = new Set<string>()
  for await (const part of reader.readAll()) {
    if (!index.pickRowRecords(part)) return undefined
    for (const { id } of part.result.records) ids.add(id)
  }
  for (const id of goneIds) ids.delete(id)
  // Of two rows with one key the earlier counts, which only a reading in order can tell.
  if (earlier.hasAny(ids)) return undefined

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
