import { requestKey } from '../../fetch/request-key.ts'
import type { Writer } from '../../store/store.ts'
import { addPages, chainsByKey, detailKeyOf, type Found } from '../frontier.ts'
import type { Plan } from '../plan.ts'
import { noteProblem, noteStop, type Progress } from '../progress.ts'
import type { Reading } from '../visit/reading.ts'
import type { Visit } from '../visit/visit.ts'

const EMPTY_PAGES_IN_A_ROW = 3
const STALE_PAGES_IN_A_ROW = 50
const REMEMBERED_LINKS = 50_000

/** The links that a crawl has already judged, as most of a page's links are. The frontier has the last word. */
export class JudgedLinks {
  #recent = new Set<string>()
  #older = new Set<string>()

  has(link: string): boolean {
    return this.#recent.has(link) || this.#older.has(link)
  }

  add(links: Iterable<string>): void {
    if (this.#recent.size > REMEMBERED_LINKS) [this.#older, this.#recent] = [this.#recent, new Set()]
    for (const link of links) this.#recent.add(link)
  }
}

/** Collects the pages that a batch of visits leads to. */
export class Leads {
  readonly #found: Found[] = []
  /** To be remembered once the batch is committed. */
  readonly judged = new Set<string>()
  /** Keys of the links that a limit cut off, with the reason. They matter only if not found another way. */
  readonly #limited = new Map<string, string>()
  readonly #plan: Plan
  readonly #progress: Progress
  readonly #judgedBefore: JudgedLinks

  constructor(plan: Plan, progress: Progress, judgedBefore: JudgedLinks) {
    this.#plan = plan
    this.#progress = progress
    this.#judgedBefore = judgedBefore
  }

  follow(visit: Visit, reading: Reading): void {
    const { depth } = visit.entry
    const { discovery } = this.#plan
    if (!visit.entry.firstState) discovery.notePage?.(depth, visit.harvest ? 'new' : 'nothing')
    const links = reading.links.filter((link) => !this.#judgedBefore.has(link) && !this.judged.has(link))
    this.#followNext(visit, reading, links)
    for (const { detailUrl: url, group } of visit.state === 'suspect' ? [] : reading.records) {
      if (url === undefined) continue
      const request = { url, params: visit.entry.task.request.params }
      this.#found.push({
        key: detailKeyOf(group, url),
        task: { request, via: 'detail', group },
        depth,
        chain: null,
      })
    }
    for (const url of links) {
      this.judged.add(url)
      const key = requestKey({ url })
      const limit = discovery.limitOf?.(url, depth + 1)
      if (limit) this.#limited.set(key, limit)
      else this.#found.push({ key, task: { request: { url }, via: 'link' }, depth: depth + 1, chain: null })
    }
  }

  async addToFrontier(writer: Writer): Promise<void> {
    const [plan, progress] = [this.#plan, this.#progress]
    await addPages(writer, plan, progress, this.#found)
    const reached = await chainsByKey(writer, plan.id, [...this.#limited.keys()])
    for (const [key, because] of this.#limited) if (!reached.has(key)) noteStop(progress, because, 'bounds')

    // A site that keeps the search in its session gives every search the same address for its next page.
    const nextPages =
      plan.template.discover.type === 'form' ? this.#found.filter(({ task }) => task.via === 'next') : []
    const chains = await chainsByKey(
      writer,
      plan.id,
      nextPages.map(({ key }) => key),
    )
    for (const { key, chain, task } of nextPages) {
      if ((chains.get(key) ?? chain) === chain) continue
      const message =
        'Several searches have the same next page, which was read only once. Crawl one search at a time, with `params`'
      noteProblem(progress, { message }, task.request.url)
      noteStop(progress, message, 'cut')
    }
  }

  #followNext(visit: Visit, { next, deadPager, records, url }: Reading, newLinks: string[]): void {
    const { entry, harvest, content = null } = visit
    // A link that does nothing is how some sites end a list, but not one that has yet to lead anywhere.
    if (
      deadPager &&
      (!this.#progress.deadPager || (this.#progress.deadPager.mayBeLastPage && !deadPager.mayBeLastPage))
    )
      this.#progress.deadPager = { ...deadPager, url }
    if (next === undefined || visit.doubt === 'repeat') return
    this.#progress.followedPager = true
    // One new link besides the next page's may be only the pager moving along.
    const fruitful =
      Boolean(harvest || visit.evidence?.dropped || entry.firstState) ||
      newLinks.filter((link) => link !== next).length > 1
    const idle = fruitful ? 0 : (entry.task.idle ?? 0) + 1
    const isBare = records.length === 0 && this.#plan.discovery.follows === undefined
    if (idle >= (isBare ? EMPTY_PAGES_IN_A_ROW : STALE_PAGES_IN_A_ROW)) {
      noteStop(
        this.#progress,
        `Paging stopped at ${url}, after ${idle} pages in a row with nothing new`,
        isBare ? 'whole' : 'cut',
      )
      return
    }
    const request = { url: next, params: entry.task.request.params }
    this.#found.push({
      key: requestKey({ url: next }),
      task: { request, via: 'next', previous: [content, entry.task.previous?.at(-1) ?? content], idle },
      depth: entry.depth,
      chain: entry.chain ?? entry.key,
    })
  }
}
