import { type RawBuilder, sql } from 'kysely'
import { GleaneryError } from '../errors.ts'
import type { Scalar } from '../template/format/common.ts'
import { loadCollections } from './catalog.ts'
import type { DbContext } from './store.ts'

/** A field's value as JSON text; both databases read this operator alike. */
function fieldAsJson(field: string): RawBuilder<string | null> {
  return sql<string | null>`cast(fields -> ${sql.lit(field)} as text)`
}

/** The values that a field has in a collection, in the order of first sight. A list gives its items. */
export async function loadDistinctValues(
  reader: DbContext,
  collection: string,
  field: string,
): Promise<Scalar[]> {
  const definition = (await loadCollections(reader)).find(({ name }) => name === collection)
  if (!definition?.fields.some(({ name }) => name === field)) {
    throw new GleaneryError('crawl_refused', `There is no collection "${collection}" with a field "${field}"`)
  }
  const rows = await reader.db
    .selectFrom('records')
    .select(fieldAsJson(field).as('value'))
    .where('collection', '=', collection)
    .where('removed_at', 'is', null)
    .groupBy('value')
    .orderBy((query) => query.fn.min('num'))
    .execute()
  const values = rows.flatMap(({ value }) => JSON.parse(value ?? 'null'))
  return [...new Set(values.filter((value) => typeof value !== 'object'))]
}

/** Whether any record of a collection, even a removed one, holds a value in a field. */
export async function hasStoredValues(
  { db }: DbContext,
  collection: string,
  field: string,
): Promise<boolean> {
  const row = await db
    .selectFrom('records')
    .select('num')
    .where('collection', '=', collection)
    .where(fieldAsJson(field), 'not in', ['null', '[]'])
    .limit(1)
    .executeTakeFirst()
  return row !== undefined
}

/** How many live records a collection has: from one template, or with a value in a field, if those are given. */
export async function countStored(
  { db }: DbContext,
  collection: string,
  { template, field }: { template?: string | undefined; field?: string | undefined },
): Promise<number> {
  const { count } = await db
    .selectFrom('records')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('collection', '=', collection)
    .where('removed_at', 'is', null)
    .$if(template !== undefined, (query) => query.where('template', '=', template as string))
    .$if(field !== undefined, (query) => query.where(fieldAsJson(field as string), 'not in', ['null', '[]']))
    .executeTakeFirstOrThrow()
  return count
}
