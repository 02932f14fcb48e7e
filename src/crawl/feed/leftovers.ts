// A page is compared with its cached result, to find what it still shows but no longer gives. A feed caches no rows,
// so its parts are compared with the stored records that they would lose.
import type { PartRange } from '../../document/parts/layout.ts'
import { getValue } from '../../extract/record-values.ts'
import type { ExtractedRecord } from '../../extract/types.ts'
import { loadUnseenRecords } from '../../store/crawl/feeds.ts'
import type { FrontierEntry } from '../../store/crawl/frontier.ts'
import { loadExistingRecords } from '../../store/crawl/records.ts'
import type { Store } from '../../store/store.ts'
import type { PageEvidence } from '../evidence.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import type { PartReader, PartResult, ReadPart } from './part-reader.ts'
import { describeFeedRecords } from './unchanged.ts'

const MAX_SOUGHT_RECORDS = 500

/** The part's result, with the values that its rows still show but no longer give. */
export async function findLostValues(store: Store, plan: CrawlPlan, part: ReadPart): Promise<PartResult> {
  const listEmpty = ({ group, values }: ExtractedRecord): GroupPlan['content'] =>
    (plan.groups[group] as GroupPlan).content.filter(({ name }) => getValue(values, name) === null)
  const incomplete = part.result.records.filter((record) => listEmpty(record).length > 0)
  const stored = await loadExistingRecords(store, plan.id, incomplete)
  const former = incomplete.flatMap((record) => {
    const old = stored.get(record.id)
    if (old?.removed_at !== null || old.crawl === plan.id) return []
    const values = JSON.parse(old.fields)
    return listEmpty(record).some(({ name }) => getValue(values, name) !== null) ? { ...record, values } : []
  })
  return former.length > 0 ? part.compareWith(former) : part.result
}

/** Whether a part has rows that gave no record, for no reason that the template states. */
export function hasUnreadRows({ groups }: CrawlPlan, { range, result }: ReadPart): boolean {
  const { records, rejections = [], duplicates = 0 } = result
  if (rejections.some(({ cause }) => cause === 'absent')) return true
  const rows = records.filter(({ group }) => groups[group]?.isList).length + duplicates + rejections.length
  return rows < range.rows && groups.some(({ isList, filtersRows }) => isList && !filtersRows)
}

/** Once all parts are committed, looks in these for the stored records that the feed has not given. */
export async function findLostRows(
  store: Store,
  plan: CrawlPlan,
  entry: FrontierEntry,
  reader: PartReader,
  ranges: PartRange[],
): Promise<PageEvidence[]> {
  const collections = plan.groups.flatMap(({ collection, accumulates }) => (accumulates ? [] : collection))
  if (ranges.length === 0 || collections.length === 0) return []
  const feed = { ...describeFeedRecords(plan, entry), collections }
  const unseen = await loadUnseenRecords(store, feed, plan.id, MAX_SOUGHT_RECORDS)
  const former = unseen.map(({ id, collection, fields }) => ({
    id,
    group: plan.groups.findIndex((group) => group.collection === collection),
    values: JSON.parse(fields),
  }))
  const found: PageEvidence[] = []
  for (const range of former.length > 0 ? ranges : []) {
    const { leftovers, unreadTexts } = await reader.compare(range, former)
    const ids = leftovers?.flatMap(({ id, fields }) => (fields ? [] : id)) ?? []
    if (unreadTexts) found.push({ unreadTexts })
    // The records that were not sought may be in such rows too.
    if (ids.length > 0)
      found.push({ leftovers: ids, hasUnknownRow: former.length === MAX_SOUGHT_RECORDS || undefined })
  }
  return found
}
