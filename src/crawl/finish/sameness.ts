import { hash } from 'node:crypto'
import { valueIn } from '../../store/records.ts'
import type { Reader } from '../../store/store.ts'
import { allStaged } from '../commit/sightings.ts'
import type { GroupPlan, Plan } from '../plan.ts'
import { SAMPLE_PAGES } from '../progress.ts'
import type { Collapse } from '../shapes.ts'

const LEAST_FORMER_VALUES = 5
const SHOWN_CHARACTERS = 80

/**
 * A block page may fill every field that a record had, so that no fill rate falls. It shows by giving one
 * text to records that each had their own.
 */
export async function findSameness(reader: Reader, plan: Plan): Promise<Collapse[]> {
  const takeovers = new Map<string, { former: Set<string>; pages: string[] }>()
  const collapses = new Map<string, Collapse>()
  const digest = (value: unknown): string => hash('sha1', JSON.stringify(value))

  for await (const sightings of allStaged(reader, plan.id)) {
    for (const { group, values, url, replaces = {} } of sightings) {
      const { collection, fromPage } = plan.groups[group] as GroupPlan
      for (const [field, former] of Object.entries(replaces)) {
        const value = valueIn(values, field)
        if (value === null || !fromPage.has(field)) continue
        const key = digest([collection, field, value])
        const takeover = takeovers.get(key) ?? { former: new Set(), pages: [] }
        takeovers.set(key, takeover)
        if (takeover.pages.length < SAMPLE_PAGES) takeover.pages.push(url)
        if (takeover.former.add(digest(former)).size < LEAST_FORMER_VALUES) continue
        const text = String(value).slice(0, SHOWN_CHARACTERS).toWellFormed()
        const message = `${collection}.${field} now reads "${text}" in records that each had their own value`
        collapses.set(`${collection}.${field}`, { collection, field, message, samplePages: takeover.pages })
      }
    }
  }
  return [...collapses.values()]
}
