import { round } from 'es-toolkit'
import { sql } from 'kysely'
import type { Doubt } from '../../match/cluster.ts'
import type { Link, Reason } from '../../match/linker.ts'
import { BATCH_ROWS } from '../scan.ts'
import type { DbContext, WriteContext } from '../store.ts'

/** The JSON in a pair's `details`. It holds no value of a record, so erasing records leaves nothing behind. */
export type PairDetails = [
  score: number,
  probability: number,
  doubt: Doubt | null,
  reasons: [field: string, similarity: number, weight: number, ...aliases: string[]][],
]

/** Replaces the pairs in which these records come first. */
export async function replacePairs(
  writer: WriteContext,
  collection: string,
  nums: number[],
  links: { link: Link; reasons: Reason[] }[],
): Promise<void> {
  await writer.db.deleteFrom('match_pairs').where(writer.isIn('a', nums)).execute()
  await writer.insertRows(
    'match_pairs',
    ['a', 'b', 'collection', 'status', 'details'],
    links.map(({ link: { a, b, status, score, probability, doubt }, reasons }) => {
      const details: PairDetails = [
        round(score, 3),
        round(probability, 4),
        doubt,
        reasons.map(({ field, aliases, similarity, weight }) => [
          field,
          round(similarity, 2),
          round(weight, 2),
          ...aliases,
        ]),
      ]
      return [a, b, collection, status, JSON.stringify(details)]
    }),
  )
}

export async function deletePairs(writer: WriteContext, collection: string): Promise<void> {
  await writer.db.deleteFrom('match_pairs').where('collection', '=', collection).execute()
}

export async function* scanPairs({ db }: DbContext, collection: string): AsyncIterable<Link[]> {
  for (let after = { a: 0, b: 0 }; ; ) {
    const rows = await db
      .selectFrom('match_pairs')
      .selectAll()
      .where(sql<boolean>`(a, b) > (${after.a}, ${after.b}) and collection || '' = ${collection}`)
      .orderBy('a')
      .orderBy('b')
      .limit(BATCH_ROWS)
      .execute()
    const last = rows.at(-1)
    if (!last) return
    after = last
    yield rows.map(({ a, b, status, details }) => {
      const [score, probability, doubt]: PairDetails = JSON.parse(details)
      return { a, b, status, score, probability, doubt }
    })
  }
}
