import { groupBy, sortBy } from 'es-toolkit'
import { sql } from 'kysely'
import { listConjuncts, MATCH_ALL } from '../../../query/filter.ts'
import { rejectQuery } from '../../../query/input.ts'
import { MAX_PAGE_BYTES } from '../../../query/limits.ts'
import { isFiltered } from '../../../query/scope.ts'
import { RECORDS_PER_TURN, waitForTurn } from '../../../threads/event-loop-turns.ts'
import { loadPrunedPoint } from '../../pruned.ts'
import type { DbContext, QueryContext } from '../../store.ts'
import type { ChangeRow, RecordRow } from '../../tables.ts'
import { dialects, type Sql } from '../dialect.ts'
import { andSql } from '../filter-sql.ts'
import { toVersion } from '../history.ts'
import { readEntity, select } from '../rows.ts'
import type { Change, ChangesAnswer } from '../shapes.ts'
import { readCounter, readCursorOrigin, readFeedCursor, writeFeedCursor } from './cursor.ts'
import {
  everMatchedSql,
  FEED,
  listAncestorLevels,
  matchedBeforeSql,
  matchedThenSql,
  matchesSql,
  ofVersionBeforeSql,
  untestableSql,
} from './membership.ts'
import type { FeedScope, FeedSource } from './scope.ts'
import {
  hasLostTrack,
  hideOutsideScope,
  type VersionRow,
  type Visibility,
  visibilitySql,
} from './visibility.ts'

export interface ChangePage {
  changes: Change[]
  /** Every change up to this `seq` has been looked at. */
  reached: number
  more: boolean
}

type FeedRow = VersionRow &
  Partial<Visibility> &
  Pick<ChangeRow, 'seq' | 'record' | 'role'> &
  Pick<RecordRow, 'num' | 'entity' | 'id' | 'parent_id' | 'collection' | 'template' | 'url'> & {
    matches: boolean | number
  }

/** A change of an ancestor that moves its descendants in `source` into or out of the filter. */
interface AncestorChange extends Pick<ChangeRow, 'seq' | 'record' | 'at' | 'crawl'> {
  source: FeedSource
  depth: number
}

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
    ...toVersion(hideOutsideScope(hasLeft ? { ...row, kind: 'removed' } : row)),
    reason: hasLeft ? 'unmatched' : row.role && REASONS[row.role],
  }
}

/** Which changes of a source's own records a reader is told of. */
function ownChangesSql(reader: DbContext, { collection, filter, scope }: FeedSource): Sql {
  const conditions = [sql`collection = ${collection}`]
  if (listConjuncts(filter).length > 0) {
    const mayBeHeld = sql`${untestableSql({ collection, filter, depth: 0 })} or ${matchedBeforeSql(reader, filter)}`
    conditions.push(sql`(${matchesSql(reader, filter)} or (kind <> 'added' and (${mayBeHeld})))`)
  }
  if (isFiltered(scope)) {
    const { is_visible, was_visible } = visibilitySql(reader, collection, scope)
    conditions.push(sql`(${is_visible} or ${was_visible})`)
  }
  return andSql(conditions)
}

function selectOwnChanges(
  reader: QueryContext,
  { sources }: FeedScope,
  within: Sql,
  limit: number,
): Promise<{ rows: FeedRow[]; isCut: boolean }> {
  const bySource = (test: (source: FeedSource) => Sql): Sql => {
    const cases = sources?.map((source) => sql`when ${source.collection} then ${test(source)}`)
    return cases ? sql`(case collection ${sql.join(cases, sql` `)} end)` : sql`true`
  }
  const columns = [sql`feed.*`, sql`${bySource(({ filter }) => matchesSql(reader, filter))} as matches`]
  if (sources?.some(({ scope }) => isFiltered(scope))) {
    for (const name of ['is_visible', 'was_visible'] as const) {
      const test = ({ collection, scope }: FeedSource): Sql =>
        isFiltered(scope) ? visibilitySql(reader, collection, scope)[name] : sql`true`
      columns.push(sql`${bySource(test)} as ${sql.id(name)}`)
    }
  }
  const wanted = sql.join(sources?.map((source) => ownChangesSql(reader, source)) ?? [sql`true`], sql` or `)
  return reader.selectWithin(
    sql`select ${sql.join(columns)} from ${FEED} where ${within} and (${wanted}) order by seq limit ${limit}`,
    MAX_PAGE_BYTES,
  )
}

async function selectAncestorChanges(
  reader: DbContext,
  source: FeedSource,
  within: Sql,
  limit: number,
): Promise<AncestorChange[]> {
  const changes: AncestorChange[] = []
  for (const level of listAncestorLevels({ ...source, depth: 0 })) {
    const { collection, filter, depth } = level
    const tests = [matchesSql(reader, filter)]
    // A key is told only of what it could see at the time, so a later change higher up cannot stand in for this one.
    if (isFiltered(source.scope) && listAncestorLevels(level).length > 0)
      tests.push(matchedThenSql(reader, filter, sql`feed.seq`))
    const flips = tests.map((test) => sql`${test} <> ${ofVersionBeforeSql(test)}`)
    // A new record matters only to children that were stored before it, while it waited for its detail page.
    const rows = await select<AncestorChange>(
      reader,
      sql`select seq, record, at, crawl from ${FEED} where ${within} and collection = ${collection}
          and (seq <> record or exists (select 1 from records as child where child.parent_id = feed.id and child.num < feed.seq))
          and (${untestableSql(level)} or ${sql.join(flips, sql` or `)})
        order by seq limit ${limit}`,
    )
    changes.push(...rows.map((row) => ({ ...row, source, depth })))
  }
  return changes
}

/** The descendants as they are now. Removed ones come too: their removal may have been read under the new parent. */
async function selectDescendants(
  reader: DbContext,
  { source: { collection, filter, scope }, depth, ...change }: AncestorChange,
): Promise<FeedRow[]> {
  let parents = sql`select id from records where num = ${change.record}`
  for (let step = 1; step < depth; step++)
    parents = sql`select id from records where parent_id in (${parents})`
  const isVisible = matchesSql(reader, scope ?? MATCH_ALL)
  // A key may hold one that it no longer sees, as that one's own changes are tested under the new parent.
  const mayBeHeld = isFiltered(scope)
    ? sql`(${isVisible} or ${everMatchedSql(reader, scope, change.seq)})`
    : sql`true`
  const rows = await select<RecordRow & Pick<FeedRow, 'matches' | 'is_visible'>>(
    reader,
    sql`select feed.*, ${matchesSql(reader, filter)} as matches, ${isVisible} as is_visible from records as feed
      where parent_id in (${parents}) and collection || '' = ${collection} and ${mayBeHeld} order by num`,
  )
  return rows.map((row) => ({
    ...row,
    ...change,
    kind: row.removed_at === null ? 'added' : 'removed',
    previous: null,
    role: null,
  }))
}

/** A change's own row, and its descendants in each source once, though several tests of a filter may have noticed it. */
async function expandChange(reader: DbContext, events: (FeedRow | AncestorChange)[]): Promise<FeedRow[]> {
  let rows: FeedRow[] = []
  const expanded = new Set<FeedSource>()
  for (const event of sortBy(events, [(each) => Number('source' in each)])) {
    if (!('source' in event)) rows.push(event)
    else if (!expanded.has(event.source)) {
      expanded.add(event.source)
      rows = rows.concat(await selectDescendants(reader, event))
    }
  }
  return rows
}

/** The descendants of one record stay on one page, even past `limit`, as they share a `seq`. */
export async function readChangesAfter(
  reader: QueryContext,
  scope: FeedScope,
  after: number,
  limit: number,
): Promise<ChangePage> {
  const { sources = [], template, crawl } = scope
  // Read first, so that a commit between the queries is not skipped.
  const last = await readCounter(reader, 'seq')
  const within = andSql([
    dialects[reader.engine].stopCheck,
    sql`seq > ${Math.max(after, crawl?.seqBefore ?? 0)} and seq <= ${last}`,
    ...(template === undefined ? [] : [sql`template = ${template}`]),
    ...(crawl === undefined ? [] : [sql`crawl = ${crawl.id}`]),
  ])
  const own = await selectOwnChanges(reader, scope, within, limit + 1)
  const cutAt = own.isCut ? own.rows.at(-1)?.seq : undefined
  const events: (FeedRow | AncestorChange)[] = [...own.rows]
  // Changes of ancestors are rare, so without the end of a full page their search would run through the whole history.
  const end = own.rows[limit]?.seq ?? cutAt ?? last
  for (const source of sources)
    events.push(...(await selectAncestorChanges(reader, source, sql`${within} and seq <= ${end}`, limit + 1)))
  events.sort((a, b) => a.seq - b.seq)

  const changes: Change[] = []
  let count = 0
  let bytes = 0
  let reached = after
  for (const [seq, shared] of Object.entries(groupBy(events, (event) => event.seq))) {
    if (count >= limit || bytes > MAX_PAGE_BYTES || reached === cutAt) return { changes, reached, more: true }
    const rows = await expandChange(reader, shared)
    for (const row of rows) {
      if (changes.length > 0 && changes.length % RECORDS_PER_TURN === 0) await waitForTurn()
      changes.push(toChange(row, scope))
    }
    for (const { fields } of rows) bytes += fields.length
    count += Math.max(rows.length, 1)
    reached = Number(seq)
  }
  return own.isCut ? { changes, reached, more: true } : { changes, reached: last, more: false }
}

/** After an edit, other readers are told of every record that they may hold. That would name hidden ones to a key. */
async function refuseLostCursor(
  reader: DbContext,
  { sources = [] }: FeedScope,
  cursor: unknown,
): Promise<void> {
  const origin = readCursorOrigin(cursor)
  for (const { collection, scope } of sources) {
    if (origin !== undefined && isFiltered(scope) && (await hasLostTrack(reader, collection, scope, origin)))
      rejectQuery(
        'cursor',
        `is from before an edit of ${collection} that this key cannot follow. Empty your copy, and start again without a cursor`,
      )
  }
}

export async function readChanges(
  reader: QueryContext,
  scope: FeedScope,
  cursor: unknown,
  limit: number,
): Promise<ChangesAnswer> {
  const pruned = (await loadPrunedPoint(reader)).seq
  const after = await readFeedCursor(reader, cursor, pruned)
  const { changes, reached, more } = await readChangesAfter(reader, scope, after, limit)
  const next = await writeFeedCursor(reader, reached, pruned)
  // Pruning may have taken changes from under this read.
  if ((await loadPrunedPoint(reader)).seq > Math.max(pruned, after))
    return readChanges(reader, scope, cursor, limit)
  // Checked last, so that an edit cannot slip in between the check and the new cursor.
  await refuseLostCursor(reader, scope, cursor)
  return { changes, next, more }
}
