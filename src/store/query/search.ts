import { sql } from 'kysely'
import { listSearchedFields, type QueryField } from '../../query/fields.ts'
import { MAX_FACET_VALUES, MAX_RESPONSE_BYTES } from '../../query/limits.ts'
import { EARTH_RADIUS_M, type GeoFilter, type SearchQuery } from '../../query/search.ts'
import type { Term } from '../../query/text/terms.ts'
import { fieldTypes } from '../../types/registry.ts'
import type { DbContext, QueryContext } from '../store.ts'
import { type Dialect, dialects, type Sql } from './dialect.ts'
import { fromSqlValue, getStorage, type OrderKey, orderSql, valueSql } from './field-sql.ts'
import { andSql } from './filter-sql.ts'
import { readLeadingRows } from './row-batches.ts'
import { type ResultRow, rowColumns, select } from './rows.ts'
import { buildOrder, countWhere, selectionSql } from './selection.ts'

export interface FacetCounts {
  field: QueryField
  counts: [value: string, count: number][]
  range?: { min: number; max: number }
}

export interface SearchResult {
  rows: ResultRow[]
  /** Where the page ended early, for the size of its records. */
  nextOffset?: number
  total: number
  facets: FacetCounts[]
}

/** The haversine of the angle between two geo points, which rises with the distance. Null for a record without one. */
function haversineSql(dialect: Dialect, { field, lat, lng }: GeoFilter): Sql {
  const [ownLat, ownLng] = ['lat', 'lng'].map((part) => dialect.read('number', field.name, part))
  return sql`(power(sin(radians(${ownLat} - ${lat}) / 2), 2)
    + cos(radians(${ownLat})) * ${Math.cos((lat * Math.PI) / 180)} * power(sin(radians(${ownLng} - ${lng}) / 2), 2))`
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
  const conditions = [selectionSql(reader, search)]
  if (near?.radiusM !== undefined) {
    const halfAngle = Math.min(near.radiusM / EARTH_RADIUS_M, Math.PI) / 2
    conditions.push(sql`${haversineSql(dialect, near)} <= ${Math.sin(halfAngle) ** 2}`)
  }
  if (terms.length > 0) {
    const texts = listSearchedFields(collection).map(
      (field) => sql`coalesce(${searchedTextSql(dialect, field)}, '')`,
    )
    const text = sql`(${sql.join([sql`''`, ...texts], sql` || ${VALUE_SEPARATOR} || `)})`
    conditions.push(dialect.matchesAll(text, terms))
  }
  return andSql(conditions)
}

function searchOrderSql(reader: DbContext, { sort, near }: SearchQuery): Sql {
  const dialect = dialects[reader.engine]
  const nearest: OrderKey[] = near
    ? [{ value: sql`coalesce(${haversineSql(dialect, near)}, 2)`, storage: 'number', descending: false }]
    : []
  return orderSql(buildOrder(reader, sort, nearest))
}

async function countFacet(reader: DbContext, field: QueryField, condition: Sql): Promise<FacetCounts> {
  const dialect = dialects[reader.engine]
  const { table, item } = dialect.items(getStorage(field), field.name)
  const values = field.list
    ? sql`select distinct num, ${item} as value from (select num, fields from records where ${condition}) as lists, ${table}`
    : sql`select ${valueSql(dialect, field)} as value from records where ${condition}`
  const range = fieldTypes[field.type].isNumeric
    ? sql`, min(value) over () as min, max(value) over () as max`
    : sql``
  const rows = await select<{ value: string | number; count: number; min?: number; max: number }>(
    reader,
    sql`select value, count(*) as count ${range} from (${values}) as found where value is not null
      group by value order by 2 desc, value limit ${MAX_FACET_VALUES}`,
  )
  const [first] = rows
  return {
    field,
    counts: rows.map(({ value, count }) => [String(fromSqlValue(field, value)), count]),
    range: first?.min === undefined ? undefined : { min: first.min, max: first.max },
  }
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

/** The page, the total, and a condition for all the matches. */
interface MatchedNums {
  nums: number[]
  total: number
  condition: Sql
}

/** Matching words costs far more than anything else, so each record is tested once, for page, total and facets. */
async function findByWords(reader: DbContext, search: SearchQuery): Promise<MatchedNums> {
  const { terms, limit, offset } = search
  const list = dialects[reader.engine].joinNumbers(sql`num`, searchOrderSql(reader, search))
  const [found] = await select<{ nums: string | null }>(
    reader,
    sql`select ${list} as nums from records where ${searchConditionSql(reader, search, terms)}`,
  )
  const all: number[] = JSON.parse(`[${found?.nums ?? ''}]`)
  return {
    nums: all.slice(offset, offset + limit),
    total: all.length,
    condition: sql`${reader.isIn('num', all)}`,
  }
}

async function findByFilter(reader: DbContext, search: SearchQuery): Promise<MatchedNums> {
  const { limit, offset } = search
  const condition = searchConditionSql(reader, search, [])
  const page = await select(
    reader,
    sql`select num from records where ${condition}
      order by ${searchOrderSql(reader, search)} limit ${limit} offset ${offset}`,
  )
  const isLastPage = page.length < limit && (page.length > 0 || offset === 0)
  const total = isLastPage ? offset + page.length : await countWhere(reader, condition)
  return { nums: page.map(({ num }) => num), total, condition }
}

/**
 * A search with no index: it reads every record that `where` leaves, and knows no typos and no relevance. It runs one
 * statement at a time, which leaves the other connections to other searches.
 */
export async function searchInStore(reader: QueryContext, search: SearchQuery): Promise<SearchResult> {
  const { nums, total, condition } = await (search.terms.length > 0 ? findByWords : findByFilter)(
    reader,
    search,
  )
  const page = await readHits(reader, search, nums)
  const facets: FacetCounts[] = []
  for (const field of search.facets) facets.push(await countFacet(reader, field, condition))
  return { ...page, total, facets }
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
      order by ${searchOrderSql(reader, search)}`,
  )
  if (search.sort.length > 0 || search.near) return rows
  const ranks = new Map(hits.map(({ num }, rank) => [num, rank]))
  return rows.sort((a, b) => (ranks.get(a.num) ?? 0) - (ranks.get(b.num) ?? 0))
}
