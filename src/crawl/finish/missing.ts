// Gathers, for each record that a crawl did not find, the evidence by which it is judged.
import type { PageRequest } from '../../fetch/types.ts'
import { findMissingRecords, loadFields, type MissingRecord } from '../../store/crawl/absences.ts'
import { loadOutcomes } from '../../store/crawl/outcomes.ts'
import { loadRememberedPages, type RememberedPage } from '../../store/crawl/second-looks.ts'
import type { Reader } from '../../store/store.ts'
import type { FrontierRow } from '../../store/tables.ts'
import { readEvidence } from '../evidence.ts'
import type { GroupPlan } from '../group-plan.ts'
import { listTexts } from '../inspect/leftovers/comparison.ts'
import type { Plan } from '../plan.ts'
import { isRead } from '../progress.ts'
import type { CrawlState } from '../state.ts'
import { findTally } from '../tally.ts'
import { type Coverage, mayBeReallyEmpty } from './coverage.ts'
import type { Absence, ListFinding, PageFinding } from './removal.ts'

const PAGE_NUMBER = /page|^pg?$|offset|start|skip|^from$|seite|pagina/i

/** A page on which missing records were last seen. */
export interface LastPage {
  key: string
  /** Key of the first page of its chain. */
  head: string
  /** Absent if the crawl has not asked for it. */
  outcome: FrontierRow | undefined
  headOutcome: FrontierRow | undefined
  remembered: RememberedPage | undefined
  finding: PageFinding
  leftovers: Set<string>
  excluded: Set<string>
  hidesRows: boolean
  hasShrunk: boolean
  showsError: boolean
}

export interface Missing {
  record: MissingRecord
  page: LastPage
  absence: Absence
  mayMove: boolean
}

export interface Search {
  reader: Reader
  plan: Plan
  crawl: CrawlState
  coverage: Coverage
}

function findPage(
  { plan, crawl, coverage }: Search,
  groups: number[],
  page: Omit<LastPage, 'finding'>,
  head?: RememberedPage,
): PageFinding {
  const { outcome, headOutcome } = page
  const saysEmpty = (row?: FrontierRow): boolean =>
    (JSON.parse(row?.empty_groups ?? '[]') as number[]).some((group) => groups.includes(group))
  if (!outcome) {
    if (saysEmpty(headOutcome)) return 'declaredEmpty'
    if (headOutcome || coverage.isNarrowed || coverage.isCut || coverage.isBlind) return 'unreached'
    // Without its request it cannot be asked for again.
    if (!head) return coverage.isComplete ? 'retired' : 'unreached'
    const request: PageRequest = JSON.parse(head.request)
    const context = { template: plan.template, createdAt: crawl.created_at, narrowed: {} }
    return plan.discovery.isRetired?.(request, context) ? 'retired' : 'unreached'
  }
  const showsOthers = isRead(outcome.state) && outcome.role === 'list'
  // The page answers, but with another's records, as all do when a cache or the pager is at fault.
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
  search: Search,
  groups: number[],
  keys: string[],
): Promise<Map<string, LastPage>> {
  const { reader, plan } = search
  const byKey = async (wanted: string[]): Promise<Map<string, RememberedPage>> =>
    new Map((await loadRememberedPages(reader, plan.template.name, wanted)).map((page) => [page.key, page]))
  const remembered = await byKey(keys)
  const headKeys = [...new Set([...remembered.values()].flatMap(({ chain }) => chain ?? []))]
  const [heads, outcomes] = [
    await byKey(headKeys),
    await loadOutcomes(reader, plan.id, [...keys, ...headKeys]),
  ]
  return new Map(
    keys.map((key) => {
      const outcome = outcomes.get(key)
      const head = (outcome ?? remembered.get(key))?.chain ?? key
      const {
        leftovers = [],
        excluded = [],
        hasUnknownRow = false,
        hasShrunk = false,
        showsError = false,
      } = outcome ? readEvidence(outcome) : {}
      const page = {
        key,
        head,
        outcome,
        headOutcome: outcomes.get(head),
        remembered: remembered.get(key),
        leftovers: new Set(leftovers),
        excluded: new Set(excluded),
        hidesRows: hasUnknownRow,
        hasShrunk,
        showsError,
      }
      return [key, { ...page, finding: findPage(search, groups, page, heads.get(head) ?? page.remembered) }]
    }),
  )
}

/** What the pages outside its own chain mean for an entry that may be on any of them. */
function findOtherLists({ plan, crawl, coverage }: Search, collection: string): ListFinding {
  const { tallies, baseline } = crawl.progress
  const isPaged =
    [tallies, baseline].some((counts) => findTally(counts, collection)?.moves) ||
    Object.keys(plan.template.discover.params ?? {}).some((name) => PAGE_NUMBER.test(name))
  if (coverage.isNarrowed || coverage.isCut) return 'broken'
  // Pages that overlap much, and differ at every look, are in no fixed order, so any walk misses some entries.
  if (
    coverage.hasChangingLists &&
    coverage.repeatedPages.size === 0 &&
    crawl.progress.duplicates * 10 > (findTally(tallies, collection)?.records ?? 0)
  )
    return 'pageUnread'
  if (coverage.hasLeftoverRows && isPaged) return 'pageUnread'
  if (coverage.hasUnreadLists) return isPaged ? 'pageUnread' : 'otherUnread'
  return coverage.hasChangingLists || (isPaged && coverage.hasEmptiedLists) ? 'unsettled' : 'whole'
}

export async function* findMissing(search: Search, collection: string): AsyncIterable<Missing> {
  const { reader, plan, coverage } = search
  const indexes = plan.groups.flatMap((group, index) => (group.collection === collection ? index : []))
  const groups = indexes.map((index) => plan.groups[index] as GroupPlan)
  const parents = new Set(indexes.map((index) => plan.template.extract[index]?.parent))
  const parentMoves = plan.groups.some((group) => parents.has(group.collection) && group.repeated)
  const mayMove = groups.some((group) => group.mayMove)
  const isEntry = groups.some((group) => group.isList)
  const isRepeated = groups.some((group) => group.repeated)
  const otherLists = mayMove ? findOtherLists(search, collection) : 'whole'
  const chainsMayBeCut = coverage.isCut && plan.template.discover.next !== undefined
  // The children of an entry are wherever the entry is now.
  const keyOf = (record: MissingRecord): string => (parentMoves && record.parent_page) || record.page_key

  const query = {
    crawl: plan.id,
    template: plan.template.name,
    collection,
    onlyReachedChains: coverage.isNarrowed,
  }
  for await (const records of findMissingRecords(reader, query)) {
    const pages = await loadLastPages(search, indexes, [...new Set(records.map(keyOf))])
    const mayBeUnread = mayMove && coverage.unreadTexts.size > 0
    const stored = await loadFields(reader, mayBeUnread ? records.map(({ num }) => num) : [])
    for (const record of records) {
      const page = pages.get(keyOf(record)) as LastPage
      const texts = mayBeUnread
        ? listTexts(groups[0]?.content ?? [], JSON.parse(stored.get(record.num) ?? '{}'))
        : []
      if (texts.length > 0 && texts.every((text) => coverage.unreadTexts.has(text)))
        page.leftovers.add(record.id)
      if (!page.outcome && page.headOutcome)
        page.showsError = readEvidence(page.headOutcome).showsError === true
      // A row that has taken another's key has lost its own.
      const mayBeMisread = isRepeated && search.crawl.progress.hasCollisions === true
      const chain = isRepeated ? (chainsMayBeCut ? 'broken' : coverage.chains.get(page.head)) : undefined
      const secondLook = (page.outcome ?? page.headOutcome)?.second_look
      const absence: Absence = {
        page:
          record.staged === 'unlinked'
            ? 'unlinkedButGives'
            : page.finding === 'read' && page.excluded.has(record.id)
              ? 'declaredEmpty'
              : page.finding,
        list: chain === 'broken' || otherLists === 'whole' ? (chain ?? 'whole') : otherLists,
        isEntry,
        isConfirmed:
          !page.showsError &&
          !mayBeMisread &&
          (secondLook === 'same' || page.outcome?.first_state === 'unlinked'),
        isStillShown: page.leftovers.has(record.id) || coverage.unreadable.has(record.id) || page.hidesRows,
        isSuddenLoss: page.hasShrunk,
        isCrawlComplete: coverage.isComplete,
        misses: record.misses ?? 0,
      }
      yield { record, page, absence, mayMove }
    }
  }
}

/** The collections whose records may be removed, parents first. */
export function listRemovableCollections({ groups }: Plan): string[] {
  const accumulating = new Set(
    groups.flatMap(({ collection, accumulates }) => (accumulates ? collection : [])),
  )
  return [...new Set(groups.map(({ collection }) => collection))].filter((name) => !accumulating.has(name))
}
