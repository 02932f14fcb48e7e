// Gathers, for each record that a crawl did not find, the evidence by which it is judged.
import type { PageRequest } from '../../fetch/types.ts'
import { loadFrontierRows } from '../../store/crawl/frontier-outcomes.ts'
import { type CachedRequest, loadCachedRequests } from '../../store/crawl/page-cache.ts'
import type { MissingRecord } from '../../store/crawl/records.ts'
import { findMissingRecords, loadRecordFields } from '../../store/crawl/records.ts'
import type { DbContext } from '../../store/store.ts'
import type { FrontierRow } from '../../store/tables.ts'
import { parseEvidence } from '../evidence.ts'
import type { GroupPlan } from '../group-plan.ts'
import { listTexts } from '../inspect/leftovers/comparison.ts'
import type { CrawlPlan } from '../plan.ts'
import type { Absence, ListFinding, PageFinding } from '../policy/removal.ts'
import { isRead } from '../progress.ts'
import type { CrawlState } from '../state.ts'
import { findStats } from '../stats.ts'
import { joinAlikeRecords } from './alike-records.ts'
import { type Coverage, mayBeReallyEmpty, measureCoverage } from './coverage.ts'
import { locateChildren } from './detail-children.ts'
import { spareRecordsOfUnreadPages } from './merged-lists.ts'

const PAGE_NUMBER = /page|^pg?$|offset|start|skip|^from$|seite|pagina/i

/** A page on which missing records were last seen. */
export interface LastPage {
  key: string
  /** Key of the first page of its chain. */
  head: string
  /** Absent if the crawl has not requested it. */
  outcome: FrontierRow | undefined
  headOutcome: FrontierRow | undefined
  cached: CachedRequest | undefined
  finding: PageFinding
  leftovers: Set<string>
  excluded: Set<string>
  unreadable: Set<string>
  withheld: Set<string>
  hidesRows: boolean
  hasShrunk: boolean
  showsError: boolean
}

export interface MissingEvidence {
  record: MissingRecord
  page: LastPage
  absence: Absence
  mayMove: boolean
  /** Its page still shows it. */
  isLeftover: boolean
  /** For a record from a detail page, the computed id of the record that links to that page. */
  owner: string | undefined
  /** The numbers of the records that it stands for: its own, and those with the same evidence. */
  nums: number[]
}

export interface FinishContext {
  reader: DbContext
  plan: CrawlPlan
  crawl: CrawlState
  coverage: Coverage
}

function classifyLastPage(
  { plan, crawl, coverage }: FinishContext,
  groups: number[],
  page: Omit<LastPage, 'finding'>,
  head?: CachedRequest,
): PageFinding {
  const { outcome, headOutcome } = page
  const saysEmpty = (row?: FrontierRow): boolean =>
    (JSON.parse(row?.empty_groups ?? '[]') as number[]).some((group) => groups.includes(group))
  if (!outcome) {
    if (saysEmpty(headOutcome)) return 'declaredEmpty'
    if (headOutcome || coverage.isNarrowed || coverage.isTruncated || coverage.readNoPages) return 'unreached'
    // Without its request it cannot be requested again.
    if (!head) return coverage.isComplete ? 'retired' : 'unreached'
    const request: PageRequest = JSON.parse(head.request)
    const context = { template: plan.template, createdAt: crawl.created_at, narrowed: {} }
    return plan.discovery.isRetired?.(request, context) ? 'retired' : 'unreached'
  }
  const showsOthers = isRead(outcome.state) && outcome.role === 'list'
  // The page responds, but with another's records, as all do when a cache or the pager is at fault.
  if (outcome.first_state === 'unlinked' && showsOthers && coverage.interruptedChains.has(page.head))
    return 'emptied'
  if (outcome.first_state === 'unlinked' && showsOthers && coverage.lostPagers.has(page.head))
    return 'unlinkedButGives'
  if (outcome.first_state === 'unlinked')
    return isRead(outcome.state) || mayBeReallyEmpty(outcome) ? 'unlinked' : 'unlinkedAndFails'
  if (outcome.doubt === 'soft404') return 'soft404'
  if (outcome.doubt === 'repeat') return 'emptied'
  if (outcome.state === 'gone') return 'gone'
  // A site that ignores the page number gives its first page for all.
  const isIgnored =
    coverage.repeatedPages.size + 1 >= crawl.progress.pages.fetched + crawl.progress.pages.unchanged
  if (isIgnored && coverage.repeatedPages.has(page.key)) return 'emptied'
  if (isRead(outcome.state)) return saysEmpty(outcome) ? 'declaredEmpty' : 'read'
  return mayBeReallyEmpty(outcome) ? 'emptied' : 'unread'
}

async function loadLastPages(
  context: FinishContext,
  groups: number[],
  keys: string[],
): Promise<Map<string, LastPage>> {
  const { reader, plan } = context
  const byKey = async (wanted: string[]): Promise<Map<string, CachedRequest>> =>
    new Map((await loadCachedRequests(reader, plan.template.name, wanted)).map((page) => [page.key, page]))
  const cached = await byKey(keys)
  const headKeys = [...new Set([...cached.values()].flatMap(({ chain }) => chain ?? []))]
  const [heads, outcomes] = [
    await byKey(headKeys),
    await loadFrontierRows(reader, plan.id, [...keys, ...headKeys]),
  ]
  return new Map(
    keys.map((key) => {
      const outcome = outcomes.get(key)
      const head = (outcome ?? cached.get(key))?.chain ?? key
      const {
        leftovers = [],
        excluded = [],
        unreadable = [],
        withheld = [],
        hasUnknownRow = false,
        hasShrunk = false,
        showsError = false,
      } = outcome ? parseEvidence(outcome) : {}
      const page = {
        key,
        head,
        outcome,
        headOutcome: outcomes.get(head),
        cached: cached.get(key),
        leftovers: new Set(leftovers),
        excluded: new Set(excluded),
        unreadable: new Set(unreadable),
        withheld: new Set(withheld),
        hidesRows: hasUnknownRow,
        hasShrunk,
        showsError,
      }
      return [
        key,
        { ...page, finding: classifyLastPage(context, groups, page, heads.get(head) ?? page.cached) },
      ]
    }),
  )
}

/** What the pages outside its own chain mean for an entry that may be on any of them. */
function classifyOtherLists({ plan, crawl, coverage }: FinishContext, collection: string): ListFinding {
  const { tallies, baseline } = crawl.progress
  const isPaged =
    [tallies, baseline].some((counts) => findStats(counts, collection)?.moves) ||
    Object.keys(plan.template.discover.params ?? {}).some((name) => PAGE_NUMBER.test(name))
  if (coverage.isNarrowed || coverage.isTruncated) return 'broken'
  // Pages that overlap much, and differ at every visit, are in no fixed order, so any walk misses some entries.
  if (
    coverage.hasChangingLists &&
    coverage.repeatedPages.size === 0 &&
    crawl.progress.duplicates * 10 > (findStats(tallies, collection)?.records ?? 0)
  )
    return 'pageUnread'
  if (coverage.hasLeftoverRows && isPaged) return 'pageUnread'
  if (coverage.hasUnreadLists) return isPaged ? 'pageUnread' : 'otherUnread'
  return coverage.hasChangingLists || (isPaged && coverage.hasEmptiedLists) ? 'unsettled' : 'whole'
}

/** What a page that was read says about one record in particular. */
function refineFinding({ finding, excluded, withheld }: LastPage, id: string): PageFinding {
  if (finding !== 'read') return finding
  return withheld.has(id) ? 'unread' : excluded.has(id) ? 'declaredEmpty' : 'read'
}

async function* findMissing(context: FinishContext, collection: string): AsyncIterable<MissingEvidence> {
  const { reader, plan, coverage } = context
  const indexes = plan.groups.flatMap((group, index) => (group.collection === collection ? index : []))
  const groups = indexes.map((index) => plan.groups[index] as GroupPlan)
  const parents = new Set(groups.map(({ parent }) => parent))
  const isOwned = groups.some(({ owner }) => owner !== undefined)
  const parentMoves = plan.groups.some((group) => parents.has(group.collection) && group.repeated)
  const mayMove = groups.some((group) => group.mayMove)
  const isEntry = groups.some((group) => group.isList)
  const isRepeated = groups.some((group) => group.repeated)
  const otherLists = mayMove ? classifyOtherLists(context, collection) : 'whole'
  const chainsMayBeCut =
    !isOwned &&
    coverage.isTruncated &&
    Boolean(plan.template.discover.next || context.crawl.progress.followedPager)

  const query = {
    crawl: plan.id,
    template: plan.template.name,
    collection,
    onlyReachedChains: coverage.isNarrowed,
  }
  for await (const batch of findMissingRecords(reader, query)) {
    const locations = isOwned ? await locateChildren(reader, plan, batch) : undefined
    const records = batch.filter(({ id }) => locations?.has(id) ?? true)
    // The children of an entry are wherever the entry is now.
    const getKey = ({ id, parent_page, page_key }: MissingRecord): string =>
      locations?.get(id)?.pageKey ?? ((parentMoves && parent_page) || page_key)
    const pages = await loadLastPages(context, indexes, [...new Set(records.map(getKey))])
    const mayBeUnread = mayMove && coverage.unreadTexts.size > 0
    const stored = await loadRecordFields(reader, mayBeUnread ? records.map(({ num }) => num) : [])
    for (const record of records) {
      const page = pages.get(getKey(record)) as LastPage
      // A crawl of chosen pages says nothing of the later pages of their lists.
      if (plan.scope && !page.outcome) continue
      const { owner, idOnPage: id = record.id } = locations?.get(record.id) ?? {}
      const texts = mayBeUnread
        ? listTexts(groups[0]?.content ?? [], JSON.parse(stored.get(record.num) ?? '{}'))
        : []
      if (texts.length > 0 && texts.every((text) => coverage.unreadTexts.has(text))) page.leftovers.add(id)
      if (!page.outcome && page.headOutcome)
        page.showsError = parseEvidence(page.headOutcome).showsError === true
      // After a key collision, a missing record may be the row that was misread.
      const mayBeMisread = isRepeated && context.crawl.progress.hasCollisions === true
      const chain = isRepeated ? (chainsMayBeCut ? 'broken' : coverage.chains.get(page.head)) : undefined
      const secondLook = (page.outcome ?? page.headOutcome)?.second_look
      const absence: Absence = {
        page: record.staged === 'unlinked' ? 'unlinkedButGives' : refineFinding(page, id),
        list: chain === 'broken' || otherLists === 'whole' ? (chain ?? 'whole') : otherLists,
        isEntry,
        isConfirmed:
          !page.showsError &&
          !mayBeMisread &&
          (secondLook === 'same' || page.outcome?.first_state === 'unlinked'),
        isStillShown:
          page.leftovers.has(id) ||
          page.unreadable.has(id) ||
          coverage.unreadable.has(record.id) ||
          page.hidesRows,
        isSuddenLoss: page.hasShrunk,
        isCrawlComplete: coverage.isComplete,
        isOffline: plan.scope?.offline,
        misses: record.misses ?? 0,
      }
      yield { record, page, absence, mayMove, owner, isLeftover: page.leftovers.has(id), nums: [record.num] }
    }
  }
}

/** The collections whose records may be removed, parents first. */
function listRemovableCollections({ groups }: CrawlPlan): string[] {
  const accumulating = new Set(
    groups.flatMap(({ collection, accumulates }) => (accumulates ? collection : [])),
  )
  return [...new Set(groups.map(({ collection }) => collection))].filter((name) => !accumulating.has(name))
}

/** How much of the site a crawl has covered, and the stored records that it did not find. */
export interface CrawlGaps {
  coverage: Coverage
  /** By collection, parents first. */
  missing: Map<string, MissingEvidence[]>
}

export async function findGaps(reader: DbContext, plan: CrawlPlan, crawl: CrawlState): Promise<CrawlGaps> {
  const coverage = await measureCoverage(reader, plan, crawl)
  const missing = new Map<string, MissingEvidence[]>()
  for (const collection of listRemovableCollections(plan)) {
    const context = { reader, plan, crawl, coverage }
    const records = await joinAlikeRecords(context, collection, findMissing(context, collection))
    if (plan.groups.some((group) => group.collection === collection && group.mergedFields.length > 0))
      await spareRecordsOfUnreadPages(reader, plan, coverage, records)
    missing.set(collection, records)
  }
  return { coverage, missing }
}
