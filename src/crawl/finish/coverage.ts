import type { PageTask } from '../../store/crawl/frontier.ts'
import type { IrregularPage } from '../../store/crawl/frontier-outcomes.ts'
import { findContinuingChains, loadIrregularPages } from '../../store/crawl/frontier-outcomes.ts'
import { findDuplicatePages } from '../../store/crawl/similar-pages.ts'
import type { DbContext } from '../../store/store.ts'
import type { FrontierRow, PageState } from '../../store/tables.ts'
import { type PageEvidence, parseEvidence } from '../evidence.ts'
import { LIST_FINGERPRINT_PREFIX } from '../frontier.ts'
import type { CrawlPlan } from '../plan.ts'
import { isRead, isTruncated } from '../progress.ts'
import { isNarrowed } from '../scope/scope.ts'
import type { CrawlState } from '../state.ts'

/** How completely a crawl read the site, which decides whether a missing record has really gone. */
export interface Coverage {
  isNarrowed: boolean
  /** It stopped among pages that it should have read. */
  isTruncated: boolean
  /** It found no page at all to read, as when a URL is mistyped. */
  readNoPages: boolean
  /** It read every page that may link to others. */
  isComplete: boolean
  /** By the key of its first page, each `next` chain in which a page was not read or has changed. */
  chains: Map<string, 'broken' | 'unsettled'>
  hasUnreadLists: boolean
  /** A page that had entries now has none. */
  hasEmptiedLists: boolean
  /** Ids of the records whose rows were found, on whatever page, but could not be read. */
  unreadable: Set<string>
  /** The texts of all rows in its lists that the template does not match. */
  unreadTexts: Set<string>
  /** Some rows are no longer read, and any missing entry may be one more such row on another page. */
  hasLeftoverRows: boolean
  /** The numbered pages of a list that only repeat an earlier one. */
  repeatedPages: Set<string>
  /** A recheck at a list found other entries than the first, or none. */
  hasChangingLists: boolean
  /** Pages that still give records, although their chains no longer lead to them. */
  cutOffPages: string[]
  /** The chains whose last page has lost its pager, and is as full as it was. */
  lostPagers: Map<string, PageEvidence['lostPager']>
  /** The chains in which a page is missing, empty or a repeat. */
  interruptedChains: Set<string>
  /** The pages that were not simply read. */
  irregular: IrregularPage[]
}

export const parseTask = ({ task }: Pick<FrontierRow, 'task'>): PageTask => JSON.parse(task)

/** Whether a page may really have lost its content, as against one that merely could not be read. */
export function mayBeReallyEmpty({ state, doubt }: FrontierRow): boolean {
  return (
    state === 'gone' ||
    doubt === 'emptied' ||
    doubt === 'replaced' ||
    doubt === 'soft404' ||
    doubt === 'repeat'
  )
}

/** Whether records may have moved to a page that no crawl has ever read. */
function mayHideRecords(via: PageTask['via'], state: PageState, stateBefore: PageState | null): boolean {
  const wasUnreadBefore = stateBefore !== null && !isRead(stateBefore)
  // A site's permanently broken or forbidden links must not put off removals for ever.
  if (via === 'link') return state === 'failed' && !wasUnreadBefore
  return state === 'failed' || (state !== 'gone' && !wasUnreadBefore)
}

export async function measureCoverage(
  reader: DbContext,
  plan: CrawlPlan,
  crawl: CrawlState,
): Promise<Coverage> {
  const { pages, unlinkedPages } = crawl.progress
  // A scope leaves out the rest of every list, and no page may be added to it.
  const wasTruncated = isTruncated(crawl.progress) || crawl.scope !== null
  const readNoPages = pages.fetched + pages.unchanged === 0
  const irregular = await loadIrregularPages(reader, plan.id, crawl.template)
  const isNumbered = plan.template.discover.type === 'sequence' && plan.groups.some(({ mayMove }) => mayMove)
  const repeatedPages = new Set(
    isNumbered ? await findDuplicatePages(reader, plan.id, LIST_FINGERPRINT_PREFIX) : [],
  )
  const coverage: Coverage = {
    isNarrowed: isNarrowed(crawl),
    isTruncated: wasTruncated,
    readNoPages,
    isComplete: !isNarrowed(crawl) && !wasTruncated && !readNoPages,
    chains: new Map(),
    hasUnreadLists: false,
    hasEmptiedLists: repeatedPages.size > 0,
    repeatedPages,
    unreadTexts: new Set(irregular.flatMap((page) => parseEvidence(page).unreadTexts ?? [])),
    unreadable: new Set(irregular.flatMap((page) => parseEvidence(page).unreadable ?? [])),
    hasLeftoverRows: irregular.some(
      (page) => page.role === 'list' && isRead(page.state) && parseEvidence(page).leftovers,
    ),
    hasChangingLists: false,
    cutOffPages: [],
    lostPagers: new Map(
      irregular.flatMap((page) => {
        const { lostPager } = parseEvidence(page)
        return lostPager ? [[page.chain ?? page.key, lostPager] as const] : []
      }),
    ),
    interruptedChains: new Set(),
    irregular: irregular.filter((page) => page.first_state !== 'unlinked'),
  }
  const { chains, interruptedChains: interrupted } = coverage
  for (const page of irregular) {
    const { via, request } = parseTask(page)
    const head = page.chain ?? page.key
    // Nothing behind a cursor that is gone can be requested, to see whether the list has really ended there.
    const lostPager = page.first_state === 'unlinked' && request.page && coverage.lostPagers.get(head)
    if (lostPager === 'stillShown') {
      chains.set(head, 'broken')
      coverage.cutOffPages.push(`page ${request.page} of ${request.url}`)
    } else if ((lostPager || parseEvidence(page).isNewEnd) && !chains.has(head)) chains.set(head, 'unsettled')
    if (via === 'detail' || page.first_state === 'unlinked') continue
    if (page.second_look === 'differs' || page.second_look === 'failed') {
      if (!chains.has(head)) chains.set(head, 'unsettled')
      coverage.hasChangingLists ||= page.role === 'list'
    }
    // A page that repeated another last time too is how its chain ends.
    const breaksChain = page.doubt === 'repeat' && (page.role !== null || page.previous_doubt !== 'repeat')
    if (isRead(page.state) && !breaksChain) continue
    if (page.role === null && !breaksChain && !mayHideRecords(via, page.state, page.previous_state)) continue
    interrupted.add(head)
    if (mayBeReallyEmpty(page) || page.state === 'missing') {
      if (!chains.has(head)) chains.set(head, 'unsettled')
      coverage.hasEmptiedLists ||= page.role === 'list'
      coverage.hasUnreadLists ||= page.role === null && via === undefined && page.state === 'missing'
    } else {
      chains.set(head, 'broken')
      if (page.role === 'item') continue
      coverage.hasUnreadLists = true
      coverage.isComplete = false
    }
  }
  // Pages behind a lost pager count even if they repeat other pages, as the site may be ignoring the page number.
  const goingOn =
    unlinkedPages > 0 ? await findContinuingChains(reader, plan.id, [...coverage.lostPagers.keys()]) : []
  for (const page of goingOn) {
    const head = page.chain as string
    // A chain that continues past a missing page, or past a link that `next` misses, stays broken until that is mended.
    const isBroken =
      interrupted.has(head) || page.state === 'failed' || coverage.lostPagers.get(head) === 'stillShown'
    chains.set(head, isBroken ? 'broken' : (chains.get(head) ?? 'unsettled'))
    coverage.cutOffPages.push(parseTask(page).request.url)
  }
  return coverage
}
