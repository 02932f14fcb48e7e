import { errorFromIssues, GleaneryError } from '../../errors.ts'
import type { Decision } from '../../match/linker.ts'
import { recordNotFound } from '../query/history.ts'
import { byKeysSql } from '../query/rows.ts'
import type { MatchDecision } from '../query/shapes.ts'
import type { Collection } from '../shapes.ts'
import { type DbContext, upsertClause, type WriteContext } from '../store.ts'

/** Oldest first. */
export async function loadDecisions({ db }: DbContext, collection: string): Promise<Decision[]> {
  const rows = await db
    .selectFrom('match_decisions')
    .select(['a', 'b', 'same'])
    .where('collection', '=', collection)
    .where('same', 'is not', null)
    .orderBy('seq')
    .execute()
  return rows.map(({ a, b, same }) => ({ a, b, same: same === 1 }))
}

/** Refuses a decision that cannot hold together with the earlier ones on live records. */
async function refuseContradiction(
  writer: WriteContext,
  collection: string,
  decision: Decision,
): Promise<void> {
  const earlier = (await loadDecisions(writer, collection)).filter(
    ({ a, b }) => a !== decision.a || b !== decision.b,
  )
  const rows = await writer.db
    .selectFrom('records')
    .select(['num', 'id', 'template'])
    .where(
      writer.isIn(
        'num',
        [decision, ...earlier].flatMap(({ a, b }) => [a, b]),
      ),
    )
    .where('removed_at', 'is', null)
    .execute()
  const live = new Map(rows.map((row) => [row.num, row]))
  const decisions = [...earlier, decision].filter(({ a, b }) => live.has(a) && live.has(b))
  const joined = new Set([decision.a])
  for (const num of joined)
    for (const { a, b, same } of decisions) if (same && (a === num || b === num)) joined.add(a).add(b)

  const refuse = (nums: number[], fault: string): never => {
    const ids = nums.map((num) => `"${live.get(num)?.id}"`).join(' and ')
    throw new GleaneryError(
      'bad_request',
      `With earlier decisions, ${ids} would be one entity, but ${fault}. Withdraw one of those decisions first, with "same": null`,
    )
  }
  const apart = decisions.find(({ a, b, same }) => !same && joined.has(a) && joined.has(b))
  if (apart) refuse([apart.a, apart.b], 'they are said to differ')
  for (const num of decision.same ? joined : []) {
    const twin = [...joined].find(
      (other) => other !== num && live.get(other)?.template === live.get(num)?.template,
    )
    if (twin !== undefined) refuse([num, twin], 'they come from one template')
  }
}

/** Returns the decision's position in the write sequence. */
export async function saveDecision(
  writer: WriteContext,
  collection: Collection,
  { a, b, same }: MatchDecision,
): Promise<number> {
  const rows = await writer.db
    .selectFrom('records')
    .select(['num', 'id', 'template'])
    .where(byKeysSql(writer, collection, 'id', [a, b]).$castTo<boolean>())
    .orderBy('num')
    .execute()
  for (const id of [a, b]) if (!rows.some((row) => row.id === id)) throw recordNotFound(collection.name, id)
  const [first, second] = rows
  if (!first || !second || first.template === second.template) {
    throw errorFromIssues('bad_request', [
      {
        path: 'b',
        message: 'must come from another template than `a`, as a template has one record in an entity',
      },
    ])
  }
  if (same !== null) await refuseContradiction(writer, collection.name, { a: first.num, b: second.num, same })
  const seq = await writer.reserve('seq')
  await writer.insertRows(
    'match_decisions',
    ['a', 'b', 'collection', 'same', 'seq'],
    [[first.num, second.num, collection.name, same === null ? null : Number(same), seq]],
    upsertClause('a, b', ['collection', 'same', 'seq']),
  )
  writer.signal('matches')
  return seq
}
