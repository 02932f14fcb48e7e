import type { Values } from '../../extract/types.ts'
import {
  isEmpty,
  type RecordWrite,
  sameValue,
  touchRecords,
  valueIn,
  writeRecords,
} from '../../store/records.ts'
import type { Writer } from '../../store/store.ts'
import type { GroupPlan, Plan } from '../plan.ts'
import type { Progress } from '../progress.ts'
import { keptNothing } from '../visit/suspicion.ts'
import type { Sighting, Stored } from './sightings.ts'

interface Difference {
  /** Stored fields that the template no longer reads, or could not read this time, stay. */
  merged: Values
  /** The old values of the tracked fields that differ. */
  previous: Values | undefined
  empties: boolean
  /** The page's one record has only new words, as a block page would give it. */
  rewrites: boolean
}

function differenceOf(
  group: GroupPlan,
  stored: Stored,
  values: Values,
  json: string,
): Difference | undefined {
  if (json === stored.fields) return undefined
  const before: Values = JSON.parse(stored.fields)
  const names = Object.keys(values).filter((name) => !sameValue(valueIn(before, name), valueIn(values, name)))
  if (names.length === 0) return undefined
  const tracked = names.filter((name) => !group.untracked.has(name))
  return {
    merged: { ...before, ...values },
    previous:
      tracked.length > 0
        ? Object.fromEntries(tracked.map((name) => [name, valueIn(before, name)]))
        : undefined,
    empties: names.some((name) => isEmpty(valueIn(values, name)) && !isEmpty(valueIn(before, name))),
    rewrites: !group.repeated && tracked.length > 0 && keptNothing(group, before, values),
  }
}

/** The page that gave the stored values may yet give them again, and would then win. */
function isContested(stored: Stored, sighting: Sighting): boolean {
  return stored.page_key !== sighting.pageKey && (stored.state === null || stored.state === 'waiting')
}

/**
 * Writes sightings into the store. During the crawl, those that would take something away are not
 * written but returned, to wait for its health check.
 */
export async function applySightings(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  sightings: Sighting[],
  storedById: Map<string, Stored>,
  when: 'during the crawl' | 'at its end',
): Promise<Sighting[]> {
  const now = Date.now()
  const writes: RecordWrite[] = []
  const touched: number[] = []
  const deferred: Sighting[] = []

  for (const sighting of sightings) {
    const group = plan.groups[sighting.group] as GroupPlan
    const stored = storedById.get(sighting.id)
    const live = stored?.removed_at === null
    const json = JSON.stringify(sighting.values)
    const difference = stored && differenceOf(group, stored, sighting.values, json)
    const risky =
      sighting.doubted ||
      (live && difference && (difference.empties || difference.rewrites || isContested(stored, sighting)))
    if (risky && when === 'during the crawl') {
      deferred.push(difference?.rewrites ? { ...sighting, replaces: difference.previous } : sighting)
      continue
    }

    const kind = !live ? 'added' : difference?.previous ? 'changed' : 'unchanged'
    if (stored?.crawl !== plan.id) progress.records[kind]++
    const same = live && !difference
    if (same && stored.page_key === sighting.pageKey && stored.url === sighting.url) {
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
      crawl: plan.id,
      first_seen: now,
      last_seen: now,
      removed_at: null,
      change:
        stored && kind !== 'unchanged'
          ? { kind, previous: live ? difference?.previous : undefined }
          : undefined,
    })
  }

  await writeRecords(writer, writes, plan.id)
  await touchRecords(writer, touched, plan.id, now)
  return deferred
}
