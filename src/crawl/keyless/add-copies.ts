// Each page numbers its equal rows from 0, so those of two pages get one id. Once all pages are read, the
// rows are counted, and the ones that went without an id get the next numbers. No id depends on a row's page.

import { countBy, groupBy } from 'es-toolkit'
import { compileNumbering } from '../../extract/identity.ts'
import type { ExtractedRecord } from '../../extract/types.ts'
import type { FrontierEntry } from '../../store/crawl/frontier.ts'
import type { CachedResultRow } from '../../store/crawl/page-cache.ts'
import { scanCachedResults } from '../../store/crawl/page-cache.ts'
import { loadExistingRecords } from '../../store/crawl/records.ts'
import type { WriteContext } from '../../store/store.ts'
import { isKeyless } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import { untilAborted } from '../../threads/until-aborted.ts'
import { applyUpdates, compareWithStore } from '../commit/apply.ts'
import type { ScrapedRecord } from '../commit/scraped-record.ts'
import { countRecord } from '../commit/triage.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { CrawlDeps } from '../page-worker.ts'
import type { CrawlPlan } from '../plan.ts'
import { addFault, type CrawlProgress } from '../progress.ts'
import { isNarrowed } from '../scope/scope.ts'
import { loadCrawl, whileRunning } from '../state.ts'
import { PageExtractor } from '../visit/page-extractor.ts'
import type { PageResult } from '../visit/page-result.ts'
import { replay } from '../visit/replay.ts'
import { processResponse } from '../visit/visit.ts'
import { countCopies, type PageRows } from './count-copies.ts'
import { resolveIds } from './resolve-ids.ts'

/** A row that needs an id of its own. */
interface Copy {
  first: string
  nth: number
  pageKey: string
  /** A page that shows it could not be read this time, so it may stay but not come. */
  isUnsure: boolean
}

interface PositionedRows extends PageRows {
  position: number
  isRead: boolean
}

/** Equal rows with children or a detail page are one thing met twice, such as a heading that goes on overleaf. */
function findCountedGroups({ template: { extract } }: CrawlPlan): number[] {
  const hasChildren = ({ collection }: Group): boolean => extract.some(({ parent }) => parent === collection)
  return [...extract.keys()].filter((index) => {
    const group = extract[index] as Group
    return isKeyless(group) && !group.detail && !hasChildren(group)
  })
}

/** A group's rows on a page, each as the id of the first that equals it. */
function listRows(plan: CrawlPlan, group: number, records: ExtractedRecord[]): string[] {
  const { fields } = plan.groups[group] as GroupPlan
  const firsts = new Map<string, string>()
  return records
    .filter((record) => record.group === group)
    .map(({ id, parentId, values }) => {
      const row = JSON.stringify([
        parentId,
        Object.entries(values).filter(([name]) => fields.get(name)?.track !== false),
      ])
      if (!firsts.has(row)) firsts.set(row, id)
      return firsts.get(row) as string
    })
}

/** A page that failed, or that a narrowed crawl left out, counts as it last was. The rows of large feeds are not cached. */
async function loadPages(
  { store }: CrawlDeps,
  plan: CrawlPlan,
  group: number,
  leavesPagesOut: boolean,
): Promise<{ pages: PositionedRows[]; feeds: number }> {
  const pages: PositionedRows[] = []
  let feeds = 0
  for await (const { key, chain, reading, position, state } of scanCachedResults(
    store,
    plan.template.name,
    plan.id,
  )) {
    if (state === 'gone' || (state === null && !leavesPagesOut)) continue
    const { records, feed }: PageResult = JSON.parse(reading)
    if (feed) feeds++
    const ids = feed ? [] : listRows(plan, group, records)
    const isRead = state === 'fetched' || state === 'unchanged'
    if (ids.length > 0) pages.push({ key, chain, ids, isRead, position: position ?? Number.MAX_SAFE_INTEGER })
  }
  return { pages: pages.sort((a, b) => a.position - b.position), feeds }
}

/** What these pages give now. Nothing of it is stored. */
async function readAgain(
  tools: CrawlDeps,
  plan: CrawlPlan,
  keys: string[],
): Promise<Map<string, ExtractedRecord[]>> {
  const records = new Map<string, ExtractedRecord[]>()
  if (keys.length === 0 || plan.scope?.offline) return records
  const session = tools.fetcher.openSession(plan.template, { crawlId: String(plan.id) })
  const extractor = new PageExtractor(tools.extractors, plan, tools.settings.plugins)
  try {
    for await (const { key, chain, request } of scanCachedResults(
      tools.store,
      plan.template.name,
      plan.id,
      keys,
    )) {
      const entry: FrontierEntry = {
        key,
        chain,
        task: { request: JSON.parse(request) },
        depth: 0,
        position: 0,
      }
      const visit = await processResponse(
        plan,
        extractor,
        entry,
        undefined,
        await replay({ plan, session, extractor }, entry.task),
      )
      if (visit?.result) records.set(key, visit.result.records)
    }
  } finally {
    await session.close()
  }
  return records
}

async function findCopies(
  tools: CrawlDeps,
  plan: CrawlPlan,
  group: number,
  pages: PositionedRows[],
): Promise<Copy[]> {
  const byKey = new Map(pages.map((page) => [page.key, page]))
  // A row that ends one page and starts the next has slid, unless it still ends the first.
  const doubtful = new Set<string>()
  let copies = countCopies(pages, (ending) => doubtful.add(ending).has(ending))
  const again = await readAgain(
    tools,
    plan,
    [...doubtful].filter((key) => byKey.get(key)?.isRead),
  )
  const slid = new Set<string>()
  for (const key of doubtful) {
    const page = byKey.get(key) as PositionedRows
    const rows = listRows(plan, group, again.get(key) ?? [])
    if (rows.length === 0) page.isRead = false
    else if (rows.at(-1) !== page.ids.at(-1)) slid.add(key)
  }
  if (slid.size > 0) copies = countCopies(pages, (ending) => !slid.has(ending))

  const numbered = new Map<string, number>()
  for (const { ids } of pages.filter(({ isRead, key }) => isRead || doubtful.has(key))) {
    const counts = countBy(
      ids.filter((id) => copies.has(id)),
      (id) => id,
    )
    for (const [id, count] of Object.entries(counts)) numbered.set(id, Math.max(count, numbered.get(id) ?? 0))
  }
  return [...copies].flatMap(([first, keys]) => {
    const isUnsure = keys.some((key) => !byKey.get(key)?.isRead)
    // A row that only unread pages show is for the rules of removal to judge.
    return keys
      .map((pageKey, nth) => ({ first, nth, pageKey, isUnsure }))
      .slice(numbered.get(first) ?? keys.length)
  })
}

async function storeCopies(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  group: number,
  copies: Copy[],
): Promise<void> {
  const number = compileNumbering(plan.template, plan.template.extract[group] as Group)
  const byPage = groupBy(copies, ({ pageKey }) => pageKey)
  const pages: (CachedResultRow & { url: string; records: (ExtractedRecord & Pick<Copy, 'isUnsure'>)[] })[] =
    []
  for await (const page of scanCachedResults(writer, plan.template.name, plan.id, Object.keys(byPage))) {
    const reading: PageResult = JSON.parse(page.reading)
    const firsts = new Map(reading.records.map((record) => [record.id, record]))
    const records = (byPage[page.key] ?? []).map(({ first, nth, isUnsure }) => {
      const record = firsts.get(first) as ExtractedRecord
      return { ...record, id: number(record.parentId, first, nth), isUnsure }
    })
    pages.push({ ...page, reading: '', url: reading.url, records })
  }
  await resolveIds(
    writer,
    plan,
    pages.map(({ key, request, records }) => ({ key, records, params: JSON.parse(request).params })),
  )

  const stored = await loadExistingRecords(
    writer,
    plan.id,
    pages.flatMap(({ records }) => records),
  )
  const scrapedRecords = pages.flatMap(({ key, url, position, records }) =>
    records
      .filter(
        ({ id, isUnsure }) =>
          stored.get(id)?.crawl !== plan.id && (!isUnsure || stored.get(id)?.removed_at === null),
      )
      .map(
        ({ id, parentId, values }): ScrapedRecord => ({
          id,
          parentId,
          group,
          values,
          url,
          pageKey: key,
          position: position ?? 0,
        }),
      ),
  )
  for (const scraped of scrapedRecords)
    countRecord(progress, plan.groups[group]?.collection as string, scraped)
  progress.duplicates = Math.max(0, progress.duplicates - scrapedRecords.length)
  await applyUpdates(
    writer,
    plan,
    progress,
    scrapedRecords.map((scraped) => compareWithStore(plan, scraped, stored)),
  )
}

/** Stores the rows that equal one on another page. It runs when every page is read, and may run again. */
export async function addCopies(tools: CrawlDeps, plan: CrawlPlan, stop: AbortSignal): Promise<void> {
  for (const group of findCountedGroups(plan)) {
    const crawl = await loadCrawl(tools.store, plan.id)
    const { progress } = crawl
    if (progress.copiesCounted) return
    if (!progress.hasRepeats && progress.pages.failed === 0 && !isNarrowed(crawl)) return
    const { pages, feeds } = await loadPages(tools, plan, group, isNarrowed(crawl))
    if (progress.hasRepeats && feeds > 0 && feeds + pages.length > 1)
      await whileRunning(tools.store, plan.id, (_, current) =>
        addFault(
          current.progress,
          `Equal rows on two pages were stored once, as a large feed is not compared with other pages. Give ${plan.groups[group]?.collection} a \`key\``,
        ),
      )
    const copies = await untilAborted(findCopies(tools, plan, group, pages), stop)
    if (stop.aborted) return
    if (copies?.length)
      await whileRunning(tools.store, plan.id, (writer, current) =>
        storeCopies(writer, plan, current.progress, group, copies),
      )
  }
}
