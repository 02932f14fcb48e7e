import { sql } from 'kysely'
import { GleaneryError } from '../../../errors.ts'
import { type Filter, listConjuncts, MATCH_ALL } from '../../../query/filter.ts'
import { readText, rejectQuery } from '../../../query/input.ts'
import { MAX_PAGE_BYTES } from '../../../query/limits.ts'
import { parseWhere } from '../../../query/where.ts'
import { RECORDS_PER_TURN, waitForTurn } from '../../../threads/event-loop-turns.ts'
import type { Collection } from '../../shapes.ts'
import type { DbContext, QueryContext } from '../../store.ts'
import type { ChangeRow, RecordRow } from '../../tables.ts'
import { dialects, type Sql } from '../dialect.ts'
import { andSql } from '../filter-sql.ts'
import { toVersion, type VersionRow } from '../history.ts'
import { readEntity, select } from '../rows.ts'
import type { Change, ChangesAnswer, ChangesRequest } from '../shapes.ts'
import { readCounter, readFeedCursor, writeFeedCursor } from './cursor.ts'
import {
  entityAtChangeSql,
  type FilterLevel,
  listAncestorLevels,
  matchedBeforeSql,
  matchesSql,
  untestableSql,
} from './membership.ts'

/** Which changes a reader of the feed wants. */
export interface FeedScope {
  collection?: string
  template?: string
  filter: Filter
  /** The collections whose records have an `_entity`. */
  matched: string[]
}

export interface ChangePage {
  changes: Change[]
  /** Every change up to this `seq` has been looked at. */
  reached: number
  more: boolean
}

type FeedRow = VersionRow &
  Pick<ChangeRow, 'seq' | 'record' | 'role'> &
  Pick<RecordRow, 'num' | 'entity' | 'id' | 'parent_id' | 'collection' | 'template' | 'url'> & {
    matches: boolean | number
  }

/** A change of an ancestor that moves its descendants into or out of the filter. */
type AncestorChange = Pick<ChangeRow, 'seq' | 'record' | 'at' | 'crawl'> & { depth: number }

// SQLite keeps the order of a cross join, and so reads only as many changes as it needs.
const FEED = sql`(
  select changes.*, template, url, first_seen, last_seen, num, ${entityAtChangeSql} as entity,
    coalesce(former_id, id) as id,
    coalesce(former_collection, collection) as collection,
    case when former_id is null then parent_id else former_parent_id end as parent_id
  from changes cross join records
  where num = changes.record and (role is null or role <> 'erased' or kind = 'removed')
) as feed`

const REASONS = { rekeyed: 'rekeyed', matched: 'entity', erased: null } as const

function toChange(row: FeedRow, { matched }: FeedScope): Change {
  const hasLeft = !row.matches && row.kind !== 'removed'
  return {
    seq: row.seq,
    collection: row.collection,
    template: row.template,
    _id: row.id,
    _parent: row.parent_id,
    ...(matched.includes(row.collection) && { _entity: readEntity(row) }),
    url: row.url,
    ...toVersion(hasLeft ? { ...row, kind: 'removed' } : row),
    reason: hasLeft ? 'unmatched' : row.role && REASONS[row.role],
  }
}

function selectOwnChanges(
  reader: QueryContext,
  scope: FeedScope,
  within: Sql,
  limit: number,
): Promise<{ rows: FeedRow[]; isCut: boolean }> {
  const { collection, filter } = scope
  const matches = matchesSql(reader, filter)
  const conditions = [within]
  if (collection !== undefined) conditions.push(sql`collection = ${collection}`)
  if (collection !== undefined && listConjuncts(filter).length > 0) {
    const mayBeHeld = sql`${untestableSql({ collection, filter, depth: 0 })} or ${matchedBeforeSql(reader, filter)}`
    conditions.push(sql`(${matches} or (kind <> 'added' and (${mayBeHeld})))`)
  }
  return reader.selectWithin(
    sql`select feed.*, ${matches} as matches from ${FEED} where ${andSql(conditions)} order by seq limit ${limit}`,
    MAX_PAGE_BYTES,
  )
}

async function selectAncestorChanges(
  reader: DbContext,
  level: FilterLevel,
  within: Sql,
  limit: number,
): Promise<AncestorChange[]> {
  const { collection, filter, depth } = level
  // A new record matters only to children that were stored before it, while it waited for its detail page.
  const rows = await select<AncestorChange>(
    reader,
    sql`select seq, record, at, crawl from ${FEED}
      where ${within} and collection = ${collection}
        and (seq <> record or exists (select 1 from records as child where child.parent_id = feed.id and child.num < feed.seq))
        and (${untestableSql(level)} or ${matchesSql(reader, filter)} <> ${matchedBeforeSql(reader, filter)})
      order by seq limit ${limit}`,
  )
  return rows.map((row) => ({ ...row, depth }))
}

/** The descendants as they are now. Removed ones come too: their removal may have been read under the new parent. */
async function selectDescendants(
  reader: DbContext,
  scope: FeedScope,
  change: AncestorChange,
): Promise<FeedRow[]> {
  let parents = sql`select id from records where num = ${change.record}`
  for (let depth = 1; depth < change.depth; depth++)
    parents = sql`select id from records where parent_id in (${parents})`
  const rows = await select<RecordRow & Pick<FeedRow, 'matches'>>(
    reader,
    sql`select feed.*, ${matchesSql(reader, scope.filter)} as matches from records as feed
      where parent_id in (${parents}) and collection || '' = ${scope.collection} order by num`,
  )
  return rows.map((row) => ({
    ...row,
    ...change,
    kind: row.removed_at === null ? 'added' : 'removed',
    previous: null,
    role: null,
  }))
}

/** The descendants of one record stay on one page, even past `limit`, as they share a `seq`. */
export async function readChangesAfter(
  reader: QueryContext,
  scope: FeedScope,
  after: number,
  limit: number,
): Promise<ChangePage> {
  const { collection = '', template, filter } = scope
  // Read first, so that a commit between the queries is not skipped.
  const last = await readCounter(reader, 'seq')
  const within = andSql([
    dialects[reader.engine].stopCheck,
    sql`seq > ${after} and seq <= ${last}`,
    ...(template === undefined ? [] : [sql`template = ${template}`]),
  ])
  const own = await selectOwnChanges(reader, scope, within, limit + 1)
  const cutAt = own.isCut ? own.rows.at(-1)?.seq : undefined
  const events: (FeedRow | AncestorChange)[] = [...own.rows]
  for (const level of listAncestorLevels({ collection, filter, depth: 0 })) {
    events.push(...(await selectAncestorChanges(reader, level, within, limit + 1)))
  }

  const changes: Change[] = []
  let count = 0
  let bytes = 0
  let reached = after
  for (const event of events.sort((a, b) => a.seq - b.seq)) {
    if (count >= limit || bytes > MAX_PAGE_BYTES || reached === cutAt) return { changes, reached, more: true }
    if (event.seq === reached) continue
    const rows = 'depth' in event ? await selectDescendants(reader, scope, event) : [event]
    for (const row of rows) {
      if (changes.length > 0 && changes.length % RECORDS_PER_TURN === 0) await waitForTurn()
      changes.push(toChange(row, scope))
    }
    for (const { fields } of rows) bytes += fields.length
    count += Math.max(rows.length, 1)
    reached = event.seq
  }
  return own.isCut ? { changes, reached, more: true } : { changes, reached: last, more: false }
}

async function hasExisted({ db }: DbContext, collection: string): Promise<boolean> {
  if (collection.includes('\0')) return false
  const erased = db.selectFrom('records').select('num').where('collection', '=', collection)
  const renamed = db
    .selectFrom('changes')
    .select('record')
    .where('former_collection', '=', collection)
    .where('former_id', 'is not', null)
  return (
    ((await erased.limit(1).executeTakeFirst()) ?? (await renamed.limit(1).executeTakeFirst())) !== undefined
  )
}

/** A collection that was erased or renamed still has a feed, which ends with the removal of all its records. */
export async function parseFeedScope(
  reader: DbContext,
  request: Pick<ChangesRequest, 'collection' | 'template' | 'where'>,
  collections: Collection[],
): Promise<FeedScope> {
  const template = request.template ? readText(request.template, 'template') : undefined
  const name = request.collection || undefined
  const matched = collections.filter(({ match }) => match).map((collection) => collection.name)
  if (name === undefined) {
    return request.where
      ? rejectQuery('where', 'needs a `collection`')
      : { template, matched, filter: MATCH_ALL }
  }
  const collection = collections.find((candidate) => candidate.name === name)
  if (collection)
    return {
      collection: name,
      template,
      matched,
      filter: parseWhere(request.where, collection, collections, { isFeed: true }),
    }
  if (await hasExisted(reader, name)) return { collection: name, template, matched, filter: MATCH_ALL }
  throw new GleaneryError('not_found', `There is no collection "${name}"`)
}

export async function readChanges(
  reader: QueryContext,
  request: ChangesRequest,
  collections: Collection[],
  limit: number,
): Promise<ChangesAnswer> {
  const scope = await parseFeedScope(reader, request, collections)
  const { changes, reached, more } = await readChangesAfter(
    reader,
    scope,
    await readFeedCursor(reader, request.cursor),
    limit,
  )
  return { changes, next: await writeFeedCursor(reader, reached), more }
}
