import { partition } from 'es-toolkit'
import { addLinkNotes } from '../../credentials/in-links.ts'
import { requestKey } from '../../fetch/request-key.ts'
import type { NewPage } from '../../store/crawl/frontier.ts'
import { loadChainsByKey } from '../../store/crawl/frontier.ts'
import type { WriteContext } from '../../store/store.ts'
import { addPages, toDetailPage } from '../frontier.ts'
import type { CrawlPlan } from '../plan.ts'
import { decideNextPage, describePagingDoubt, skipsPageZero } from '../policy/paging.ts'
import { addFault, addProblem, type CrawlProgress, setStopReason } from '../progress.ts'
import { reportUnreadPages } from '../scope/unread.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { Visit } from '../visit/visit.ts'

const MAX_SEEN_URLS = 50_000

/** Recently seen links, which saves looking most of a page's links up in the frontier. Forgetting one is harmless. */
export class SeenUrls {
  #recent = new Set<string>()
  #older = new Set<string>()

  has(link: string): boolean {
    return this.#recent.has(link) || this.#older.has(link)
  }

  add(links: Iterable<string>): void {
    if (this.#recent.size > MAX_SEEN_URLS) [this.#older, this.#recent] = [this.#recent, new Set()]
    for (const link of links) this.#recent.add(link)
  }
}

/** Collects the pages that a batch of visits leads to. */
export class Outlinks {
  readonly #found: NewPage[] = []
  /** Added to the `SeenUrls` once the batch is committed. */
  readonly seen = new Set<string>()
  /** Keys of the links that a limit cut off, with the reason. They matter only if not found another way. */
  readonly #limited = new Map<string, string>()
  readonly #plan: CrawlPlan
  readonly #progress: CrawlProgress
  readonly #seenBefore: SeenUrls

  constructor(plan: CrawlPlan, progress: CrawlProgress, seenBefore: SeenUrls) {
    this.#plan = plan
    this.#progress = progress
    this.#seenBefore = seenBefore
  }

  follow(visit: Visit, result: PageResult): void {
    const { depth } = visit.entry
    const { discovery } = this.#plan
    if (!visit.entry.firstState && !visit.part)
      discovery.notePage?.(depth, visit.newRecordCount ? 'new' : 'nothing')
    const links = result.links.filter((link) => !this.#seenBefore.has(link) && !this.seen.has(link))
    if (!visit.part) this.#followNext(visit, result, links)
    for (const { detailUrl: url, group } of visit.state === 'suspect' || result.feed ? [] : result.records) {
      if (url === undefined) continue
      const request = addLinkNotes({ url, params: visit.entry.task.request.params }, result.linkNotes)
      this.#found.push(toDetailPage(group, request, depth))
    }
    for (const url of links) {
      this.seen.add(url)
      const key = requestKey({ url })
      const limit = discovery.limitOf?.(url, depth + 1)
      const request = addLinkNotes({ url }, result.linkNotes)
      if (limit) this.#limited.set(key, limit)
      else this.#found.push({ key, task: { request, via: 'link' }, depth: depth + 1, chain: null })
    }
  }

  async addToFrontier(writer: WriteContext): Promise<void> {
    const [plan, progress] = [this.#plan, this.#progress]
    if (plan.scope) {
      const [details, others] = partition(this.#found, ({ task }) => task.via === 'detail')
      await addPages(writer, plan, progress, details)
      return reportUnreadPages(writer, plan, progress, others)
    }
    await addPages(writer, plan, progress, this.#found)
    const reached = await loadChainsByKey(writer, plan.id, [...this.#limited.keys()])
    for (const [key, because] of this.#limited)
      if (!reached.has(key)) setStopReason(progress, because, 'bounds')

    // A next URL that seemed to name its search may turn out to be the same for several.
    const nextPages =
      plan.template.discover.type === 'form'
        ? this.#found.filter(({ task }) => task.via === 'next' && !task.request.page)
        : []
    const chains = await loadChainsByKey(
      writer,
      plan.id,
      nextPages.map(({ key }) => key),
    )
    for (const { key, chain, task } of nextPages) {
      if ((chains.get(key) ?? chain) === chain) continue
      const message =
        'Several searches have the same next page, which was read only once. Crawl one search at a time, with `params`'
      addProblem(progress, { message }, task.request.url)
      setStopReason(progress, message, 'cut')
    }
  }

  #followNext(visit: Visit, result: PageResult, newLinks: string[]): void {
    const progress = this.#progress
    const decision = decideNextPage(this.#plan, visit, result, newLinks)
    if (decision) progress.followedPager = true
    if (decision && 'next' in decision) this.#found.push(decision.next)
    // A page that is read alone says nothing about how its list ends.
    if (this.#plan.scope) return
    if (decision && 'stop' in decision) setStopReason(progress, decision.stop, decision.reach)
    const { deadPager, url } = result
    // A pager that is surely broken is reported in preference to one that may just mark the last page.
    if (deadPager && (!progress.deadPager || (progress.deadPager.mayBeLastPage && !deadPager.mayBeLastPage)))
      progress.deadPager = { ...deadPager, url }
    progress.pagingDoubt ??= describePagingDoubt(this.#plan, visit, result)
    if (visit.entry.task.via === 'next' && visit.role === 'list' && visit.doubt !== 'repeat')
      progress.hasSecondPage = true
    if (skipsPageZero(visit, result))
      addFault(
        progress,
        `${url} links to a page 0, which was not read. In \`next\`, set \`from\` to the first page's number`,
      )
  }
}
