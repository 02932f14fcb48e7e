// The records that have waited for a crawl's end.
import { hash } from 'node:crypto'
import { getValue, isEmpty } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import { loadExistingRecords } from '../../store/crawl/records.ts'
import { scanStaged, unstage } from '../../store/crawl/staged.ts'
import type { WriteContext } from '../../store/store.ts'
import type { FrontierRow } from '../../store/tables.ts'
import { applyUpdates, compareWithStore } from '../commit/apply.ts'
import { type ScrapedRecord, stage } from '../commit/scraped-record.ts'
import { countRecord } from '../commit/triage.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import type { CrawlProgress } from '../progress.ts'
import type { Collapse } from '../shapes.ts'
import { addSample, type CollectionStats, findStats } from '../stats.ts'

const HUGE_JUMP_FACTOR = 50
const MIN_FORMER_VALUES = 5
const MAX_SAMPLED_ROWS = 5000

/** What the waiting records would do to one field. */
export interface FieldChanges {
  /** Values that are lost although their pages still show them. */
  leftovers: number
  /** In a crawl with a scope: it is null in a record that would lose a value. */
  mayBeLost?: boolean
  up: number
  down: number
  huge: number
  /** Numbers that have fallen to zero. */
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

export function hashNonKeyValues({ collection, content }: GroupPlan, values: Values): string | undefined {
  const parts = content.filter(({ isKey }) => !isKey).map(({ name }) => getValue(values, name))
  return parts.some((part) => part !== null) ? hash('sha1', JSON.stringify([collection, parts])) : undefined
}

/** Tallies the records that could not be counted before, and sums up what all that wait would change. */
export async function summarizeStaged(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
): Promise<StagedChanges> {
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
  for await (const staged of progress.hasStaged ? scanStaged<ScrapedRecord>(writer, plan.id) : []) {
    const untallied = staged.filter(({ tallied, unlinked }) => !tallied && !unlinked)
    for (const scraped of untallied)
      countRecord(progress, plan.groups[scraped.group]?.collection as string, scraped)
    await stage(writer, plan.id, progress, untallied)
    for (const { doubted, unlinked, url, values, ...scraped } of staged) {
      if ((doubted && !scraped.isRefusal) || unlinked || scraped.expired) continue
      const group = plan.groups[scraped.group] as GroupPlan
      const content =
        scraped.isFresh &&
        !doubted &&
        changes.freshRows.size < MAX_SAMPLED_ROWS &&
        hashNonKeyValues(group, values)
      if (content) changes.freshRows.add(content)
      for (const field of scraped.leftovers ?? []) note(group.collection, field, url).leftovers++
      for (const field of plan.scope && scraped.lossy ? Object.keys(values) : [])
        if (isEmpty(getValue(values, field))) note(group.collection, field, url).mayBeLost = true
      for (const [field, factor] of Object.entries(scraped.jumps ?? {})) {
        const noted = note(group.collection, field, url)
        noted[factor > 1 ? 'up' : 'down']++
        if (factor >= HUGE_JUMP_FACTOR || (factor > 0 && factor <= 1 / HUGE_JUMP_FACTOR)) noted.huge++
        if (factor === 0) noted.zeroed++
        noted.pageJumps ||= scraped.pageJumps === true
      }
      // A block page may fill every field that a record had. It shows by giving one text to records that each had their own.
      for (const [field, former] of Object.entries(scraped.replaces ?? {})) {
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
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  choose: (scraped: ScrapedRecord) => ScrapedRecord | undefined,
): Promise<void> {
  for await (const staged of progress.hasStaged ? scanStaged<ScrapedRecord>(writer, plan.id) : []) {
    const chosen = staged.flatMap((scraped) => choose(scraped) ?? [])
    const stored = await loadExistingRecords(writer, plan.id, chosen)
    await applyUpdates(
      writer,
      plan,
      progress,
      chosen.map((scraped) => compareWithStore(plan, scraped, stored)),
    )
    // What is held back stays, in case an admin accepts it.
    await unstage(
      writer,
      plan.id,
      chosen.filter(({ leftovers, unlinked }) => !unlinked && (!leftovers || progress.accepted)),
    )
  }
}

/** A stored value that its page still shows is kept. A soft 404 gives no record, even when it is accepted. */
export function applyStaged(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  irregular: FrontierRow[],
): Promise<void> {
  const soft404Keys = new Set(irregular.flatMap(({ key, doubt }) => (doubt === 'soft404' ? key : [])))
  return applySome(writer, plan, progress, (scraped) => {
    const { doubted, leftovers = [], values, pageKey, group, unlinked } = scraped
    if (doubted && (!progress.accepted || unlinked || soft404Keys.has(pageKey))) return undefined
    if (doubted && scraped.tallied) {
      const collection = plan.groups[group]?.collection as string
      const stats = findStats(progress.tallies, collection) as CollectionStats
      stats.records--
      stats.doubted--
      countRecord(progress, collection, { ...scraped, doubted: false })
    }
    // A page that is no longer linked has had no recheck.
    const isKept = (name: string): boolean =>
      unlinked ? isEmpty(getValue(values, name)) : !progress.accepted && leftovers.includes(name)
    return {
      ...scraped,
      values: Object.fromEntries(Object.entries(values).filter(([name]) => !isKept(name))),
    }
  })
}

/** Of a held crawl, stores the new records that have all the fields which have collapsed elsewhere. */
export function applySafeAdditions(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  collapses: Collapse[],
): Promise<void> {
  const isParent = ({ collection }: GroupPlan): boolean =>
    plan.groups.some(({ parent }) => parent === collection)
  // A child must not be stored without its parent.
  const parentsWait = collapses.some(
    ({ collection, field }) =>
      field && plan.groups.some((group) => group.collection === collection && isParent(group)),
  )
  return applySome(writer, plan, progress, (scraped) => {
    const { isFresh, doubted, leftovers, values } = scraped
    const group = plan.groups[scraped.group] as GroupPlan
    const lacksField = collapses.some(
      ({ collection, field }) => collection === group.collection && field && isEmpty(getValue(values, field)),
    )
    return isFresh && !doubted && !leftovers && !lacksField && !(group.isChild && parentsWait)
      ? scraped
      : undefined
  })
}
