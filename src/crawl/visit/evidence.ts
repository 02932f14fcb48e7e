import { hash } from 'node:crypto'
import { leadsOn } from '../../discover/next-request.ts'
import { getValue } from '../../extract/record-values.ts'
import type { PageRole } from '../../store/tables.ts'
import { getPagingParam } from '../../template/late-params.ts'
import type { PageEvidence } from '../evidence.ts'
import { type GroupPlan, isText } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import { withoutExpired } from '../policy/expiry.ts'
import { listRows } from '../policy/paging.ts'
import type { PageResult } from './page-result.ts'

const MIN_ROWS_TO_SHRINK = 4

export function classifyRole({ groups }: CrawlPlan, { records, detail }: PageResult): PageRole {
  if (records.some(({ group }) => groups[group]?.isList)) return 'list'
  return records.length > 0 || detail ? 'item' : 'links'
}

function hashAll(parts: unknown[]): string | undefined {
  return parts.length > 0 ? hash('sha1', JSON.stringify(parts), 'base64url').slice(0, 12) : undefined
}

/** Equal for pages that show the same records with the same values. */
export function hashContent({ groups }: CrawlPlan, { records }: PageResult): string | undefined {
  return hashAll(
    records.map(({ group, values, detailUrl }) => [
      (groups[group] as GroupPlan).content.map(({ name }) => getValue(values, name)),
      detailUrl,
    ]),
  )
}

/**
 * Equal for pages of a counter or a cursor that have the same rows, whatever their order and their prices. A page with
 * no rows is known by its links, less those that hold the counter.
 */
export function hashRows(plan: CrawlPlan, result: PageResult): string | undefined {
  const rows = listRows(plan, result).map(({ group, id, values, detailUrl }) => {
    const { hasKey, content } = plan.groups[group] as GroupPlan
    return hasKey ? id : JSON.stringify([content.map(({ name }) => getValue(values, name)), detailUrl])
  })
  const parts = [...rows, ...(result.rejections ?? []).map(({ id, cause }) => id ?? cause)]
  const counter = `${getPagingParam(plan.template)}=`
  return hashAll(
    parts.length > 0 ? parts.sort() : result.links.filter((link) => !link.includes(counter)).sort(),
  )
}

/** Equal for two visits that find the same records, whatever their prices are by then. */
export function hashMembers({ groups }: CrawlPlan, { records }: PageResult): string | undefined {
  const members = records.map(({ group, id, values }) => {
    const { hasKey, content } = groups[group] as GroupPlan
    return hasKey
      ? id
      : content
          .filter(isText)
          .map(({ name }) => getValue(values, name))
          .join()
  })
  return hashAll(members.sort())
}

function hasShrunk({ groups }: CrawlPlan, before: PageResult, now: PageResult): boolean {
  if (now.records.length >= before.records.length) return false
  return groups.some(({ isChild }, index) => {
    const [rowsBefore, rows] = [before, now].map(
      ({ records }) => records.filter(({ group }) => group === index).length,
    ) as [number, number]
    if (now.emptyGroups.includes(index)) return false
    return isChild
      ? rowsBefore > 0 && rows === 0
      : leadsOn(now) && rowsBefore >= MIN_ROWS_TO_SHRINK && rows * 2 < rowsBefore
  })
}

function listDeparted({ groups }: CrawlPlan, before: PageResult, now: PageResult): string[] {
  const merging = before.records.filter(({ group }) => groups[group]?.mergedFields.length)
  if (merging.length === 0) return []
  const present = new Set(now.records.map(({ id }) => id))
  return merging.flatMap(({ id }) => (present.has(id) ? [] : id))
}

export function collectEvidence(
  plan: CrawlPlan,
  before: PageResult | undefined,
  now: PageResult,
  body: string,
): PageEvidence {
  const evidence: PageEvidence = now.signature ? { signature: now.signature, body } : {}
  const leftovers = now.leftovers?.filter(({ fields }) => !fields).map(({ id }) => id)
  const unreadable = now.rejections?.filter(({ cause }) => cause === 'unreadable')
  const excluded = now.rejections?.flatMap(({ id, cause }) => (cause === 'excluded' && id) || [])
  if (excluded?.length) evidence.excluded = excluded
  if (leftovers?.length) evidence.leftovers = leftovers
  if (unreadable?.length) evidence.unreadable = unreadable.flatMap(({ id }) => id ?? [])
  if (unreadable?.some(({ id }) => id === undefined)) evidence.hasUnknownRow = true
  if (now.looksBlocked) evidence.looksBlocked = true
  if (now.lostPager) evidence.lostPager = now.lostPager.isStillShown ? 'stillShown' : 'gone'
  if (now.unreadTexts) evidence.unreadTexts = now.unreadTexts
  if (now.showsError) evidence.showsError = true
  if (!before || before === now) return evidence
  if (hasShrunk(plan, withoutExpired(plan.groups, plan.isPast, before), now)) evidence.hasShrunk = true
  const departed = listDeparted(plan, before, now)
  if (departed.length > 0) evidence.departed = departed
  return evidence
}
