// Finds the pages for a crawl that reads only some.
import type { DbContext } from '../store.ts'
import type { PageState, RecordRow } from '../tables.ts'
import type { NewPage } from './frontier.ts'

/** A crawl's own pages that ended in one of these states, in discovery order. */
export async function loadPagesInStates(
  { db }: DbContext,
  crawl: number,
  states: PageState[],
): Promise<NewPage[]> {
  const rows = await db
    .selectFrom('frontier')
    .select(['key', 'task', 'chain'])
    .where('crawl', '=', crawl)
    .where('state', 'in', states)
    .where('first_state', 'is distinct from', 'unlinked')
    .orderBy('position')
    .execute()
  return rows.map(({ key, task, chain }) => ({ key, chain, depth: 0, task: JSON.parse(task) }))
}

/** The pages that gave the live records with these URLs. */
export async function findPagesOfRecords(
  reader: DbContext,
  template: string,
  urls: string[],
): Promise<Pick<RecordRow, 'url' | 'page_key'>[]> {
  if (urls.length === 0) return []
  return reader.db
    .selectFrom('records')
    .select(['url', 'page_key'])
    .distinct()
    .where('template', '=', template)
    .where('removed_at', 'is', null)
    .where(reader.isIn('url', urls))
    .execute()
}
