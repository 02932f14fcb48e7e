import { sumBy } from 'es-toolkit'

/** Each crawl holds connections and pages in memory, so only so many run at once. */
export const MAX_SLOTS = 64
/** A crawl with a browser holds tabs too, and so takes several slots. */
export const BROWSER_SLOTS = 4
const FIRST_SLICE_MS = 5000
/** Taking a crawl up again repeats its login and discovery, so its turns get longer and it always gets through. */
const SLICE_GROWTH = 4

export interface SlotRequest {
  slots: number
  /** How often it has had to give way. */
  pauses: number
  /** For how long it has been running in this turn. Absent while it waits. */
  runningMs?: number
  /** It has been told to stop, and its slots will soon be free. */
  isStopping?: boolean
}

/**
 * Which waiting crawls start now, and which running ones give way. Those that have had the fewest turns come
 * first, and then the order of the list decides.
 */
export function planTimeSlices<Crawl extends SlotRequest>(
  crawls: Crawl[],
): { start: Crawl[]; pause: Crawl[] } {
  const countSlots = (some: Crawl[]): number => sumBy(some, ({ slots }) => slots)
  const running = crawls.filter(({ runningMs }) => runningMs !== undefined)
  const staying = running
    .filter(({ isStopping }) => !isStopping)
    .sort((a, b) => (a.runningMs as number) - (b.runningMs as number))
  const waiting = crawls
    .filter(({ runningMs }) => runningMs === undefined)
    .sort((a, b) => a.pauses - b.pauses)
  let free = MAX_SLOTS - countSlots(running)
  let freeSoon = MAX_SLOTS - countSlots(staying)
  const start: Crawl[] = []
  const pause: Crawl[] = []
  for (const crawl of waiting) {
    free -= crawl.slots
    freeSoon -= crawl.slots
    if (free >= 0) start.push(crawl)
    while (freeSoon < 0) {
      const longest = staying.pop()
      if (!longest || (longest.runningMs as number) < FIRST_SLICE_MS * SLICE_GROWTH ** crawl.pauses)
        return { start, pause }
      pause.push(longest)
      freeSoon += longest.slots
    }
  }
  return { start, pause }
}
