import type { Values } from '../../extract/types.ts'
import { sameValue, valueIn } from '../../store/records.ts'
import type { GroupPlan, Plan } from '../plan.ts'
import { noteProblem, type Progress } from '../progress.ts'
import type { Sighting, Stored } from './sightings.ts'

type Rival = Pick<Sighting, 'values' | 'url' | 'position' | 'doubted' | 'tallied'>

function rivalInStore(crawl: number, stored: Stored | undefined): Rival | undefined {
  if (stored?.crawl !== crawl) return undefined
  return { values: JSON.parse(stored.fields), url: stored.url, position: stored.position ?? 0, tallied: true }
}

function firstDifference(group: GroupPlan, values: Values, others: Values): string | undefined {
  return Object.keys(values).find(
    (name) => !group.untracked.has(name) && !sameValue(valueIn(values, name), valueIn(others, name)),
  )
}

/**
 * Of all sightings of one record in a crawl, the earliest in discovery order counts, whichever was committed
 * first. Gives the sightings, in that order, that beat all so far.
 */
export function claim(
  plan: Plan,
  progress: Progress,
  sightings: Sighting[],
  earlier: { stored: Map<string, Stored>; staged: Map<string, Sighting> },
): Sighting[] {
  const winners = new Map<string, Sighting>()
  for (const sighting of sightings) {
    const { id, url } = sighting
    const rival = winners.get(id) ?? earlier.staged.get(id) ?? rivalInStore(plan.id, earlier.stored.get(id))
    if (rival) {
      if (sighting.doubted) continue
      const wins = rival.doubted || sighting.position < rival.position
      const group = plan.groups[sighting.group] as GroupPlan
      const field = !rival.doubted && firstDifference(group, sighting.values, rival.values)
      if (field) {
        const message = `Two different records have the same key; the one from ${wins ? url : rival.url} is kept`
        noteProblem(progress, { message, collection: group.collection, field }, wins ? rival.url : url)
      }
      if (!wins) continue
      sighting.tallied = rival.tallied
    }
    winners.set(id, sighting)
  }
  return [...winners.values()]
}
