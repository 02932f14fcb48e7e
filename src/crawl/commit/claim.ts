import { getValue, isSameValue } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { Plan } from '../plan.ts'
import { noteProblem, type Progress } from '../progress.ts'
import { findTally, type Tally } from '../tally.ts'
import type { Sighting, Stored } from './sightings.ts'

type Rival = Omit<Sighting, 'id' | 'parentId' | 'group'>

function rivalInStore(crawl: number, stored: Stored | undefined): Rival | undefined {
  if (stored?.crawl !== crawl) return undefined
  const { url, page_key: pageKey } = stored
  return { values: JSON.parse(stored.fields), url, pageKey, position: stored.position ?? 0, tallied: true }
}

function firstDifference(group: GroupPlan, values: Values, others: Values): string | undefined {
  return Object.keys(values).find(
    (name) =>
      group.fields.get(name)?.track !== false && !isSameValue(getValue(values, name), getValue(others, name)),
  )
}

/** A page that is believed goes before one that may not be, and then the earlier in discovery order. */
function beats(sighting: Sighting, rival: Rival): boolean {
  if (sighting.doubted || sighting.unlinked) return false
  if (rival.doubted || rival.unlinked) return true
  // A second look may only put right what the first would have taken away.
  if (sighting.isSecondLook) return rival.lossy === true && rival.pageKey === sighting.pageKey
  const rank = ({ dubious, isNewcomer }: Rival): number => Number(dubious ?? 0) + Number(isNewcomer ?? 0)
  return (rank(sighting) - rank(rival) || sighting.position - rival.position) < 0
}

export interface Claims {
  /** The sightings that beat all so far, in discovery order. */
  winners: Sighting[]
  /** The page of each sighting that lost to a different record with its key. */
  collisions: number[]
}

/** Of all sightings of one record in a crawl just one counts, whichever was committed first. */
export function claim(
  plan: Plan,
  progress: Progress,
  sightings: Sighting[],
  earlier: { stored: Map<string, Stored>; staged: Map<string, Sighting> },
): Claims {
  const winners = new Map<string, Sighting>()
  const collisions: number[] = []
  for (const sighting of sightings) {
    const { id, url } = sighting
    const rival = winners.get(id) ?? earlier.staged.get(id) ?? rivalInStore(plan.id, earlier.stored.get(id))
    if (rival) {
      const group = plan.groups[sighting.group] as GroupPlan
      if (!sighting.isSecondLook) progress.hasRepeats = true
      const wins = beats(sighting, rival)
      if (![sighting, rival].some((one) => one.doubted || one.unlinked) && !sighting.isSecondLook) {
        const field = firstDifference(group, sighting.values, rival.values)
        if (field) {
          const message = `Two different records have the same key; the one from ${wins ? url : rival.url} is kept. Add a field to \`key\``
          noteProblem(progress, { message, collection: group.collection, field }, wins ? rival.url : url)
          collisions.push(sighting.position)
        } else progress.duplicates++
      }
      if (!wins) continue
      if (rival.doubted && rival.tallied) {
        const tally = findTally(progress.tallies, group.collection) as Tally
        tally.records--
        tally.doubted--
      } else sighting.tallied = rival.tallied
    }
    winners.set(id, sighting)
  }
  return { winners: [...winners.values()], collisions }
}
