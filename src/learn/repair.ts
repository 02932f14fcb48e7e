import type { RepairInput, RepairResult } from './types.ts'

export function repair(input: RepairInput): RepairResult {
  return { reason: `No repair of ${input.template.name} could be verified` }
}
