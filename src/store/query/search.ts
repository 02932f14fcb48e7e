import { groupBy } from 'es-toolkit'
import { sql } from 'kysely'
import { listSearchedFields, type QueryField } from '../../query/fields.ts'
import { MAX_RESPONSE_BYTES } from '../../query/limits.ts'
import {
  EARTH_RADIUS_M,
  type GeoFilter,
  listClauses,
  needsStore,
  type SearchQuery,
  usesChildren,
} from '../../query/search.ts'
import type { Term } from '../../query/text/terms.ts'
import type { GeoPoint } from '../../types/value.ts'
import type { DbContext, QueryContext } from '../store.ts'
import { type Dialect, dialects, type Sql } from './dialect.ts'
import {
  countValuesSql,
  type FacetCounts,
  type FacetRow,
  facetValuesSql,
  NO_NUMBER,
  toFacetCounts,
} from './facets.ts'
import { onOwnerSql, valueSql } from './field-sql.ts'
import { andSql } from './filter-sql.ts'
import { BY_NUM, buildOrder, byKeyColumns, type OrderKey, orderSql } from './order.ts'
import { readLeadingRows } from './row-batches.ts'
import { type ResultRow, rowColumns, select } from './rows.ts'
import {
  countWhere,
  indexedSelectionSql,
  keptSql,
  type Listing,
  listNums,
  selectionSql,
} from './selection.ts'

export interface SearchResult {
  rows: ResultRow[]
  /** Where the page ended early, for the size of its records. */
  nextOffset?: number
  total: number
  facets: FacetCounts[]
}

/** The haversine of the angle between two geo points, which rises with the distance. Null for a record without one. */
function haversineSql(dialect: Dialect, { field, lat, lng }: GeoFilter): Sql {
  return onOwnerSql(field, ({ name }) => {
    const [ownLat, ownLng] = ['lat', 'lng'].map((part) => dialect.read('number', name, part))
    return sql`(power(sin(radians(${ownLat} - ${lat}) / 2), 2)
    + cos(radians(${ownLat})) * ${Math.cos((lat * Math.PI) / 180)} * power(sin(radians(${ownLng} - ${lng}) / 2), 2))`
  })
}

/** By `num`, the geo point that each of these records, or its ancestor, has in a field. */
export async function readPoints(
  reader: DbContext,
  field: QueryField,
  nums: number[],
): Promise<Map<number, GeoPoint>> {
  const dialect = dialects[reader.engine]
  const [lat, lng] = ['lat', 'lng'].map((part) =>
    onOwnerSql(field, ({ name }) => dialect.read('number', name, part)),
  )
  const rows = await select<GeoPoint & { num: number }>(
    reader,
    sql`select num, ${lat} as lat, ${lng} as lng from records where ${reader.isIn('num', nums)}`,
  )
  return new Map(rows.filter((row) => row.lat !== null).map((row) => [row.num, row]))
}

/** A space could join the end of one value and the start of the next into one code. */
const VALUE_SEPARATOR = sql.lit(';')

/** A list is read item by item, as its JSON would show a gap as the word `null`. */
function searchedTextSql(dialect: Dialect, { name, list }: QueryField): Sql {
  if (!list) return dialect.read('text', name)
  const { table, item } = dialect.items('text', name)
  return sql`(select string_agg(${item}, ${VALUE_SEPARATOR}) from ${table})`
}

function searchConditionSql(reader: DbContext, search: SearchQuery, terms: Term[]): Sql {
  const dialect = dialects[reader.engine]
  const { collection, near } = search
  const conditions = [(needsStore(search) ? indexedSelectionSql : selectionSql)(reader, search)]
  if (near?.radiusM !== undefined) {
    const halfAngle = Math.min(near.radiusM / EARTH_RADIUS_M, Math.PI) / 2
    conditions.push(sql`${haversineSql(dialect, near)} <= ${Math.sin(halfAngle) ** 2}`)
  }
  if (terms.length > 0) {
    const texts = listSearchedFields(collection).map(
      (field) => sql`coalesce(${searchedTextSql(dialect, field)}, '')`,
    )
    const text = sql`(${sql.join([sql`''`, ...texts], sql` || ${VALUE_SEPARATOR} || `)})`
    conditions.push(dialect.matchesAll(text, listClauses({ collection, terms })))
  }
  return andSql(conditions)
}

function buildSearchOrder(reader: DbContext, { sort, near }: SearchQuery): OrderKey[] {
  const dialect = dialects[reader.engine]
  const nearest: OrderKey[] = near
    ? [{ value: sql`coalesce(${haversineSql(dialect, near)}, 2)`, storage: 'number', descending: false }]
    : []
  return buildOrder(reader, sort, nearest)
}

/** The records of a page of hits, as many as fit in a response. */
export async function readHits(
  reader: QueryContext,
  { offset }: SearchQuery,
  nums: number[],
): Promise<Pick<SearchResult, 'rows' | 'nextOffset'>> {
  const { rows, count } = await readLeadingRows(reader, nums, MAX_RESPONSE_BYTES)
  return { rows, nextOffset: count < nums.length ? offset + count : undefined }
}

/** The `num`s of the page, with the counts of all the matches. */
type Found = Pick<SearchResult, 'total' | 'facets'> & { nums: number[] }

/** `ranked` is the records in which an index has found the words, best first. Without it, the store looks for them. */
function toListing(reader: DbContext, search: SearchQuery, ranked?: number[]): Listing {
  const { terms, sort, near, distinct } = search
  const order = buildSearchOrder(reader, search)
  if (!ranked) return { condition: searchConditionSql(reader, search, terms), order, distinct }
  return {
    from: sql`${dialects[reader.engine].numberTable(ranked)} cross join records`,
    condition: sql`num = listed and ${searchConditionSql(reader, search, [])}`,
    order: sort.length > 0 || near ? order : [{ ...BY_NUM, value: sql.ref('position') }],
    distinct,
  }
}

/** The `num` of every match in order, with commas between. */
export function listMatches(reader: DbContext, search: SearchQuery, ranked?: number[]): Promise<string> {
  return listNums(reader, toListing(reader, search, ranked))
}

/** Words, children and groups cost far more than anything else, so one statement gives page, total and facets. */
async function findAtOnce(reader: DbContext, search: SearchQuery, ranked?: number[]): Promise<Found> {
  const { facets, limit, offset, countsGroups } = search
  const dialect = dialects[reader.engine]
  const listing = toListing(reader, search, ranked)
  const order = orderSql(byKeyColumns(listing.order))
  const carried = facets.flatMap((field, index) =>
    field.list ? [] : [sql`${valueSql(dialect, field)} as ${sql.id(`facet${index}`)}`],
  )
  const counts = facets.map((field, index) => {
    const [source, start] = countsGroups
      ? [sql`found`, sql`select distinct shared, case when shared is null then kept_num end as alone,`]
      : [sql`kept`, sql`select`]
    let values: Sql = sql`${start} ${sql.id(`facet${index}`)} as value from ${source}`
    if (field.list) {
      const items = facetValuesSql(dialect, field, sql`num in (select kept_num from ${source})`)
      values = countsGroups
        ? sql`${start} value from (${items}) as items join found on kept_num = num`
        : items
    }
    return sql`select ${sql.lit(index)}, * from (${countValuesSql(dialect, field, values)}) as facet`
  })
  // The page and the total come as one more row of the same columns.
  const page = sql`select -1 as part, ${dialect.joinNumbers(sql`kept_num`, order)} as text, ${NO_NUMBER} as number,
      (select count(*) from kept) as count, ${NO_NUMBER} as min, ${NO_NUMBER} as max
    from (select * from kept order by ${order} limit ${limit} offset ${offset}) as page`
  const rows = await select<FacetRow & { part: number }>(
    reader,
    sql`${keptSql(reader, listing, carried)} ${sql.join([page, ...counts], sql` union all `)}`,
  )
  const parts = groupBy(rows, ({ part }) => part)
  const [found] = parts[-1] as [FacetRow & { part: number }]
  return {
    nums: found.text?.split(',').map(Number) ?? [],
    total: found.count,
    facets: facets.map((field, index) => toFacetCounts(field, parts[index] ?? [])),
  }
}

async function findByFilter(reader: DbContext, search: SearchQuery): Promise<Found> {
  const { limit, offset } = search
  const dialect = dialects[reader.engine]
  const condition = searchConditionSql(reader, search, [])
  const page = await select(
    reader,
    sql`select num from records where ${condition}
      order by ${orderSql(buildSearchOrder(reader, search))} limit ${limit} offset ${offset}`,
  )
  const isLastPage = page.length < limit && (page.length > 0 || offset === 0)
  const total = isLastPage ? offset + page.length : await countWhere(reader, condition)
  const facets: FacetCounts[] = []
  for (const field of search.facets) {
    const values = facetValuesSql(dialect, field, condition)
    facets.push(toFacetCounts(field, await select<FacetRow>(reader, countValuesSql(dialect, field, values))))
  }
  return { nums: page.map(({ num }) => num), total, facets }
}

/**
 * A search with no index: it reads every record that `where` leaves, and knows no typos and no relevance but those of
 * `ranked`. It runs one statement at a time, which leaves the other connections to other searches.
 */
export async function searchInStore(
  reader: QueryContext,
  search: SearchQuery,
  ranked?: number[],
): Promise<SearchResult> {
  const isCostly = search.terms.length > 0 || search.distinct || usesChildren(search)
  const { nums, ...counts } = await (isCostly
    ? findAtOnce(reader, search, ranked)
    : findByFilter(reader, search))
  return { ...(await readHits(reader, search, nums)), ...counts }
}

export async function matchesAny(reader: DbContext, search: SearchQuery, nums: number[]): Promise<boolean> {
  return (
    (await countWhere(
      reader,
      sql`${reader.isIn('num', nums)} and ${searchConditionSql(reader, search, search.terms)}`,
    )) > 0
  )
}

/** Those of an index's hits that still meet `where`, in the order that their present values give. */
export async function recheckHits(
  reader: DbContext,
  search: SearchQuery,
  hits: ResultRow[],
): Promise<ResultRow[]> {
  const rows = await select(
    reader,
    sql`select ${rowColumns} from records
      where ${reader.isIn(
        'num',
        hits.map(({ num }) => num),
      )} and ${searchConditionSql(reader, search, [])}
      order by ${orderSql(buildSearchOrder(reader, search))}`,
  )
  if (search.sort.length > 0 || search.near) return rows
  const ranks = new Map(hits.map(({ num }, rank) => [num, rank]))
  return rows.sort((a, b) => (ranks.get(a.num) ?? 0) - (ranks.get(b.num) ?? 0))
}
