// The records that have waited for a crawl's end.
import { hash } from 'node:crypto'
import { getValue, isEmpty } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import type { Writer } from '../../store/store.ts'
import { applySightings, compareWithStore } from '../commit/apply.ts'
import { tallySighting } from '../commit/screen.ts'
import { allStaged, loadStored, type Sighting, stage, unstage } from '../commit/sightings.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { Plan } from '../plan.ts'
import type { Progress } from '../progress.ts'
import type { Collapse } from '../shapes.ts'
import { addSample, findTally, type Tally } from '../tally.ts'

const HUGE_JUMP_FACTOR = 50
const MIN_FORMER_VALUES = 5
const MAX_SAMPLED_ROWS = 5000

/** What the waiting records would do to one field. */
export interface FieldChanges {
  /** Values that are lost although their pages still show them. */
  leftovers: number
  up: number
  down: number
  huge: number
  /** Numbers that have become nothing. */
  zeroed: number
  /** On some page most of the numbers jump. */
  pageJumps: boolean
  /** One text that has taken the place of many different ones. */
  takeover?: string
  samplePages: string[]
}

export interface StagedChanges {
  /** By `collection.field`. */
  fields: Map<string, FieldChanges>
  /** What new records say apart from their keys, from `describeContent`. */
  freshRows: Set<string>
}

export function describeContent({ collection, content }: GroupPlan, values: Values): string | undefined {
  const parts = content.filter(({ isKey }) => !isKey).map(({ name }) => getValue(values, name))
  return parts.some((part) => part !== null) ? hash('sha1', JSON.stringify([collection, parts])) : undefined
}

/** Tallies the records that could not be counted before, and sums up what all that wait would change. */
export async function surveyStaged(writer: Writer, plan: Plan, progress: Progress): Promise<StagedChanges> {
  const changes: StagedChanges = { fields: new Map(), freshRows: new Set() }
  const formerValues = new Map<string, Set<string>>()
  const note = (collection: string, field: string, url: string): FieldChanges => {
    const noted = changes.fields.get(`${collection}.${field}`) ?? {
      leftovers: 0,
      up: 0,
      down: 0,
      huge: 0,
      zeroed: 0,
      pageJumps: false,
      samplePages: [],
    }
    changes.fields.set(`${collection}.${field}`, noted)
    addSample(noted.samplePages, url)
    return noted
  }
  for await (const staged of progress.hasStaged ? allStaged(writer, plan.id) : []) {
    const untallied = staged.filter(({ tallied, unlinked }) => !tallied && !unlinked)
    for (const sighting of untallied)
      tallySighting(progress, plan.groups[sighting.group]?.collection as string, sighting)
    await stage(writer, plan.id, progress, untallied)
    for (const { doubted, unlinked, url, values, ...sighting } of staged) {
      if ((doubted && !sighting.isRefusal) || unlinked) continue
      const group = plan.groups[sighting.group] as GroupPlan
      const content =
        sighting.isFresh &&
        !doubted &&
        changes.freshRows.size < MAX_SAMPLED_ROWS &&
        describeContent(group, values)
      if (content) changes.freshRows.add(content)
      for (const field of sighting.leftovers ?? []) note(group.collection, field, url).leftovers++
      for (const [field, factor] of Object.entries(sighting.jumps ?? {})) {
        const noted = note(group.collection, field, url)
        noted[factor > 1 ? 'up' : 'down']++
        if (factor >= HUGE_JUMP_FACTOR || (factor > 0 && factor <= 1 / HUGE_JUMP_FACTOR)) noted.huge++
        if (factor === 0) noted.zeroed++
        noted.pageJumps ||= sighting.pageJumps === true
      }
      // A block page may fill every field that a record had. It shows by giving one text to records that each had their own.
      for (const [field, former] of Object.entries(sighting.replaces ?? {})) {
        const value = getValue(values, field)
        if (value === null || !group.fields.get(field)?.fromPage) continue
        const key = hash('sha1', JSON.stringify([group.collection, field, value]))
        const formers = (formerValues.get(key) ?? new Set()).add(hash('sha1', JSON.stringify(former)))
        formerValues.set(key, formers)
        if (formers.size >= MIN_FORMER_VALUES) note(group.collection, field, url).takeover = String(value)
      }
    }
  }
  return changes
}

async function applySome(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  choose: (sighting: Sighting) => Sighting | undefined,
): Promise<void> {
  for await (const staged of progress.hasStaged ? allStaged(writer, plan.id) : []) {
    const chosen = staged.flatMap((sighting) => choose(sighting) ?? [])
    const stored = await loadStored(
      writer,
      plan.id,
      chosen.map(({ id }) => id),
    )
    await applySightings(
      writer,
      plan,
      progress,
      chosen.map((sighting) => compareWithStore(plan, sighting, stored)),
    )
    // What is held back stays, in case an admin accepts it.
    await unstage(
      writer,
      plan.id,
      chosen.filter(({ leftovers, unlinked }) => !unlinked && (!leftovers || progress.accepted)),
    )
  }
}

/** A value that is still on its page is kept. `unbelieved` are the pages that give no record even when accepted. */
export function applyStaged(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  unbelieved: Set<string>,
): Promise<void> {
  return applySome(writer, plan, progress, (sighting) => {
    const { doubted, leftovers = [], values, pageKey, group, unlinked } = sighting
    if (doubted && (!progress.accepted || unlinked || unbelieved.has(pageKey))) return undefined
    if (doubted && sighting.tallied) {
      const collection = plan.groups[group]?.collection as string
      const tally = findTally(progress.tallies, collection) as Tally
      tally.records--
      tally.doubted--
      tallySighting(progress, collection, { ...sighting, doubted: false })
    }
    // A page that is no longer linked has had no second look.
    const isKept = (name: string): boolean =>
      unlinked ? isEmpty(getValue(values, name)) : !progress.accepted && leftovers.includes(name)
    return {
      ...sighting,
      values: Object.fromEntries(Object.entries(values).filter(([name]) => !isKept(name))),
    }
  })
}

/** Of a held crawl, stores the new records that have all the fields which have collapsed elsewhere. */
export function applySoundAdditions(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  collapses: Collapse[],
): Promise<void> {
  const isParent = ({ collection }: GroupPlan): boolean =>
    plan.template.extract.some(({ parent }) => parent === collection)
  // A child must not be stored without its parent.
  const parentsWait = collapses.some(
    ({ collection, field }) =>
      field && plan.groups.some((group) => group.collection === collection && isParent(group)),
  )
  return applySome(writer, plan, progress, (sighting) => {
    const { isFresh, doubted, leftovers, values } = sighting
    const group = plan.groups[sighting.group] as GroupPlan
    const lacksField = collapses.some(
      ({ collection, field }) => collection === group.collection && field && isEmpty(getValue(values, field)),
    )
    return isFresh && !doubted && !leftovers && !lacksField && !(group.isChild && parentsWait)
      ? sighting
      : undefined
  })
}
