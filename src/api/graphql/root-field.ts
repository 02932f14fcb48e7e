import type { GraphQLOutputType, SelectionNode } from 'graphql'
import type { Static, TObject } from 'typebox'
import { describeRefusal, isPermitted, type Permission } from '../../service/access/permissions.ts'
import type { Services } from '../../service/services.ts'
import { RECORDS_PER_TURN, waitForTurn } from '../../threads/event-loop-turns.ts'
import { validate } from '../validation.ts'
import type { GraphqlArguments, GraphqlField } from './context.ts'
import { countConditions } from './cost.ts'
import { toArguments } from './from-schemas.ts'
import { inheritCurrency } from './links.ts'

interface Operation<Request extends TObject> {
  description: string
  /** Without it, only the admin may ask. */
  needs?: Permission
  request: Request
  /** GraphQL's own types for some of the request's properties. */
  args?: GraphqlArguments
  type: GraphQLOutputType
  run(services: Services, request: Static<Request>): Promise<unknown>
}

/** Results hold their records under one of these names, or in the points of series. */
function countRecords(result: unknown): number {
  const { records, changes, versions, matches, series } = (result ?? {}) as Record<
    string,
    { points: [] }[] | undefined
  >
  return (records ?? changes ?? versions ?? matches ?? series?.flatMap(({ points }) => points))?.length ?? 0
}

/** Whether it surely follows no links, which are loaded together and so have to be met in one turn. */
function isFlat(node: SelectionNode, depth: number): boolean {
  if (node.kind !== 'Field') return false
  const selections = node.selectionSet?.selections
  if (!selections || node.name.value === '_meta') return true
  return depth > 0 && selections.every((child) => isFlat(child, depth - 1))
}

/** GraphQL completes a list in one stretch, but waits for items that are promises. */
function releaseInTurns(result: object): object {
  const release = (items: unknown[]): unknown[] => {
    let turn: Promise<void> | undefined
    return items.map((item, position) => {
      if (position > 0 && position % RECORDS_PER_TURN === 0) turn = waitForTurn()
      return turn ? turn.then(() => item) : item
    })
  }
  return Object.fromEntries(
    Object.entries(result).map(([name, value]) => [name, Array.isArray(value) ? release(value) : value]),
  )
}

/** A field of Query or Mutation, with the same guards as the REST route that does the same. */
export function rootField<Request extends TObject>(operation: Operation<Request>): GraphqlField {
  const { description, needs, request, args, type, run } = operation
  const code = needs && needs !== 'crawl' ? 'query_invalid' : 'bad_request'
  return {
    description,
    type,
    args: { ...toArguments(request, 'Argument'), ...args },
    async resolve(_root, given, { work }, { fieldNodes }) {
      if (!isPermitted(work.principal, needs)) throw describeRefusal(work.principal, needs)
      if (!work.spend('queries', 1) || !work.spend('conditions', countConditions(given.where)))
        throw work.limitError
      const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value != null))
      return work.runField(async () => {
        const result = await run(work.services, validate(request, stated as Static<Request>, code))
        inheritCurrency(
          result ? ((result as { records?: object[] }).records ?? [result]) : [],
          given.currency,
        )
        const records = countRecords(result)
        if (records > RECORDS_PER_TURN) await waitForTurn()
        if (!work.spend('records', records) || !work.countBytes(result)) throw work.limitError
        return records > RECORDS_PER_TURN && fieldNodes.every((node) => isFlat(node, 2))
          ? releaseInTurns(result as object)
          : result
      })
    },
  }
}
