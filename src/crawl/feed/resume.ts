// A feed's page stays waiting while its parts are committed, so the crawl notes how far it has come.
import { once } from 'es-toolkit'
import { isFirstOutcome } from '../frontier.ts'
import type { CrawlProgress } from '../progress.ts'
import type { Visit } from '../visit/visit.ts'

export interface FeedProgress {
  /** Of the response whose parts these are. */
  digest: string
  parts: number
}

export interface PartOfFeed {
  digest: string
  index: number
  /** Set by the commit if this worker is still the one to read the feed. */
  isCurrent?: boolean
}

/** A feed that was begun in parts may since have shrunk to a page that is read whole, or have gone. */
function markReread(visit: Visit): void {
  const { state, result } = visit
  visit.isReread = () => true
  if (result?.feed || state === 'failed' || !isFirstOutcome(visit)) return
  const listIds = once(() => new Set(result?.records.map(({ id }) => id)))
  visit.hasRow = (id) => listIds().has(id)
}

/** Whether a visit is still to be committed. After a crash a feed goes on where it was or, if it has changed, starts over. */
export function admitVisit(progress: CrawlProgress, visit: Visit): boolean {
  const { part, entry } = visit
  const begun = progress.feeds?.[entry.position]
  if (!part) {
    if (begun) markReread(visit)
    delete progress.feeds?.[entry.position]
    return true
  }
  const committed = begun?.digest === part.digest ? begun.parts : 0
  part.isCurrent = part.index <= committed
  if (part.index !== committed) return false
  progress.feeds = { ...progress.feeds, [entry.position]: { digest: part.digest, parts: committed + 1 } }
  return true
}
