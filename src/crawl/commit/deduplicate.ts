import { getValue, isSameValue } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import { addProblem, type CrawlProgress } from '../progress.ts'
import { type CollectionStats, findStats } from '../stats.ts'
import type { ExistingRecord, ScrapedRecord } from './scraped-record.ts'

type Competitor = Omit<ScrapedRecord, 'id' | 'parentId' | 'group'>

function findStoredCompetitor(crawl: number, stored: ExistingRecord | undefined): Competitor | undefined {
  if (stored?.crawl !== crawl) return undefined
  const { url, page_key: pageKey } = stored
  return { values: JSON.parse(stored.fields), url, pageKey, position: stored.position ?? 0, tallied: true }
}

function findFirstDifference(group: GroupPlan, values: Values, others: Values): string | undefined {
  return Object.keys(values).find(
    (name) =>
      group.fields.get(name)?.track !== false && !isSameValue(getValue(values, name), getValue(others, name)),
  )
}

/** A page that is believed goes before one that may not be, and then the earlier in discovery order. */
function takesPrecedence(scraped: ScrapedRecord, competitor: Competitor): boolean {
  if (scraped.doubted || scraped.unlinked) return false
  if (competitor.doubted || competitor.unlinked) return true
  // A second look may only put right what the first would have taken away.
  if (scraped.isSecondLook) return competitor.lossy === true && competitor.pageKey === scraped.pageKey
  const rank = ({ dubious, isNewcomer }: Competitor): number => Number(dubious ?? 0) + Number(isNewcomer ?? 0)
  return (rank(scraped) - rank(competitor) || scraped.position - competitor.position) < 0
}

export interface Deduplicated {
  /** The sightings that beat all so far, in discovery order. */
  winners: ScrapedRecord[]
  /** The page of each sighting that lost to a different record with its key. */
  collisions: number[]
}

/** Of all sightings of one record in a crawl just one counts, whichever was committed first. */
export function deduplicate(
  plan: CrawlPlan,
  progress: CrawlProgress,
  records: ScrapedRecord[],
  earlier: { stored: Map<string, ExistingRecord>; staged: Map<string, ScrapedRecord> },
): Deduplicated {
  const winners = new Map<string, ScrapedRecord>()
  const collisions: number[] = []
  for (const scraped of records) {
    const { id, url } = scraped
    const competitor =
      winners.get(id) ?? earlier.staged.get(id) ?? findStoredCompetitor(plan.id, earlier.stored.get(id))
    if (competitor) {
      const group = plan.groups[scraped.group] as GroupPlan
      if (!scraped.isSecondLook) progress.hasRepeats = true
      const wins = takesPrecedence(scraped, competitor)
      if (![scraped, competitor].some((one) => one.doubted || one.unlinked) && !scraped.isSecondLook) {
        const field = findFirstDifference(group, scraped.values, competitor.values)
        if (field) {
          const message = `Two different records have the same key; the one from ${wins ? url : competitor.url} is kept. Add a field to \`key\``
          addProblem(progress, { message, collection: group.collection, field }, wins ? competitor.url : url)
          collisions.push(scraped.position)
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
  return { winners: [...winners.values()], collisions }
}
