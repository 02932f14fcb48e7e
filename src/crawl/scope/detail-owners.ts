// A detail page only completes a record of another page. To read one alone, the stored record stands in for that page.

import { chunk, uniqBy } from 'es-toolkit'
import { addLinkNotes } from '../../credentials/in-links.ts'
import type { ExtractedRecord } from '../../extract/types.ts'
import type { PageRequest } from '../../fetch/types.ts'
import type { NewPage } from '../../store/crawl/frontier.ts'
import { scanCachedResults } from '../../store/crawl/page-cache.ts'
import { loadExistingRecords } from '../../store/crawl/records.ts'
import { BATCH_ROWS } from '../../store/scan.ts'
import type { DbContext } from '../../store/store.ts'
import type { ScrapedRecord } from '../commit/scraped-record.ts'
import { toDetailPage } from '../frontier.ts'
import { applyAliases } from '../keyless/resolve-ids.ts'
import type { CrawlPlan } from '../plan.ts'
import type { PageResult } from '../visit/page-result.ts'

/** A detail page, and a record that linked to it when its own page was last read. */
export interface DetailLink {
  page: NewPage
  owner: ExtractedRecord
  ownerPageKey: string
}

export async function findDetailLinks(
  reader: DbContext,
  plan: CrawlPlan,
  isWanted: (page: NewPage) => boolean,
): Promise<DetailLink[]> {
  const { name, extract } = plan.template
  if (!extract.some(({ detail }) => detail)) return []
  const links: DetailLink[] = []
  for await (const { key, request, reading } of scanCachedResults(reader, name, plan.id)) {
    const { params }: PageRequest = JSON.parse(request)
    const { records, linkNotes }: PageResult = JSON.parse(reading)
    for (const owner of records) {
      if (owner.detailUrl === undefined || !extract[owner.group]?.detail) continue
      const page = toDetailPage(owner.group, addLinkNotes({ url: owner.detailUrl, params }, linkNotes), 0)
      if (isWanted(page)) links.push({ page, owner, ownerPageKey: key })
    }
  }
  return links
}

/** The live records that wait for these detail pages, with their stored values. */
export async function loadStandIns(
  reader: DbContext,
  plan: CrawlPlan,
  links: DetailLink[],
): Promise<ScrapedRecord[]> {
  const standIns: ScrapedRecord[] = []
  for (const batch of chunk(links, BATCH_ROWS)) {
    const owners = batch.map(({ owner }) => owner)
    await applyAliases(reader, plan, owners)
    const stored = await loadExistingRecords(reader, plan.id, owners)
    for (const { owner, page, ownerPageKey } of batch) {
      const record = stored.get(owner.id)
      if (record?.removed_at !== null || record.page_key !== ownerPageKey) continue
      standIns.push({
        id: owner.id,
        parentId: owner.parentId,
        group: owner.group,
        values: JSON.parse(record.fields),
        url: record.url,
        pageKey: record.page_key,
        // Any page that gives the record itself goes first.
        position: Number.MAX_SAFE_INTEGER,
        waitsFor: page.key,
      })
    }
  }
  return uniqBy(standIns, ({ id }) => id)
}
