import { sql } from 'kysely'
import { dialects } from '../../src/store/query/dialect.ts'

/** A statement that ends only when it is stopped. */
export function endlessSql(engine) {
  return sql`with recursive n(x) as (select 1 union all select 1 - x from n where ${dialects[engine].stopCheck})
    select count(*) from n`
}

/** As many text ranges as a `where` may hold. No record meets one, so each is tested. `salt` defeats the cache. */
export function textRanges(field: string, salt: unknown = '') {
  return { or: Array.from({ length: 49 }, (_, place) => ({ [field]: { lt: `!${place}${salt}` } })) }
}
