import { maxBy, sumBy } from 'es-toolkit'
import { compileTemplate } from '../../extract/compile.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { ExtractedRecord, Values } from '../../extract/types.ts'
import type { Template } from '../../template/format/template.ts'
import { sampleEvenly } from '../arrays.ts'
import type { PreviewRow } from '../examples/shapes.ts'
import type { RepairInput, StoredRecord } from '../examples/types.ts'
import { extractAll } from '../schema/template.ts'

const ROWS_PER_GROUP = 10

/** The record with the stored one's id or, where ids follow values that changed, the one most like it. */
function findCounterpart(stored: StoredRecord, records: ExtractedRecord[]): ExtractedRecord | undefined {
  const own = records.filter(({ group }) => group === stored.group)
  const agreement = ({ values }: ExtractedRecord): number =>
    sumBy(Object.entries(values), ([name, value]) => Number(value !== null && value === stored.values[name]))
  const closest = own.find(({ id }) => id === stored.id) ?? maxBy(own, agreement)
  return closest && (closest.id === stored.id || own.length === 1 || agreement(closest) > 0)
    ? closest
    : undefined
}

/** Some stored records of each group beside what the two templates read now. */
export function buildPreview(
  { template, pages, details = [] }: RepairInput,
  repaired: Template,
  scopes: Scope[],
): PreviewRow[] {
  const versions = [template, repaired].map((version) => ({
    extractor: compileTemplate(version),
    extractions: extractAll(
      version,
      scopes.map(({ open }) => open),
    ),
  }))
  const all = pages.flatMap(({ page, records }, index) =>
    records.map((stored) => ({ url: page.url, index, stored })),
  )
  return template.extract.flatMap(({ collection }, group) =>
    sampleEvenly(
      all.filter(({ stored }) => stored.group === group),
      ROWS_PER_GROUP,
    ).map(({ url, index, stored }) => {
      const detail = details.find(({ records }) => records.some(({ id }) => id === stored.id))
      const [before = null, after = null] = versions.map(({ extractor, extractions }): Values | null => {
        const record = findCounterpart(stored, extractions[index]?.records ?? [])
        return record
          ? { ...record.values, ...(detail && extractor.readDetail(detail.page, group).values) }
          : null
      })
      return { collection, url, stored: stored.values, before, after }
    }),
  )
}
