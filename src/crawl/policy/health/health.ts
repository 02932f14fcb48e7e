import { findStats } from '../../stats.ts'
import { checkField } from './fields.ts'
import type { HealthFinding, HealthInput } from './input.ts'
import { checkRecordCount } from './records.ts'

export function checkHealth(input: HealthInput): HealthFinding[] {
  const before = findStats(input.crawl.progress.baseline, input.stats.collection)
  const fields = input.stats.fields.flatMap((fieldStats) => checkField(input, fieldStats, before))
  return fields.some(({ isMisreading }) => isMisreading)
    ? fields
    : [...checkRecordCount(input, before), ...fields]
}
