import { Cron } from 'croner'
import type { Template } from '../template/format/template.ts'

/** When a template's schedule next fires after now, or null if never. */
export function nextDueTime({ schedule, timezone = 'UTC' }: Template): number | null {
  return schedule === undefined ? null : (new Cron(schedule, { timezone }).nextRun()?.getTime() ?? null)
}
