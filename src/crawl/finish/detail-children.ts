// The records of `detail.extract` are judged by the page that their owner links to now.

import { groupBy, uniq } from 'es-toolkit'
import { getOwnerId, setOwnerId, UNKNOWN_OWNER } from '../../extract/identity.ts'
import { loadFrontierRows, updateTasks } from '../../store/crawl/frontier-outcomes.ts'
import { scanCachedResults } from '../../store/crawl/page-cache.ts'
import type { MissingRecord } from '../../store/crawl/records.ts'
import { loadExistingRecords } from '../../store/crawl/records.ts'
import { loadStaged } from '../../store/crawl/staged.ts'
import type { DbContext, WriteContext } from '../../store/store.ts'
import type { ScrapedRecord } from '../commit/scraped-record.ts'
import { detailPageKey } from '../frontier.ts'
import { loadIdTranslation } from '../keyless/resolve-ids.ts'
import type { CrawlPlan } from '../plan.ts'
import type { PageResult } from '../visit/page-result.ts'
import { parseTask } from './coverage.ts'
import type { MissingEvidence } from './missing.ts'

/** Where to look for a missing child. */
export interface ChildLocation {
  /** Its owner's detail page or, if the owner no longer links to one, the owner's own page. */
  pageKey: string
  /** The computed id of its owner. */
  owner: string
  /** Its id as the detail page's evidence has it. */
  idOnPage: string
}

/** By stored id, the page on which this crawl has seen each of these records, if it has. */
async function findSeenPages(reader: DbContext, crawl: number, ids: string[]): Promise<Map<string, string>> {
  const stored = await loadExistingRecords(
    reader,
    crawl,
    ids.map((id) => ({ id })),
  )
  const pages = new Map<string, string>()
  for (const record of stored.values())
    if (record.crawl === crawl && record.removed_at === null) pages.set(record.id, record.page_key)
  for (const { id, pageKey, doubted, unlinked, expired } of await loadStaged<ScrapedRecord>(
    reader,
    crawl,
    'id',
    ids,
  ))
    if (!doubted && !unlinked && !expired) pages.set(id, pageKey)
  return pages
}

/** By stored id. A child whose owner is missing too has no location: it stays or goes with its owner. */
export async function locateChildren(
  reader: DbContext,
  plan: CrawlPlan,
  children: MissingRecord[],
): Promise<Map<string, ChildLocation>> {
  const toComputedId = await loadIdTranslation(
    reader,
    plan,
    'id',
    children.map(({ id }) => id),
  )
  const owners = uniq(children.map(({ id }) => getOwnerId(toComputedId(id))))
  const toStoredId = await loadIdTranslation(reader, plan, 'computed_id', owners)
  const ownerPages = await findSeenPages(reader, plan.id, owners.map(toStoredId))
  const linkedPages = new Map<string, string>()
  for await (const { key, reading } of scanCachedResults(
    reader,
    plan.template.name,
    plan.id,
    uniq([...ownerPages.values()]),
  ))
    for (const { id, group, detailUrl } of (JSON.parse(reading) as PageResult).records)
      if (ownerPages.get(toStoredId(id)) === key)
        linkedPages.set(id, detailUrl === undefined ? key : detailPageKey(group, detailUrl))

  const locations = new Map<string, ChildLocation>()
  for (const { id, page_key } of children) {
    const owner = getOwnerId(toComputedId(id))
    if (!ownerPages.has(toStoredId(owner))) continue
    const idOnPage = setOwnerId(toComputedId(id), UNKNOWN_OWNER)
    locations.set(id, { pageKey: linkedPages.get(owner) ?? page_key, owner, idOnPage })
  }
  return locations
}

/** Tells the detail pages that are to be rechecked whose children are in question: the missing, and the lossy. */
export async function assignOwners(
  writer: WriteContext,
  plan: CrawlPlan,
  missing: MissingEvidence[],
): Promise<void> {
  if (!plan.groups.some(({ owner }) => owner !== undefined)) return
  const lossy = await loadStaged<ScrapedRecord>(writer, plan.id, 'kind', ['lossy'])
  const children = [
    ...missing.flatMap(({ page, owner }) => (owner ? { key: page.key, owner } : [])),
    ...lossy.flatMap(({ pageKey, owner }) => (owner ? { key: pageKey, owner: owner.id } : [])),
  ]
  const byPage = groupBy(children, ({ key }) => key)
  const pages = [...(await loadFrontierRows(writer, plan.id, Object.keys(byPage))).values()]
  const updated = pages.flatMap((page) => {
    const task = parseTask(page)
    const owners = uniq((byPage[page.key] ?? []).map(({ owner }) => owner))
    return task.via === 'detail' && page.state === 'waiting'
      ? { ...page, task: JSON.stringify({ ...task, owners }) }
      : []
  })
  await updateTasks(writer, updated)
}
