import type { OpenPage } from '../../extract/open-page.ts'
import type { ExtractedRecord, Page } from '../../extract/types.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { ListClaims } from './list-claims.ts'

export interface Inspection {
  groups: GroupPlan[]
  page: Page
  body: Uint8Array
  /** For a detail page, the group whose records it completes. */
  detailGroup: number | undefined
  before: PageResult | undefined
  readClaims?: (open: OpenPage) => ListClaims | undefined
}

export function listRecords(result: PageResult, detailGroup: number | undefined): ExtractedRecord[] {
  if (detailGroup === undefined) return result.records
  return [
    { id: '', group: detailGroup, values: result.detail ?? {}, answered: result.answered },
    ...result.records,
  ]
}

export function findPageRecord(
  { groups, detailGroup }: Inspection,
  result: PageResult,
): ExtractedRecord | undefined {
  return listRecords(result, detailGroup).find(
    ({ group }) => detailGroup !== undefined || (groups[group]?.repeated === false && !groups[group].isChild),
  )
}
