import { loadFinishedDetails } from '../../store/crawl/page-cache.ts'
import { loadStaged, unstage } from '../../store/crawl/staged.ts'
import type { WriteContext } from '../../store/store.ts'
import type { CrawlPlan } from '../plan.ts'
import { isRead } from '../progress.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { ScrapedRecord } from './scraped-record.ts'

/** Takes out of staging the records whose detail pages, among these, are settled, and completes them. */
export async function completeFromDetails(
  writer: WriteContext,
  plan: CrawlPlan,
  keys: string[],
): Promise<ScrapedRecord[]> {
  if (keys.length === 0) return []
  const pages = await loadFinishedDetails(writer, plan.template.name, plan.id, keys)
  const details = new Map(pages.map(({ key, state, reading }) => [key, { state, reading }]))
  const records = await loadStaged<ScrapedRecord>(writer, plan.id, 'waits_for', [...details.keys()])
  await unstage(writer, plan.id, records)
  return records.map(({ waitsFor, ...scraped }): ScrapedRecord => {
    const { state, reading } = details.get(waitsFor as string) ?? {}
    // A page that failed says nothing about the template's health, but one that has lost its values does.
    if (!isRead(state)) return { ...scraped, isPartial: state !== 'suspect' }
    const { detail, answered = [], leftovers }: PageResult = JSON.parse(reading as string)
    const lost = [...(scraped.leftovers ?? []), ...(leftovers?.[0]?.fields ?? [])]
    return {
      ...scraped,
      values: { ...scraped.values, ...detail },
      answered: [...(scraped.answered ?? []), ...answered],
      leftovers: lost.length > 0 ? lost : undefined,
    }
  })
}
