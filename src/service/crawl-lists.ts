import { STATUS_BY_STATE } from '../crawl/progress.ts'
import { loadCrawl, parseCrawlRow, presentCrawl } from '../crawl/state.ts'
import { GleaneryError } from '../errors.ts'
import { loadCrawlRows, parseSerial } from '../store/crawl/crawls.ts'
import type { PageTask } from '../store/crawl/frontier.ts'
import { listPages } from '../store/crawl/frontier-outcomes.ts'
import { listKeptPages } from '../store/crawl/kept-pages.ts'
import type { Store } from '../store/store.ts'
import type { PageState } from '../store/tables.ts'
import type { CrawlService, Paging } from './services.ts'

const DEFAULT_LIMIT = 100
const MAX_LIMIT = 1000

export function requireCrawlId(text: string): number {
  const id = parseSerial(text)
  if (id === undefined) throw new GleaneryError('not_found', `There is no crawl "${text}"`)
  return id
}

function parsePaging({ limit = DEFAULT_LIMIT, cursor }: Paging): {
  limit: number
  cursor: number | undefined
} {
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_LIMIT)
    throw new GleaneryError('query_invalid', `limit must be from 1 to ${MAX_LIMIT}`)
  if (cursor !== undefined && parseSerial(cursor) === undefined)
    throw new GleaneryError('query_invalid', 'cursor must be the `next` of an earlier answer')
  return { limit, cursor: cursor === undefined ? undefined : Number(cursor) }
}

/** `rows` holds one more than the limit if there is a next page. */
function takeNextCursor<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => number): string | null {
  return rows.splice(limit).length > 0 ? String(cursorOf(rows.at(-1) as Row)) : null
}

export function createCrawlLists(store: Store): Pick<CrawlService, 'list' | 'pages'> {
  return {
    async list({ template, templates, status, ...paging }) {
      const { limit, cursor } = parsePaging(paging)
      const filter = { template, templates, statuses: status && [status], before: cursor }
      const rows = await loadCrawlRows(store, filter, limit + 1)
      const next = takeNextCursor(rows, limit, (row) => row.id)
      return { crawls: rows.map((row) => presentCrawl(parseCrawlRow(row))), next }
    },

    async pages(id, { status, ...paging }) {
      const { limit, cursor = 0 } = parsePaging(paging)
      const crawl = await loadCrawl(store, requireCrawlId(id))
      if (crawl.progress.pruned)
        throw new GleaneryError('not_found', `The page list of crawl ${id} has been pruned`)
      const states = (Object.keys(STATUS_BY_STATE) as PageState[]).filter(
        (state) => STATUS_BY_STATE[state] === (status ?? STATUS_BY_STATE[state]),
      )
      const rows = await listPages(store, crawl.id, states, cursor, limit + 1)
      const next = takeNextCursor(rows, limit, (row) => row.position)
      const kept = await listKeptPages(store, { template: crawl.template, keys: rows.map(({ key }) => key) })
      // This crawl's own copy goes before the newest.
      const ranked = [...kept.filter((page) => page.crawl === crawl.id), ...kept].reverse()
      const keptIds = new Map(ranked.map(({ key, id }) => [key, id]))
      const pages = rows.map(({ key, task, state, cause }) => {
        const { url, params = null } = (JSON.parse(task) as PageTask).request
        return { url, params, status: STATUS_BY_STATE[state], cause, keptPage: keptIds.get(key) }
      })
      return { pages, next }
    },
  }
}
