import { uniq } from 'es-toolkit'
import { adoptRecord } from '../../extract/identity.ts'
import type { ExtractedRecord } from '../../extract/types.ts'
import type { PageTask } from '../../store/crawl/frontier.ts'
import { loadFinishedDetails } from '../../store/crawl/page-cache.ts'
import { loadStaged, unstage } from '../../store/crawl/staged.ts'
import type { WriteContext } from '../../store/store.ts'
import type { Params } from '../../template/format/common.ts'
import { loadIdTranslation, resolveIds } from '../keyless/resolve-ids.ts'
import type { CrawlPlan } from '../plan.ts'
import { listExpiries } from '../policy/expiry.ts'
import { isRead } from '../progress.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { Visit } from '../visit/visit.ts'
import type { ScrapedRecord } from './scraped-record.ts'

/** One record's view of a detail page that has children. */
interface OwnedPage {
  result: PageResult
  params: Params | undefined
  /** What all of the children share. */
  shared: Partial<ScrapedRecord> & Required<Pick<ScrapedRecord, 'pageKey' | 'position' | 'owner'>>
}

/** The children of a detail page that is not trusted are not committed, but they must not count as gone either. */
export function markWithheld(visit: Visit): void {
  const { entry, result, state, doubt } = visit
  if (entry.task.via === 'detail' && result?.records.length && (state === 'suspect' || doubt === 'dubious'))
    visit.evidence = { ...visit.evidence, withheld: result.records.map(({ id }) => id) }
}

async function listChildren(
  writer: WriteContext,
  plan: CrawlPlan,
  pages: OwnedPage[],
): Promise<ScrapedRecord[]> {
  if (pages.length === 0) return []
  const adopted = pages.map(({ result, params, shared }) => ({
    key: shared.pageKey,
    params,
    records: result.records.map((record) => adoptRecord(record, shared.owner.id)),
  }))
  await resolveIds(writer, plan, adopted)
  return pages.flatMap(({ result, shared }, page) => {
    const lostFields = new Map(result.leftovers?.map(({ id, fields }) => [id, fields]))
    const { records } = adopted[page] as (typeof adopted)[number]
    const ownExpiries = listExpiries(plan.groups, result.records)
    return result.records.map((relative, index): ScrapedRecord => {
      const { id, parentId, group, values, answered } = records[index] as ExtractedRecord
      const expiries = [...(shared.expiries ?? []), ...(ownExpiries.get(relative.id) ?? [])]
      return {
        ...shared,
        ...{ id, parentId, group, values, answered, url: result.url },
        leftovers: lostFields.get(relative.id),
        isBesideLeftovers: lostFields.size > 0 || undefined,
        expiries: expiries.length > 0 ? expiries : undefined,
      }
    })
  })
}

/** At a recheck the owners no longer wait for the page, so its task names them. */
function listRecheckedPages(visits: Visit[]): OwnedPage[] {
  return visits.flatMap(({ entry: { key, position, task }, result, doubt }) => {
    if (!result || !task.owners) return []
    const shared = { pageKey: key, position, isSecondLook: true, dubious: doubt === 'dubious' || undefined }
    return task.owners.map((id) => ({
      result,
      params: task.request.params,
      shared: { ...shared, owner: { id } },
    }))
  })
}

function addDetailValues(
  scraped: ScrapedRecord,
  { detail, answered = [], leftovers }: PageResult,
): ScrapedRecord {
  const lost = [
    ...(scraped.leftovers ?? []),
    ...(leftovers?.find(({ group }) => group === scraped.group)?.fields ?? []),
  ]
  return {
    ...scraped,
    values: { ...scraped.values, ...detail },
    answered: [...(scraped.answered ?? []), ...answered],
    leftovers: lost.length > 0 ? lost : undefined,
  }
}

/** Unstages the records that wait for those of these detail pages that are finished, and completes them. */
export async function completeFromDetails(
  writer: WriteContext,
  plan: CrawlPlan,
  keys: string[],
  visits: Visit[],
): Promise<{ completed: ScrapedRecord[]; children: ScrapedRecord[] }> {
  const pages = new Map(
    (await loadFinishedDetails(writer, plan.template.name, plan.id, keys)).map((page) => [page.key, page]),
  )
  const waiting = await loadStaged<ScrapedRecord>(writer, plan.id, 'waits_for', [...pages.keys()])
  await unstage(writer, plan.id, waiting)
  const hasChildren = plan.groups.some(({ owner }) => owner !== undefined)
  const toComputedId = await loadIdTranslation(
    writer,
    plan,
    'id',
    hasChildren ? waiting.map(({ id }) => id) : [],
  )
  const owned = listRecheckedPages(visits)
  const completed = waiting.map(({ waitsFor, ...scraped }): ScrapedRecord => {
    const page = pages.get(waitsFor as string)
    // A page that failed says nothing about the template's health, but one that has lost its values does.
    if (!page || !isRead(page.state)) return { ...scraped, isPartial: page?.state !== 'suspect' }
    const result: PageResult = JSON.parse(page.reading as string)
    const record = addDetailValues(scraped, result)
    if (result.records.length === 0) return record
    const owner = { id: toComputedId(record.id), pageKey: record.pageKey }
    const expiries = [
      ...(record.expiries ?? []),
      ...(listExpiries(plan.groups, [record]).get(record.id) ?? []),
    ]
    const shared = {
      pageKey: page.key,
      position: page.position,
      owner,
      expiries: uniq(expiries),
      dubious: record.dubious,
    }
    owned.push({ result, params: (JSON.parse(page.task) as PageTask).request.params, shared })
    return record
  })
  return { completed, children: await listChildren(writer, plan, owned) }
}
