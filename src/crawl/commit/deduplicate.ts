import { pick } from 'es-toolkit'
import { getValue, isSameValue, mergeListsInto } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import type { ExistingRecord } from '../../store/crawl/records.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import { addProblem, type CrawlProgress } from '../progress.ts'
import { type CollectionStats, findStats } from '../stats.ts'
import type { Visit } from '../visit/visit.ts'
import { countDropped } from './count-page.ts'
import type { ScrapedRecord } from './scraped-record.ts'

/** A record that this crawl has already written, in the form in which it was scraped. */
function findStoredCompetitor(
  crawl: number,
  { id, parentId, group }: ScrapedRecord,
  stored: ExistingRecord | undefined,
): ScrapedRecord | undefined {
  if (stored?.crawl !== crawl) return undefined
  const { url, page_key: pageKey } = stored
  return {
    id,
    parentId,
    group,
    values: JSON.parse(stored.fields),
    url,
    pageKey,
    position: stored.position ?? 0,
    tallied: true,
  }
}

function findFirstDifference(group: GroupPlan, values: Values, others: Values): string | undefined {
  return Object.keys(values).find(
    (name) =>
      group.fields.get(name)?.track !== false &&
      !group.mergedFields.includes(name) &&
      !isSameValue(getValue(values, name), getValue(others, name)),
  )
}

/** A page that is trusted goes before one that may not be, and then the earlier in discovery order. */
function takesPrecedence(scraped: ScrapedRecord, competitor: ScrapedRecord): boolean {
  if (scraped.doubted || scraped.unlinked) return false
  if (competitor.doubted || competitor.unlinked) return true
  // A recheck only replaces a first visit that would have lost a value.
  if (scraped.isSecondLook) return competitor.lossy === true && competitor.pageKey === scraped.pageKey
  if (scraped.isReread && competitor.pageKey === scraped.pageKey) return true
  const rank = ({ dubious, isNewcomer }: ScrapedRecord): number =>
    Number(dubious ?? 0) + Number(isNewcomer ?? 0)
  return (rank(scraped) - rank(competitor) || scraped.position - competitor.position) < 0
}

/** Gives the record that counts the lists of one that does not. Returns whether that has changed it. */
function takeLists({ mergedFields }: GroupPlan, winner: ScrapedRecord, loser: ScrapedRecord): boolean {
  const pending = {
    ...loser.pendingLists,
    ...(loser.dubious && { [loser.pageKey]: pick(loser.values, mergedFields) }),
  }
  const hasPending = Object.keys(pending).length > 0
  if (hasPending) winner.pendingLists = { ...winner.pendingLists, ...pending }
  return (!loser.dubious && mergeListsInto(winner.values, loser.values, mergedFields)) || hasPending
}

/** Counts a second row with a record's id as a duplicate or, if its values differ, as a collision of keys. */
function countRepeat(
  progress: CrawlProgress,
  group: GroupPlan,
  winner: ScrapedRecord,
  loser: ScrapedRecord,
  field: string | undefined,
  visit: Visit | undefined,
): void {
  if (!field) {
    progress.duplicates++
    return
  }
  const message = `Two different records have the same key; the one from ${winner.url} is kept. Add a field to \`key\``
  addProblem(progress, { message, collection: group.collection, field }, loser.url)
  if (visit) countDropped(progress, visit, 1)
  else progress.dropped++
  progress.records.rejected++
  progress.hasCollisions = true
}

/**
 * Of all rows with one id in a crawl just one counts, whatever the order of commits. Returns the `winners` among these
 * records, and those winners of earlier commits whose lists these have `extended`.
 */
export function deduplicate(
  plan: CrawlPlan,
  progress: CrawlProgress,
  records: ScrapedRecord[],
  batch: {
    stored: Map<string, ExistingRecord>
    staged: Map<string, ScrapedRecord>
    visits: Map<number, Visit>
  },
): { winners: ScrapedRecord[]; extended: ScrapedRecord[] } {
  const winners = new Map<string, ScrapedRecord>()
  const extended = new Map<string, ScrapedRecord>()
  for (const scraped of records) {
    const { id } = scraped
    const competitor =
      winners.get(id) ??
      extended.get(id) ??
      batch.staged.get(id) ??
      findStoredCompetitor(plan.id, scraped, batch.stored.get(id))
    if (competitor) {
      const group = plan.groups[scraped.group] as GroupPlan
      if (!scraped.isSecondLook) progress.hasRepeats = true
      const wins = takesPrecedence(scraped, competitor)
      const [winner, loser] = wins ? [scraped, competitor] : [competitor, scraped]
      const areTrusted = ![scraped, competitor].some((one) => one.doubted || one.unlinked)
      // A detail page gives its children again when their owner is found on a second page.
      const isSameRow =
        scraped.pageKey === competitor.pageKey && (scraped.isSecondLook || scraped.owner || scraped.isReread)
      if (areTrusted && !scraped.isSecondLook && !isSameRow) {
        const field = findFirstDifference(group, scraped.values, competitor.values)
        countRepeat(progress, group, winner, loser, field, batch.visits.get(scraped.position))
      }
      if (areTrusted && group.mergedFields.length > 0 && (wins || !isSameRow)) {
        const lists = pick(winner.values, group.mergedFields)
        if (takeLists(group, winner, loser) && !wins && !winners.has(id)) {
          if (!batch.staged.has(id)) winner.storedLists ??= lists
          extended.set(id, winner)
        }
      }
      if (!wins) continue
      extended.delete(id)
      if (competitor.doubted && competitor.tallied) {
        const stats = findStats(progress.tallies, group.collection) as CollectionStats
        stats.records--
        stats.doubted--
      } else scraped.tallied = competitor.tallied
    }
    winners.set(id, scraped)
  }
  return { winners: [...winners.values()], extended: [...extended.values()] }
}
