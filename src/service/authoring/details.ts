import { adoptRecord } from '../../extract/identity.ts'
import type { DetailExtraction, ExtractedRecord, Page } from '../../extract/types.ts'
import type { Template } from '../../template/format/template.ts'
import type { RunTask } from './authoring-thread.ts'

/** Adds each page's values to its record. Gives what was read from each, with the children under that record. */
export async function addDetailValues(
  run: RunTask,
  template: Template,
  fetched: { record: ExtractedRecord; page: Page }[],
): Promise<DetailExtraction[]> {
  if (fetched.length === 0) return []
  const pages = fetched.map(({ record, page }) => ({ group: record.group, page }))
  const details = await run('readDetails', { template, pages })
  return fetched.map(({ record }, index) => {
    const detail = details[index] as DetailExtraction
    Object.assign(record.values, detail.values)
    return { ...detail, records: detail.records.map((child) => adoptRecord(child, record.id)) }
  })
}
