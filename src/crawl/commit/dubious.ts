import { isReplaced } from '../inspect/signature.ts'
import type { CrawlPlan } from '../plan.ts'
import { namesSameThing } from '../url-tokens.ts'
import type { Visit } from '../visit/visit.ts'

const MAX_TEXTS = 100_000
/** After this many pages it is clear whether shared texts are normal on the site, and so no sign of a soft 404. */
const MIN_SAMPLE_PAGES = 200

/** The texts of the pages that one worker has committed. The crawl's end compares all pages, and decides. */
export class SeenTexts {
  readonly #counts = new Map<string, number>()
  #pages = 0

  add(text: string): void {
    if (this.#counts.size >= MAX_TEXTS) {
      this.#counts.clear()
      this.#pages = 0
    }
    this.#pages++
    this.#counts.set(text, (this.#counts.get(text) ?? 0) + 1)
  }

  isUnusuallyCommon(text: string): boolean {
    const count = this.#counts.get(text) ?? 0
    const others = this.#pages - count
    return count > 1 && (others < MIN_SAMPLE_PAGES || this.#counts.size * 2 > others)
  }
}

/** Marks the pages that may be a category page or a soft 404. Their records wait until all pages can be compared. */
export function markDubious({ groups }: CrawlPlan, visits: Visit[], seen: SeenTexts): void {
  const candidates = visits.filter(
    ({ entry, result, state }) => result && state !== 'suspect' && entry.task.via !== 'next',
  )
  for (const { entry, result } of candidates)
    if (result?.signature && !entry.firstState) seen.add(result.signature.text)
  for (const visit of candidates) {
    const { entry, result, target } = visit
    const signature = result?.signature
    // A redirect does not matter for a list's entries, unless they take values from the request.
    if (!signature && !result?.records.some(({ group }) => groups[group]?.usesParams))
      visit.target = undefined
    const hasStrayed =
      visit.target !== undefined &&
      !namesSameThing(entry.task.request.url, (target as string).split(' ')[0] as string)
    if (
      hasStrayed ||
      signature?.saysNotFound ||
      isReplaced(signature) ||
      (target !== undefined && signature?.former?.wasAtAnotherUrl) ||
      (signature && (!signature.isList || signature.former) && seen.isUnusuallyCommon(signature.text))
    )
      visit.doubt = 'dubious'
  }
}
