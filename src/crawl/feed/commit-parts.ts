import type { PartRange } from '../../document/parts/layout.ts'
import type { Store } from '../../store/store.ts'
import { type CommitCaches, commitVisits } from '../commit/commit.ts'
import type { CrawlPlan } from '../plan.ts'
import { loadCrawl } from '../state.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { Visit } from '../visit/visit.ts'
import type { FeedPass } from './changed-rows.ts'
import { HashTable, hashId } from './hash-table.ts'
import { findLostRows, findLostValues, hasUnreadRows } from './leftovers.ts'
import type { RowIndex } from './row-index.ts'
import { FeedSummary } from './summary.ts'

export interface CommitDeps {
  store: Store
  plan: CrawlPlan
  caches: CommitCaches
  closing: AbortSignal
}

export interface CommittedParts {
  summary: FeedSummary
  newRecordCount: number
  /** With every row's id, if each row was plain. */
  index: RowIndex | undefined
  hasRow: Visit['hasRow']
}

/** The worker is closing, or another has taken the feed over. */
export class FeedAbandoned extends Error {}

/** After a crash, a row may meet its own record. It repeats another row only if this pass has seen its id. */
function findRereads({ records }: PageResult, seen: HashTable): (id: string) => boolean {
  const repeats = new Set(records.flatMap(({ id }) => (seen.get(hashId(id)) > 0 ? id : [])))
  for (const { id } of records) seen.set(hashId(id), 1)
  return (id) => !repeats.has(id)
}

/** Commits each part in a transaction of its own, as trusted as the sample's visit. `isKnown` is false for a new page. */
export async function commitParts(
  { store, plan, caches, closing }: CommitDeps,
  { entry, state }: Visit,
  { reader, digest, index, unchanged }: FeedPass,
  isKnown: boolean,
): Promise<CommittedParts> {
  const wasBegun =
    !unchanged && (await loadCrawl(store, plan.id)).progress.feeds?.[entry.position] !== undefined
  const seen = wasBegun ? new HashTable() : undefined
  const summary = new FeedSummary(plan, unchanged)
  const hasRow = seen && !entry.firstState ? (id: string): boolean => seen.get(hashId(id)) > 0 : undefined
  const committed = { summary, newRecordCount: unchanged?.records ?? Number(wasBegun), index, hasRow }
  const unread: PartRange[] = []
  let count = 0
  for await (const part of reader.readAll()) {
    // An XML row whose element has another name lies in the frame, which any part has.
    if (hasUnreadRows(plan, part) || (count === 0 && reader.feed.format === 'xml')) unread.push(part.range)
    const rowRecords = committed.index?.pickRowRecords(part)
    if (rowRecords) committed.index?.addIds(rowRecords)
    else committed.index = undefined
    const read = isKnown ? await findLostValues(store, plan, part) : part.result
    const currencies = state === 'suspect' ? read.currencies : undefined
    const result = { ...read, emptyGroups: [], signature: undefined, currencies }
    const visit: Visit = { entry, state, result, part: { digest, index: count++ } }
    if (seen) visit.isReread = findRereads(result, seen)
    summary.add(visit, read)
    closing.throwIfAborted()
    await commitVisits(store, plan, [visit], caches)
    if (!visit.part?.isCurrent) throw new FeedAbandoned()
    committed.newRecordCount += visit.newRecordCount ?? 0
  }
  for (const evidence of isKnown ? await findLostRows(store, plan, entry, reader, unread) : [])
    summary.addEvidence(evidence)
  return committed
}
