import { sql } from 'kysely'
import type { PageTask } from '../crawl/frontier.ts'
import { STATUS_BY_STATE } from '../crawl/progress.ts'
import { loadCrawl, parseCrawlRow, presentCrawl, STATE_COLUMNS } from '../crawl/state.ts'
import { GleaneryError } from '../errors.ts'
import type { Store } from '../store/store.ts'
import type { PageState } from '../store/tables.ts'
import type { CrawlService, Paging } from './services.ts'

const DEFAULT_LIMIT = 100
const MAX_LIMIT = 1000
const WHOLE_NUMBER = /^[1-9]\d{0,14}$/

export function parseCrawlId(text: string): number {
  if (!WHOLE_NUMBER.test(text)) throw new GleaneryError('not_found', `There is no crawl "${text}"`)
  return Number(text)
}

function parsePaging({ limit = DEFAULT_LIMIT, cursor }: Paging): {
  limit: number
  cursor: number | undefined
} {
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_LIMIT)
    throw new GleaneryError('query_invalid', `limit must be from 1 to ${MAX_LIMIT}`)
  if (cursor !== undefined && !WHOLE_NUMBER.test(cursor))
    throw new GleaneryError('query_invalid', 'cursor must be the `next` of an earlier answer')
  return { limit, cursor: cursor === undefined ? undefined : Number(cursor) }
}

/** `rows` holds one more than the limit if there is a next page. */
function takeNextCursor<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => number): string | null {
  return rows.splice(limit).length > 0 ? String(cursorOf(rows.at(-1) as Row)) : null
}

export function createCrawlLists(store: Store): Pick<CrawlService, 'list' | 'pages'> {
  return {
    async list({ template, status, ...paging }) {
      const { limit, cursor } = parsePaging(paging)
      let query = store.db
        .selectFrom('crawls')
        .select(STATE_COLUMNS)
        .orderBy('id', 'desc')
        .limit(limit + 1)
      if (template !== undefined) query = query.where('template', '=', template)
      if (status !== undefined) query = query.where('status', '=', status)
      if (cursor !== undefined) query = query.where('id', '<', cursor)
      const rows = await query.execute()
      const next = takeNextCursor(rows, limit, (row) => row.id)
      return { crawls: rows.map((row) => presentCrawl(parseCrawlRow(row))), next }
    },

    async pages(id, { status, ...paging }) {
      const { limit, cursor = 0 } = parsePaging(paging)
      const crawl = await loadCrawl(store, parseCrawlId(id))
      if (crawl.progress.pruned)
        throw new GleaneryError('not_found', `The page list of crawl ${id} has been pruned`)
      const states = (Object.keys(STATUS_BY_STATE) as PageState[]).filter(
        (state) => STATUS_BY_STATE[state] === (status ?? STATUS_BY_STATE[state]),
      )
      // A page that waits for its second look stands as the first left it.
      const state = sql<PageState>`case when state = 'waiting' then coalesce(first_state, state) else state end`
      const rows = await store.db
        .selectFrom('frontier')
        .select(['position', 'task', state.as('state'), 'cause'])
        .where('crawl', '=', crawl.id)
        .where('position', '>', cursor)
        .where(state, 'in', states)
        .where('first_state', 'is distinct from', 'unlinked')
        .orderBy('position')
        .limit(limit + 1)
        .execute()
      const next = takeNextCursor(rows, limit, (row) => row.position)
      const pages = rows.map(({ task, state, cause }) => {
        const { url, params = null } = (JSON.parse(task) as PageTask).request
        return { url, params, status: STATUS_BY_STATE[state], cause }
      })
      return { pages, next }
    },
  }
}
