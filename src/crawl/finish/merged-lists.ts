// A list holds the values of all pages that have its record. The commits merge those of the pages that were read.
// What remains is to keep the values of pages that were not read, and to recheck before a value is dropped.
import { difference, groupBy, mapValues, uniq } from 'es-toolkit'
import { getValue, isSameValue, mergeListsInto } from '../../extract/record-values.ts'
import { loadFrontierRows, loadPagesWithEvidence } from '../../store/crawl/frontier-outcomes.ts'
import { scanCachedResults } from '../../store/crawl/page-cache.ts'
import { scanStaged } from '../../store/crawl/staged.ts'
import type { DbContext, WriteContext } from '../../store/store.ts'
import type { PageState } from '../../store/tables.ts'
import type { Values } from '../../types/value.ts'
import type { ScrapedRecord } from '../commit/scraped-record.ts'
import { stage } from '../commit/scraped-record.ts'
import type { PageEvidence } from '../evidence.ts'
import { parseEvidence } from '../evidence.ts'
import type { GroupPlan } from '../group-plan.ts'
import { loadIdTranslation } from '../keyless/resolve-ids.ts'
import type { CrawlPlan } from '../plan.ts'
import type { CrawlProgress } from '../progress.ts'
import { isRead } from '../progress.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { Coverage } from './coverage.ts'
import type { MissingEvidence } from './missing.ts'

/** A page that had a record whose list would change, and did not give it in this crawl. */
interface FormerSource {
  record: ScrapedRecord
  key: string
  /** Key of the first page of its chain. */
  head: string
  /** The lists to keep, if the crawl cannot tell that the page no longer has the record. */
  lists: Values | undefined
}

function listItems(values: Values, name: string): string[] {
  return [getValue(values, name)].flat().flatMap((item) => (item === null ? [] : JSON.stringify(item)))
}

function wouldLoseItems({ storedLists = {}, values }: ScrapedRecord): boolean {
  return Object.keys(storedLists).some(
    (name) => difference(listItems(storedLists, name), listItems(values, name)).length > 0,
  )
}

/** An old result only keeps stored values. It never brings back one that has gone. */
function keepStoredItems(values: Values, { storedLists = {} }: ScrapedRecord): Values {
  return mapValues(storedLists, (_, name) => {
    const stored = new Set(listItems(storedLists, name))
    const list = getValue(values, name)
    return Array.isArray(list)
      ? list.filter((item) => item === null || stored.has(JSON.stringify(item)))
      : null
  })
}

/** By id, the staged records whose lists differ from the stored ones. */
async function loadChanging(reader: DbContext, crawl: number): Promise<Map<string, ScrapedRecord>> {
  const changing = new Map<string, ScrapedRecord>()
  for await (const staged of scanStaged<ScrapedRecord>(reader, crawl))
    for (const record of staged) {
      const lists = Object.entries(record.storedLists ?? {})
      if (lists.some(([name, list]) => !isSameValue(list, getValue(record.values, name))))
        changing.set(record.id, record)
    }
  return changing
}

async function findFormerSources(
  reader: DbContext,
  plan: CrawlPlan,
  coverage: Coverage,
): Promise<FormerSource[]> {
  const changing = await loadChanging(reader, plan.id)
  if (changing.size === 0) return []
  const toComputedId = await loadIdTranslation(reader, plan, 'id', [...changing.keys()])
  const byComputedId = new Map([...changing].map(([id, record]) => [toComputedId(id), record]))

  const unread: (FormerSource & { state: PageState | null })[] = []
  for await (const { key, chain, state, reading } of scanCachedResults(
    reader,
    plan.template.name,
    plan.id,
    'unread',
  ))
    for (const { id, values } of (JSON.parse(reading) as PageResult).records) {
      const record = byComputedId.get(id)
      if (record)
        unread.push({ record, key, head: chain ?? key, state, lists: keepStoredItems(values, record) })
    }
  const heads = await loadFrontierRows(reader, plan.id, uniq(unread.map(({ head }) => head)))
  const sources: FormerSource[] = unread.map((source) => {
    const { state, head } = source
    const isChainInDoubt =
      coverage.chains.get(head) === 'broken' || coverage.lostPagers.get(head) === 'stillShown'
    const mayBeOutOfReach =
      coverage.isTruncated || isChainInDoubt || (!coverage.isComplete && !isRead(heads.get(head)?.state))
    const isGone = state === null ? !mayBeOutOfReach : state === 'gone' && !coverage.chains.has(head)
    return isGone ? { ...source, lists: undefined } : source
  })

  for (const page of await loadPagesWithEvidence(reader, plan.id, 'departed' satisfies keyof PageEvidence)) {
    const { departed = [], leftovers = [], unreadable = [] } = parseEvidence(page)
    const head = page.chain ?? page.key
    const stillShown = new Set([...leftovers, ...unreadable])
    for (const id of isRead(page.state) ? departed : []) {
      const record = byComputedId.get(id)
      // It may have moved on to a page of the chain that could not be read.
      const isUnsure =
        page.second_look === 'failed' || stillShown.has(id) || coverage.chains.get(head) === 'broken'
      if (record)
        sources.push({ record, key: page.key, head, lists: isUnsure ? record.storedLists : undefined })
    }
  }
  return sources
}

/** The pages that a record has left, if that would take a value from one of its lists. */
export async function findPagesLosingItems(
  reader: DbContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  coverage: Coverage,
): Promise<Omit<FormerSource, 'lists'>[]> {
  if (!progress.hasStagedLists) return []
  return (await findFormerSources(reader, plan, coverage)).filter(
    ({ record, lists }) => !lists && wouldLoseItems(record),
  )
}

/** Adds to the staged records the lists of unread pages, and of dubious pages that have turned out to be real. */
export async function completeLists(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  coverage: Coverage,
): Promise<void> {
  if (!progress.hasStagedLists) return
  const sources = groupBy(await findFormerSources(writer, plan, coverage), ({ record }) => record.id)
  const suspects = new Set(coverage.irregular.flatMap(({ key, state }) => (state === 'suspect' ? key : [])))
  for await (const staged of scanStaged<ScrapedRecord>(writer, plan.id)) {
    const extended = staged.filter(({ id, group, values, pendingLists = {} }) => {
      const pending = Object.entries(pendingLists).flatMap(([key, lists]) =>
        suspects.has(key) ? [] : [lists],
      )
      const kept = (sources[id] ?? []).flatMap(({ lists }) => (lists ? [lists] : []))
      const { mergedFields } = plan.groups[group] as GroupPlan
      return [...pending, ...kept].map((lists) => mergeListsInto(values, lists, mergedFields)).includes(true)
    })
    await stage(writer, plan.id, progress, extended)
  }
}

/** A record that has left one of its pages has not gone while another that had it failed, or was left out. */
export async function spareRecordsOfUnreadPages(
  reader: DbContext,
  plan: CrawlPlan,
  { isNarrowed }: Coverage,
  missing: MissingEvidence[],
): Promise<void> {
  if (missing.length === 0) return
  const toComputedId = await loadIdTranslation(
    reader,
    plan,
    'id',
    missing.map(({ record }) => record.id),
  )
  const byId = new Map(missing.map((evidence) => [toComputedId(evidence.record.id), evidence]))
  for await (const { key, chain, state, reading } of scanCachedResults(
    reader,
    plan.template.name,
    plan.id,
    'unread',
  )) {
    if (state === null ? !isNarrowed : state !== 'failed') continue
    for (const { id } of (JSON.parse(reading) as PageResult).records) {
      const evidence = byId.get(id)
      if (evidence && evidence.page.head !== (chain ?? key))
        evidence.absence.page = state ? 'unread' : 'unreached'
    }
  }
}
