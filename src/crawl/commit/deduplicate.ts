import { getValue, isSameValue } from '../../extract/record-values.ts'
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
      group.fields.get(name)?.track !== false && !isSameValue(getValue(values, name), getValue(others, name)),
  )
}

/** A page that is believed goes before one that may not be, and then the earlier in discovery order. */
function takesPrecedence(scraped: ScrapedRecord, competitor: ScrapedRecord): boolean {
  if (scraped.doubted || scraped.unlinked) return false
  if (competitor.doubted || competitor.unlinked) return true
  // A second look may only put right what the first would have taken away.
  if (scraped.isSecondLook) return competitor.lossy === true && competitor.pageKey === scraped.pageKey
  const rank = ({ dubious, isNewcomer }: ScrapedRecord): number =>
    Number(dubious ?? 0) + Number(isNewcomer ?? 0)
  return (rank(scraped) - rank(competitor) || scraped.position - competitor.position) < 0
}

/** Returns the records that take precedence over all others with their ids so far, whatever the order of commits. */
export function deduplicate(
  plan: CrawlPlan,
  progress: CrawlProgress,
  records: ScrapedRecord[],
  batch: {
    stored: Map<string, ExistingRecord>
    staged: Map<string, ScrapedRecord>
    visits: Map<number, Visit>
  },
): ScrapedRecord[] {
  const winners = new Map<string, ScrapedRecord>()

  for (const scraped of records) {
    const { id, url } = scraped
    const competitor =
      winners.get(id) ?? batch.staged.get(id) ?? findStoredCompetitor(plan.id, scraped, batch.stored.get(id))
    if (competitor) {
      const group = plan.groups[scraped.group] as GroupPlan
      if (!scraped.isSecondLook) progress.hasRepeats = true
      const wins = takesPrecedence(scraped, competitor)
      if (![scraped, competitor].some((one) => one.doubted || one.unlinked) && !scraped.isSecondLook) {
        const field = findFirstDifference(group, scraped.values, competitor.values)
        if (field) {
          const message = `Two different records have the same key; the one from ${wins ? url : competitor.url} is kept. Add a field to \`key\``
          addProblem(progress, { message, collection: group.collection, field }, wins ? competitor.url : url)
          countDropped(progress, batch.visits.get(scraped.position) as Visit, 1)
          progress.records.rejected++
          progress.hasCollisions = true
        } else progress.duplicates++
      }
      if (!wins) continue
      if (competitor.doubted && competitor.tallied) {
        const stats = findStats(progress.tallies, group.collection) as CollectionStats
        stats.records--
        stats.doubted--
      } else scraped.tallied = competitor.tallied
    }
    winners.set(id, scraped)
  }
  return [...winners.values()]
}
