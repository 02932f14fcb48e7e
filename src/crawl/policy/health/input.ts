import type { CollectionLoss } from '../../finish/losses.ts'
import type { FieldChanges } from '../../finish/staged.ts'
import type { GroupPlan } from '../../group-plan.ts'
import type { Collapse } from '../../shapes.ts'
import type { CrawlState } from '../../state.ts'
import type { CollectionStats } from '../../stats.ts'

export const MIN_LOST_VALUES = 3
/** Prices double and halve, but seldom move by this much. */
export const JUMP_FACTOR = 5
/** A field that was once this common is measured against its best rate, so that it cannot decay step by step. */
export const STEADY_FILL_RATE = 0.9

export interface HealthFinding extends Collapse {
  /** Values may be wrong, and not just missing, so not even new records are stored. */
  isMisreading: boolean
  /** Pages that were cut off explain it, so the template is not at fault. */
  isTruncation?: boolean
}

/** All that is known about one collection at a crawl's end. */
export interface HealthInput {
  crawl: CrawlState
  group: GroupPlan
  stats: CollectionStats
  /** Absent where records accumulate. */
  loss: CollectionLoss | undefined
  changes: Map<string, FieldChanges>
  suspects: { url: string; cause: string | null }[]
  /** A page to which its chain no longer leads. */
  cutOffPage: string | undefined
  /** It read as much of the site as the crawl before, so their values can be compared as wholes. */
  isWhole: boolean
}
