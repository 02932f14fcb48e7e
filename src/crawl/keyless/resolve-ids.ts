import { hash } from 'node:crypto'
import type { ExtractedRecord } from '../../extract/types.ts'
import { type Alias, hasAliases, loadAliases, saveAliases } from '../../store/aliases.ts'
import { loadCachedPages } from '../../store/crawl/page-cache.ts'
import { findKnownIds } from '../../store/crawl/predecessors.ts'
import type { DbContext, WriteContext } from '../../store/store.ts'
import type { Params } from '../../template/format/common.ts'
import { listGroups } from '../../template/groups.ts'
import type { CrawlPlan } from '../plan.ts'
import type { Visit } from '../visit/visit.ts'
import { aliasFormerIds } from './former-ids.ts'
import { indexPredecessors, type NewRow, type PredecessorIndex } from './predecessors.ts'

/** The records that a page gave in this crawl, under their computed ids. */
export interface PageRecords {
  key: string
  params: Params | undefined
  records: ExtractedRecord[]
  /** Of the page's content, if it has just been read. */
  digest?: string
}

/** Stored ids by computed ones. */
type IdMap = Map<string, string>

const predecessorsByPlan = new WeakMap<CrawlPlan, Map<number, PredecessorIndex>>()
const aliasedPlans = new WeakMap<CrawlPlan, boolean>()

async function loadIdMap(reader: DbContext, template: string, records: ExtractedRecord[]): Promise<IdMap> {
  const computed = records.flatMap(({ id, parentId }) => (parentId ? [id, parentId] : id))
  const aliases = await loadAliases(reader, template, 'computed_id', computed)
  return new Map(aliases.map(({ id, computed_id }) => [computed_id, id]))
}

function rename(records: ExtractedRecord[], ids: IdMap): void {
  for (const record of records) {
    record.id = ids.get(record.id) ?? record.id
    record.parentId &&= ids.get(record.parentId) ?? record.parentId
  }
}

/** A record with a key has an alias if its stored id, or its parent's, was computed with a credential. */
async function mayHaveAliases(reader: DbContext, plan: CrawlPlan): Promise<boolean> {
  const { name } = plan.template
  const answer =
    aliasedPlans.get(plan) ??
    (listGroups(plan.template).some(({ key }) => !key) || (await hasAliases(reader, name)))
  aliasedPlans.set(plan, answer)
  return answer
}

/** Gives the records of a result the ids under which they are stored. */
export async function applyAliases(
  reader: DbContext,
  plan: CrawlPlan,
  records: ExtractedRecord[],
): Promise<void> {
  if (await mayHaveAliases(reader, plan))
    rename(records, await loadIdMap(reader, plan.template.name, records))
}

/** Returns the function that turns each of these stored ids into its computed one, or the other way round. */
export async function loadIdTranslation(
  reader: DbContext,
  plan: CrawlPlan,
  from: keyof Alias,
  ids: string[],
): Promise<(id: string) => string> {
  const aliases =
    ids.length > 0 && (await mayHaveAliases(reader, plan))
      ? await loadAliases(reader, plan.template.name, from, ids)
      : []
  const to = from === 'id' ? 'computed_id' : 'id'
  const translations = new Map(aliases.map((alias) => [alias[from], alias[to]]))
  return (id) => translations.get(id) ?? id
}

/** For each page whose content is as it was, the stored ids of the records that it gave then, in order. */
async function loadEarlierRows(
  reader: DbContext,
  plan: CrawlPlan,
  pages: PageRecords[],
): Promise<Map<string, string[]>> {
  const known = await loadCachedPages(
    reader,
    plan.template.name,
    pages.map(({ key }) => key),
  )
  const earlier = pages.flatMap(({ key, digest }): [string, ExtractedRecord[]][] => {
    const page = known.get(key)
    return page && page.digest === digest ? [[key, JSON.parse(page.reading).records]] : []
  })
  await applyAliases(
    reader,
    plan,
    earlier.flatMap(([, records]) => records),
  )
  return new Map(earlier.map(([key, records]) => [key, records.map(({ id }) => id)]))
}

/** Pairs the rows whose ids are not stored with records of earlier versions, the surest pairs first. */
async function matchPredecessors(
  reader: DbContext,
  plan: CrawlPlan,
  pages: PageRecords[],
  ids: IdMap,
  isUnknown: (computedId: string) => boolean,
  indexes: Map<number, PredecessorIndex>,
): Promise<Alias[]> {
  const earlierRows = await loadEarlierRows(reader, plan, pages)
  const taken = new Set(
    pages.flatMap(({ records }) => records.flatMap(({ id }) => (isUnknown(id) ? [] : (ids.get(id) ?? id)))),
  )
  const matched: IdMap = new Map()
  for (const [group, predecessors] of indexes) {
    const pairs = pages.flatMap(({ key, params, records }) => {
      const own = records.filter((record) => record.group === group)
      const before = earlierRows.get(key)?.filter((id) => predecessors.has(id))
      return own.flatMap(({ id: computedId, parentId, values }, position) => {
        if (!isUnknown(computedId)) return []
        const row: NewRow = {
          values,
          pageKey: key,
          params,
          parentId: parentId && (ids.get(parentId) ?? parentId),
        }
        const candidates = predecessors.findCandidates(row)
        // The same content gives as many rows as it did, so they are the same ones, whatever they now read as.
        const inPlace = before?.length === own.length ? before[position] : undefined
        if (inPlace && predecessors.allows(row, inPlace))
          candidates.push({ id: inPlace, score: Number.MAX_VALUE })
        return candidates.map((candidate) => ({ ...candidate, computedId }))
      })
    })
    const seen = await findKnownIds(reader, plan.id, [...new Set(pairs.map(({ id }) => id))])
    for (const { id, computedId } of pairs.sort((a, b) => b.score - a.score)) {
      if (matched.has(computedId) || taken.has(id) || seen.get(id) !== false) continue
      taken.add(id)
      matched.set(computedId, id)
      ids.set(computedId, id)
    }
  }
  return [...matched].map(([computed_id, id]) => ({ id, computed_id }))
}

/** Gives these records the ids under which they are stored, or are to be. It runs before their pages are saved. */
export async function resolveIds(writer: WriteContext, plan: CrawlPlan, pages: PageRecords[]): Promise<void> {
  if (!(await mayHaveAliases(writer, plan))) return
  const { name } = plan.template
  const indexes = predecessorsByPlan.get(plan) ?? (await indexPredecessors(writer, plan))
  predecessorsByPlan.set(plan, indexes)
  if (indexes.size === 0 && !(await hasAliases(writer, name))) return

  const records = pages.flatMap((page) => page.records)
  const ids = await loadIdMap(writer, name, records)
  const plain = records.map(({ id }) => id).filter((id) => !ids.has(id))
  // These ids belong to records that are now aliases for other computed ids.
  const occupied = new Set((await loadAliases(writer, name, 'id', plain)).map(({ id }) => id))
  let aliases: Alias[] = []
  if (indexes.size > 0) {
    const known = await findKnownIds(writer, plan.id, plain)
    const unknown = new Set(plain.filter((id) => occupied.has(id) || !known.has(id)))
    aliases = await matchPredecessors(writer, plan, pages, ids, (id) => unknown.has(id), indexes)
  }
  for (const computed_id of occupied) {
    if (ids.has(computed_id)) continue
    const id = hash('sha256', `${computed_id} ${plan.id}`, 'base64url').slice(0, computed_id.length)
    aliases.push({ id, computed_id })
    ids.set(computed_id, id)
  }
  await saveAliases(writer, name, aliases)
  rename(records, ids)
}

export async function resolveVisitedIds(
  writer: WriteContext,
  plan: CrawlPlan,
  visits: Visit[],
): Promise<void> {
  // The ids on a detail page are not final until its records have an owner.
  const pages = visits
    .filter(({ entry }) => entry.task.via !== 'detail')
    .flatMap(({ entry: { key, task }, result, cacheUpdate }): PageRecords[] =>
      result
        ? [{ key, params: task.request.params, records: result.records, digest: cacheUpdate?.digest }]
        : [],
    )
  await aliasFormerIds(writer, plan, visits)
  await resolveIds(writer, plan, pages)
  for (const { result, evidence } of visits) {
    if (!result?.leftovers) continue
    await applyAliases(writer, plan, result.leftovers)
    if (evidence?.leftovers)
      evidence.leftovers = result.leftovers.flatMap(({ id, fields }) => (fields ? [] : id))
  }
}
