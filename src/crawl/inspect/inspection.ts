import type { ExtractedRecord, Page } from '../../extract/types.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { Reading } from '../visit/reading.ts'

export interface Inspection {
  groups: GroupPlan[]
  page: Page
  body: Uint8Array
  /** For a detail page, the group whose records it completes. */
  detailGroup: number | undefined
  before: Reading | undefined
}

export function listRecords(reading: Reading, detailGroup: number | undefined): ExtractedRecord[] {
  if (detailGroup === undefined) return reading.records
  return [{ id: '', group: detailGroup, values: reading.detail ?? {}, answered: reading.answered }]
}

export function findPageRecord(
  { groups, detailGroup }: Inspection,
  reading: Reading,
): ExtractedRecord | undefined {
  return listRecords(reading, detailGroup).find(
    ({ group }) => detailGroup !== undefined || (groups[group]?.repeated === false && !groups[group].isChild),
  )
}
