import { type RecordWrite, touchRecords, writeRecords } from '../../store/records.ts'
import type { Writer } from '../../store/store.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { Plan } from '../plan.ts'
import type { Progress } from '../progress.ts'
import { type Difference, findDifference } from './difference.ts'
import type { Sighting, Stored } from './sightings.ts'

/** A sighting beside what the store has of its record. */
export interface Comparison {
  sighting: Sighting
  group: GroupPlan
  stored: Stored | undefined
  isLive: boolean
  json: string
  difference: Difference | undefined
}

export function compareWithStore(
  plan: Plan,
  sighting: Sighting,
  storedById: Map<string, Stored>,
): Comparison {
  const group = plan.groups[sighting.group] as GroupPlan
  const stored = storedById.get(sighting.id)
  const json = JSON.stringify(sighting.values)
  const difference = stored && findDifference(group, stored, sighting.values, json)
  return { sighting, group, stored, isLive: stored?.removed_at === null, json, difference }
}

/** Writes sightings into the store. */
export async function applySightings(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  comparisons: Comparison[],
): Promise<void> {
  const now = Date.now()
  const writes: RecordWrite[] = []
  const touched: number[] = []

  for (const { sighting, group, stored, isLive, json, difference } of comparisons) {
    const kind = !isLive ? 'added' : difference?.previous ? 'changed' : 'unchanged'
    // A page that is no longer linked keeps its record current, but the crawl has not reached the record.
    const crawl = sighting.unlinked && stored ? stored.crawl : plan.id
    if (stored?.crawl !== plan.id && (crawl === plan.id || kind === 'changed')) progress.records[kind]++
    const same = stored && isLive && !difference
    if (same && crawl === plan.id && stored.page_key === sighting.pageKey && stored.url === sighting.url) {
      touched.push(stored.num)
      continue
    }
    writes.push({
      num: stored?.num,
      seq: same ? stored.seq : undefined,
      id: sighting.id,
      collection: group.collection,
      template: plan.template.name,
      parent_id: sighting.parentId ?? null,
      fields: difference ? JSON.stringify(difference.merged) : (stored?.fields ?? json),
      url: sighting.url,
      page_key: sighting.pageKey,
      crawl,
      first_seen: now,
      last_seen: now,
      removed_at: null,
      change:
        stored && kind !== 'unchanged'
          ? { kind, previous: isLive ? difference?.previous : undefined }
          : undefined,
    })
  }

  await writeRecords(writer, writes, plan.id)
  await touchRecords(writer, touched, plan.id, now)
}
