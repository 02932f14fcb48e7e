import { findTally } from '../../tally.ts'
import type { Checkup, Finding } from './checkup.ts'
import { checkField } from './fields.ts'
import { checkCount } from './records.ts'

export function checkHealth(checkup: Checkup): Finding[] {
  const before = findTally(checkup.crawl.progress.baseline, checkup.tally.collection)
  const fields = checkup.tally.fields.flatMap((counted) => checkField(checkup, counted, before))
  return fields.some(({ isMisreading }) => isMisreading)
    ? fields
    : [...checkCount(checkup, before), ...fields]
}
