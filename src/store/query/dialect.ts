import { type RawBuilder, sql } from 'kysely'
import { ACCENTS, KEY_CHARACTERS, KEY_DIGEST_LENGTH, PLAIN_LETTERS } from '../../query/text/fold.ts'
import { CANONICAL_FORMS, IGNORED, TRADE_MARK, VARIANT_FORM } from '../../query/text/letters.ts'
import { buildTermRegex } from '../../query/text/patterns.ts'
import type { Clause } from '../../query/text/synonyms.ts'
import type { DbEngine } from '../backend.ts'

export type Sql<Result = unknown> = RawBuilder<Result>

/** How SQL holds a value. A boolean is 1 or 0. */
export type SqlStorage = 'number' | 'boolean' | 'text'

/**
 * What differs between the databases in reading a record's fields. Names are literals, so that the expressions
 * match those of indexes. A number or boolean that history holds as another type, from before a retyping, reads as null.
 */
export interface Dialect {
  /** The value of a field, or of a property of it. */
  read(storage: SqlStorage, ...path: string[]): Sql
  /** A list field's items: a table to join or to select from, and how to read an item of it. */
  items(storage: SqlStorage, name: string): { table: Sql; item: Sql }
  fold(text: Sql): Sql
  textKey(text: Sql): Sql
  /** Whether text, as `foldWords` gives it, meets each of the clauses. */
  matchesAll(text: Sql, clauses: Clause[]): Sql
  isOneOf(value: Sql, storage: SqlStorage, choices: (string | number)[]): Sql
  /** Text that compares by code point. */
  ordered(text: Sql): Sql
  /** For a query on `records` under that alias. */
  hasParent(alias: string, parentAlias: string, condition: Sql): Sql
  /** Always true. It goes first in a condition that is tested on many rows, so that the statement can be stopped. */
  stopCheck: Sql
  /** The same for a query on `records`, at a tenth of the cost. */
  recordStopCheck: Sql
  /** The same for an index's condition. It must differ, as SQLite drops from a query what the index implies. */
  indexStopCheck: Sql
  infinity: Sql
  /** A table of these numbers as `listed`, each with its `position`. */
  numberTable(numbers: number[]): Sql
  /** Joins numbers with commas. */
  joinNumbers(number: Sql, order: Sql): Sql
}

function jsonPath(path: string[]): Sql {
  return sql.lit(`$.${path.map((name) => JSON.stringify(name)).join('.')}`)
}

const SQLITE_ITEMS: Record<SqlStorage, Sql> = {
  text: sql`cast(items.value as text)`,
  boolean: sql`(case items.type when 'true' then 1 when 'false' then 0 end)`,
  number: sql`(case when items.type in ('integer', 'real') then items.value end)`,
}

const sqlite: Dialect = {
  read(storage, ...path) {
    const location = jsonPath(path)
    if (storage === 'text') return sql`cast(fields ->> ${location} as text)`
    if (storage === 'boolean')
      return sql`(case fields -> ${location} when 'true' then 1 when 'false' then 0 end)`
    return sql`(case when json_type(fields, ${location}) in ('integer', 'real') then fields ->> ${location} end)`
  },
  items: (storage, name) => ({
    table: sql`json_each(fields, ${jsonPath([name])}) as items`,
    item: SQLITE_ITEMS[storage],
  }),
  fold: (text) => sql`fold(${text})`,
  textKey: (text) => sql`text_key(${text})`,
  // An argument is copied to JavaScript for every row, and patterns are a hundred times as long as terms.
  matchesAll: (text, clauses) => sql`matches_all(${text}, ${JSON.stringify(clauses)})`,
  isOneOf: (value, _storage, choices) =>
    sql`${value} in (select value from json_each(${JSON.stringify(choices)}))`,
  ordered: (text) => text,
  hasParent: (_alias, parentAlias, condition) =>
    sql`parent_id in (select id from records as ${sql.id(parentAlias)} where ${condition})`,
  // A call into JavaScript costs more than most conditions do, so only some rows make it.
  stopCheck: sql`(random() & 31 or not_stopped(random() & 1))`,
  recordStopCheck: sql`(num % 37 or not_stopped(num))`,
  indexStopCheck: sql`(num % 61 or not_stopped(num))`,
  infinity: sql`9e999`,
  numberTable: (numbers) =>
    sql`(select value as listed, key as position from json_each(${JSON.stringify(numbers)})) as list`,
  joinNumbers: (number, order) => sql`group_concat(${number}, ',' order by ${order})`,
}

function fromJsonb(storage: SqlStorage, json: Sql): Sql {
  if (storage === 'text') return sql`(${json} #>> '{}')`
  if (storage === 'boolean') return sql`(case ${json} when 'true' then 1 when 'false' then 0 end)`
  return sql`(case when jsonb_typeof(${json}) = 'number' then (${json})::float8 end)`
}

/**
 * A query for the folded text. `offset 0` has each step worked out once. `translate` is slow with so many forms, and
 * most texts have none.
 */
function foldWordsSql(text: Sql): Sql {
  const [forms, common] = [CANONICAL_FORMS.keys(), CANONICAL_FORMS.values()].map((all) => [...all].join(''))
  return sql`select case when octet_length(plain) = length(plain) then plain
      else normalize(regexp_replace(case when plain ~ ${VARIANT_FORM} then translate(plain, ${forms}, ${common})
        else plain end, ${`[${IGNORED}]`}, '', 'g'), nfc) end
    from (select ${postgres.fold(sql`whole`)} as plain
      from (select replace(${text}, ${TRADE_MARK}, ' ') as whole offset 0) as joined offset 0) as folded`
}

// Written out once, since a query may fold a hundred times.
const REPLACEMENTS = Object.entries(PLAIN_LETTERS).map(([letter, plain]) => `, '${letter}', '${plain}')`)
const FOLD_START = sql.raw(`${'replace('.repeat(REPLACEMENTS.length)}regexp_replace(`)
const FOLD_END = sql.raw(`, '${ACCENTS}', '', 'g')${REPLACEMENTS.join('')}`)

const postgres: Dialect = {
  read: (storage, ...path) =>
    fromJsonb(
      storage,
      sql`fields -> ${sql.join(
        path.map((name) => sql.lit(name)),
        sql` -> `,
      )}`,
    ),
  items: (storage, name) => ({
    table: sql`jsonb_path_query(fields -> ${sql.lit(name)}, '$[*]') as item`,
    item: fromJsonb(storage, sql`item`),
  }),
  fold(text) {
    // ICU lowers case as JavaScript does, whatever the database's locale.
    const folded = sql`${FOLD_START}lower(normalize(${text}, nfkd) collate "und-x-icu")${FOLD_END}`
    return sql`(case when octet_length(${text}) = length(${text}) then lower(${text} collate "C")
      else ${folded} collate "C" end)`
  },
  textKey: (text) =>
    sql`('k' || left(${postgres.fold(text)}, ${sql.lit(KEY_CHARACTERS)}) || chr(1)
      || left(md5(${text}), ${sql.lit(KEY_DIGEST_LENGTH)}))`,
  matchesAll(text, clauses) {
    const tests = clauses.map(
      (wordings) =>
        sql`(${sql.join(
          wordings.map((terms) => sql`words ~ all(${terms.map(buildTermRegex)}::text[])`),
          sql` or `,
        )})`,
    )
    return sql`(select ${sql.join(tests, sql` and `)} from (${foldWordsSql(text)} offset 0) as searched (words))`
  },
  isOneOf: (value, storage, choices) =>
    sql`${value} = any(${choices}::${sql.raw(storage === 'text' ? 'text' : 'float8')}[])`,
  ordered: (text) => sql`(${text} collate "C")`,
  // Under an `or`, PostgreSQL may run `in (select ...)` again for every record.
  hasParent: (alias, parentAlias, condition) =>
    sql`exists (select 1 from records as ${sql.id(parentAlias)}
      where id = ${sql.id(alias, 'parent_id')} and ${condition})`,
  stopCheck: sql`true`,
  recordStopCheck: sql`true`,
  indexStopCheck: sql`true`,
  infinity: sql`'infinity'::float8`,
  numberTable: (numbers) => sql`unnest(${numbers}::int8[]) with ordinality as list (listed, position)`,
  joinNumbers: (number, order) => sql`string_agg(${number}::text, ',' order by ${order})`,
}

export const dialects: Record<DbEngine, Dialect> = { sqlite, postgres }
