import { groupBy } from 'es-toolkit'
import { sql } from 'kysely'
import { findFieldValue } from '../../match/fields.ts'
import { parseEntity, type QueryCollection, requireMatching } from '../../query/fields.ts'
import { describeValue, readText, rejectQuery } from '../../query/input.ts'
import { MAX_PAGE_BYTES } from '../../query/limits.ts'
import { isFiltered } from '../../query/scope.ts'
import type { PairDetails } from '../matching/pairs.ts'
import type { PublicRecord } from '../shapes.ts'
import type { QueryContext } from '../store.ts'
import type { MatchDecisionRow, MatchPairRow } from '../tables.ts'
import { checkCollectionSql } from './filter-sql.ts'
import { rowColumns, scopeSql, selectUnpaged, toRecord } from './rows.ts'
import type { Match, MatchesAnswer, MatchesRequest } from './shapes.ts'

type PairRow = MatchPairRow &
  Pick<MatchDecisionRow, 'same'> &
  Record<`${'a' | 'b'}_${'id' | 'fields'}`, string>

function toMatch(row: PairRow): Match {
  const [, probability, doubt, reasons]: PairDetails = JSON.parse(row.details)
  const [a, b] = [JSON.parse(row.a_fields), JSON.parse(row.b_fields)]
  return {
    a: row.a_id,
    b: row.b_id,
    status: row.status,
    score: probability,
    doubt,
    same: row.same === null ? null : row.same === 1,
    reasons: reasons.map(([field, similarity, weight, ...aliases]) => ({
      field,
      a: findFieldValue(a, field, aliases),
      b: findFieldValue(b, field, aliases),
      similarity,
      weight,
    })),
  }
}

export async function readMatches(
  reader: QueryContext,
  collection: QueryCollection,
  { decided, status = decided ? undefined : 'unsure', cursor }: MatchesRequest,
  limit: number,
): Promise<MatchesAnswer> {
  requireMatching(collection, '')
  const text = readText(cursor ?? '', 'cursor')
  const [, a, b] =
    /^(\d{1,15})-(\d{1,15})$/.exec(text || '0-0') ??
    rejectQuery('cursor', `must be the \`next\` of an earlier answer, not ${describeValue(text)}`)
  const areVisible = isFiltered(collection.scope)
    ? sql`(select count(*) from records where num in (pair.a, pair.b) and ${scopeSql(reader, collection)}) = 2`
    : sql`true`
  const isDecided = decided
    ? sql`(a, b) in (select a, b from match_decisions where collection = ${collection.name} and same is not null)`
    : sql`true`
  const { rows, isCut } = await reader.selectWithin<PairRow>(
    sql`select pair.*, one.id as a_id, one.fields as a_fields, other.id as b_id, other.fields as b_fields,
        (select same from match_decisions as decision where decision.a = pair.a and decision.b = pair.b) as same
      from match_pairs as pair cross join records as one cross join records as other
      where pair.collection = ${collection.name} and ${status ? sql`status = ${status}` : sql`true`}
        and ${isDecided} and (a, b) > (${Number(a)}, ${Number(b)})
        and one.num = a and other.num = b and one.removed_at is null and other.removed_at is null
        and ${areVisible}
      order by a, b limit ${limit + 1}`,
    MAX_PAGE_BYTES,
  )
  const page = rows.slice(0, limit)
  const last = page.at(-1)
  return { matches: page.map(toMatch), next: isCut || rows.length > limit ? `${last?.a}-${last?.b}` : null }
}

/** By `_entity`, its records. An entity of one record may be left out. */
export async function recordsByEntities(
  reader: QueryContext,
  collection: QueryCollection,
  entities: readonly string[],
): Promise<Map<string, PublicRecord[]>> {
  const rows = await selectUnpaged(
    reader,
    sql`select ${rowColumns} from records
      where ${reader.isIn('entity', entities.map(parseEntity))} and ${checkCollectionSql(collection.name)}
        and removed_at is null and ${scopeSql(reader, collection)}`,
    collection,
  )
  const records = rows.sort((a, b) => a.num - b.num).map((row) => toRecord(row, collection))
  return new Map(Object.entries(groupBy(records, ({ _entity }) => _entity as string)))
}
