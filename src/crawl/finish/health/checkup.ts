import type { GroupPlan } from '../../group-plan.ts'
import type { Collapse } from '../../shapes.ts'
import type { CrawlState } from '../../state.ts'
import type { Tally } from '../../tally.ts'
import type { Loss } from '../losses.ts'
import type { FieldChanges } from '../staged.ts'

export const MIN_LOST_VALUES = 3

export interface Finding extends Collapse {
  /** Values may be wrong, and not just missing, so not even new records are stored. */
  isMisreading: boolean
}

/** All that is known about one collection at a crawl's end. */
export interface Checkup {
  crawl: CrawlState
  group: GroupPlan
  tally: Tally
  /** Absent where records accumulate. */
  loss: Loss | undefined
  changes: Map<string, FieldChanges>
  suspects: { url: string; cause: string | null }[]
  /** A page to which its chain no longer leads. */
  cutOffPage: string | undefined
  /** It read as much of the site as the crawl before, so their values can be compared as wholes. */
  isWhole: boolean
}
