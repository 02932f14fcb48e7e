// What the parts of a feed add up to.
import { intersection } from 'es-toolkit'
import { countPage } from '../commit/count-page.ts'
import type { PageEvidence } from '../evidence.ts'
import { signList } from '../inspect/signature.ts'
import type { CrawlPlan } from '../plan.ts'
import { listRows } from '../policy/paging.ts'
import { type CrawlProgress, createProgress } from '../progress.ts'
import { type CollectionStats, createStats, tallyRecords } from '../stats.ts'
import { collectEvidence } from '../visit/evidence.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { Visit } from '../visit/visit.ts'
import type { PartResult } from './part-reader.ts'

const SAMPLE_RECORDS = 100
const MAX_EVIDENCE_IDS = 50_000
const LISTED_EVIDENCE = ['excluded', 'unreadable', 'leftovers', 'unreadTexts'] as const

/** What a crawl counted in a feed, which the next one takes over if the feed is unchanged. */
export interface FeedCounts
  extends Pick<
    CrawlProgress,
    'tallies' | 'problems' | 'problemCount' | 'duplicates' | 'dropped' | 'hasCollisions'
  > {
  crawl: number
  rejected: number
  evidence: PageEvidence
  /** The crawl that saved an index of these rows, and the hash of their context. */
  index?: { crawl: number; context: string }
}

/** The result that stands for a feed in the page cache, in paging, and where the page is judged as a whole. */
export function toSample({ part: _, ...result }: PartResult, rows: number, digest: string): PageResult {
  const counts: number[] = []
  const records = result.records.filter(({ group }) => {
    counts[group] = (counts[group] ?? 0) + 1
    return counts[group] <= SAMPLE_RECORDS
  })
  const signature = result.signature?.isList ? signList([digest]) : result.signature
  // Each part reports these for itself.
  const reported = { problems: [], duplicates: undefined, leftovers: undefined, unreadTexts: undefined }
  const rejections = result.rejections?.slice(0, SAMPLE_RECORDS)
  return { ...result, ...reported, records, rejections, signature, feed: { rows } }
}

export class FeedSummary {
  readonly evidence: PageEvidence = {}
  /** The length of its list. */
  items: number
  emptyGroups: number[] | undefined
  readonly #plan: CrawlPlan
  readonly #progress = createProgress()
  /** Other pages or the date have a say in its records, so an unchanged feed may give other ones. */
  #dependsOnMore: boolean

  /** It begins with the counts of the rows that are not read again. */
  constructor(plan: CrawlPlan, unchanged?: CollectionStats) {
    this.#plan = plan
    this.#progress.tallies = unchanged ? [structuredClone(unchanged)] : createStats(plan.groups, plan.id)
    this.items = unchanged?.records ?? 0
    this.#dependsOnMore = plan.template.extract.some(({ detail, expires }) => detail ?? expires)
  }

  add(visit: Visit, result: PageResult): void {
    const plan = this.#plan
    const { claims, rejections = [] } = result
    this.items += claims?.items ?? listRows(plan, result).length + rejections.length
    this.emptyGroups = intersection(this.emptyGroups ?? result.emptyGroups, result.emptyGroups)
    this.#dependsOnMore ||= result.links.length > 0
    this.addEvidence(collectEvidence(plan, undefined, result, ''))
    // With only values lost, the list of ids is empty.
    if (result.leftovers) this.evidence.leftovers ??= []
    countPage(plan, this.#progress, { ...visit }, { ...result, emptyGroups: [], currencies: undefined })
    tallyRecords(this.#progress.tallies, plan.groups, result)
  }

  addEvidence(found: PageEvidence): void {
    const { evidence } = this
    if (found.hasUnknownRow) evidence.hasUnknownRow = true
    for (const name of LISTED_EVIDENCE) {
      if (!found[name]) continue
      const ids = (evidence[name] ?? []).concat(found[name])
      // A row that is excluded but not listed is merely removed with more care.
      if (ids.length > MAX_EVIDENCE_IDS && name !== 'excluded') evidence.hasUnknownRow = true
      evidence[name] = ids.slice(0, MAX_EVIDENCE_IDS)
    }
  }

  /** Undefined if the same bytes would not surely give the same again. */
  toCounts(): FeedCounts | undefined {
    const { evidence } = this
    const { tallies, problems, problemCount, duplicates, dropped, hasCollisions, records } = this.#progress
    if (this.#dependsOnMore || evidence.leftovers) return undefined
    const { rejected } = records
    return {
      crawl: this.#plan.id,
      tallies,
      problems,
      problemCount,
      duplicates,
      dropped,
      hasCollisions,
      rejected,
      evidence,
    }
  }
}
