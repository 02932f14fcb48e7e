import { hash } from 'node:crypto'
import { once } from 'es-toolkit'
import { cacheRedactors } from '../../fetch/auth/record-redactor.ts'
import type { FetchResult } from '../../fetch/types.ts'
import { deleteKeptPages, evictOverBudget, saveKeptPages } from '../../store/crawl/kept-pages.ts'
import type { WriteContext } from '../../store/store.ts'
import type { KeptPageKind, KeptPageRow } from '../../store/tables.ts'
import type { CrawlPlan } from '../plan.ts'
import { FAILED_STATES } from '../progress.ts'
import type { ExtractPage } from '../visit/page-extractor.ts'
import type { ExtractorInput } from '../visit/page-result.ts'
import type { Visit } from '../visit/visit.ts'
import { copyPage, type PageCopy } from './copy.ts'

/** Without `keepPages`, so that a site with a flaw on every page is not crawled more slowly. */
const MAX_FLAWED_PAGES = 1000
const MAX_FLAWED_BYTES = 50 * 2 ** 20
/** No extractor thread sees these, so copying one holds up the crawl. */
const MAX_ERROR_PAGE_BYTES = 256 * 1024

export interface KeptResponse extends PageCopy {
  kind: KeptPageKind
  digest: string
  fetchedAt: number
}

/** Copies the responses that one worker's share of a crawl should keep, and stores them with their commit. */
export class PageKeeper {
  readonly #plan: CrawlPlan
  readonly #extractor: ExtractPage
  readonly #maxBytes: number
  readonly #getRedactors = once(() => cacheRedactors(this.#plan.template))
  #copies = 0
  #copiedBytes = 0

  constructor(plan: CrawlPlan, extractor: ExtractPage, maxBytes: number) {
    this.#plan = plan
    this.#extractor = extractor
    this.#maxBytes = maxBytes
  }

  /** A page is requested again when it looks wrong, so the second response is kept whatever it holds. */
  #choose(isRetry: boolean): ExtractorInput['keep'] {
    if (this.#maxBytes === 0 || this.#plan.scope?.offline) return undefined
    if (this.#plan.template.fetch?.keepPages) return 'always'
    if (this.#copies >= MAX_FLAWED_PAGES || this.#copiedBytes >= MAX_FLAWED_BYTES) return undefined
    return isRetry ? 'always' : 'flawed'
  }

  /** Runs `visit` with an extractor that copies the response, and adds the copy to the visit. */
  async visit(
    fetched: FetchResult,
    isRetry: boolean,
    visit: (extractor: ExtractPage) => Promise<Visit | undefined>,
  ): Promise<Visit | undefined> {
    const keep = this.#choose(isRetry)
    const fetchedAt = Date.now()
    // Extraction frees the body.
    let size = fetched.outcome === 'page' ? fetched.body.length : 0
    let copy: PageCopy | undefined
    let digest = ''
    const visited = await visit({
      extract: async (input) => {
        const output = await this.#extractor.extract(Object.assign(input, { keep }))
        copy = output?.copy
        digest = input.digest ?? ''
        return output
      },
    })
    if (!visited || !keep) return visited
    const errorPage = 'errorPage' in fetched && FAILED_STATES.includes(visited.state) && fetched.errorPage
    if (errorPage && errorPage.body.length <= MAX_ERROR_PAGE_BYTES) {
      size = errorPage.body.length
      const response = { ...errorPage, charset: this.#plan.template.fetch?.charset }
      copy = copyPage(response, { redactor: this.#getRedactors()(errorPage.credentials) })
    }
    if (!copy) return visited
    this.#copies++
    this.#copiedBytes += size
    const kind = errorPage ? 'error' : visited.state === 'fetched' ? 'read' : 'untrusted'
    visited.kept = { ...copy, kind, digest, fetchedAt }
    return visited
  }

  /** Stores the visits' copies, and deletes those that the visits have outdated. */
  async commit(writer: WriteContext, visits: Visit[]): Promise<void> {
    if (this.#plan.scope?.offline) return
    const template = this.#plan.template.name
    const whole = visits.filter(({ part }) => !part)
    const listKeys = (test: (visit: Visit) => boolean): string[] =>
      whole.filter(test).map(({ entry }) => entry.key)
    // An admin may accept a suspect page, and no older copy may then pass for the latest.
    await deleteKeptPages(writer, {
      template,
      keys: listKeys(
        ({ state, kept }) => state === 'fetched' || state === 'gone' || (state === 'suspect' && !kept),
      ),
    })
    await deleteKeptPages(writer, {
      template,
      keys: listKeys(({ state }) => state === 'unchanged'),
      kinds: ['untrusted', 'error'],
    })
    const rows = whole.flatMap(({ entry, kept }) => (kept ? this.#toRow(entry, kept) : []))
    if (rows.length === 0) return
    await saveKeptPages(writer, rows)
    await evictOverBudget(writer, this.#maxBytes)
  }

  #toRow({ key, task, chain, position }: Visit['entry'], { fetchedAt, ...copy }: KeptResponse): KeptPageRow {
    const { id: crawl, template, crawledAt } = this.#plan
    const { request, via, group } = task
    return {
      ...copy,
      template: template.name,
      key,
      id: hash('sha256', JSON.stringify([template.name, key, copy.kind, fetchedAt]), 'base64url').slice(
        0,
        22,
      ),
      crawl,
      position,
      crawled_at: crawledAt,
      fetched_at: fetchedAt,
      task: JSON.stringify({ request, via, group }),
      chain,
      requested_url: request.url,
      size: copy.body.length,
    }
  }
}
