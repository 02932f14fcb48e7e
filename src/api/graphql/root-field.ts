import type { GraphQLOutputType } from 'graphql'
import type { Static, TObject } from 'typebox'
import type { Services } from '../../service/services.ts'
import { RECORDS_PER_TURN, waitForTurn } from '../../threads/event-loop-turns.ts'
import { type Role, refusalOf } from '../access.ts'
import { checked } from '../validation.ts'
import type { Arguments, Field } from './context.ts'
import { countConditions } from './cost.ts'
import { argumentsOf } from './from-shapes.ts'

interface Operation<Request extends TObject> {
  description: string
  /** Without it, only the admin may ask. */
  needs?: Role
  request: Request
  /** GraphQL's own types for some of the request's properties. */
  args?: Arguments
  type: GraphQLOutputType
  run(services: Services, request: Static<Request>): Promise<unknown>
}

/** Answers hold their records under one of these names, or in the points of series. */
function recordsIn(answer: unknown): number {
  const { records, changes, versions, series } = (answer ?? {}) as Record<
    string,
    { points: [] }[] | undefined
  >
  return (records ?? changes ?? versions ?? series?.flatMap(({ points }) => points))?.length ?? 0
}

/** A field of Query or Mutation, with the same guards as the REST route that does the same. */
export function rootField<Request extends TObject>(operation: Operation<Request>): Field {
  const { description, needs, request, args, type, run } = operation
  const code = needs === 'read' ? 'query_invalid' : 'bad_request'
  return {
    description,
    type,
    args: { ...argumentsOf(request, 'Argument'), ...args },
    async resolve(_root, given, { work }) {
      const refusal = refusalOf(work.role, needs)
      if (refusal) throw refusal
      if (!work.spend('queries', 1) || !work.spend('conditions', countConditions(given.where)))
        throw work.overrun
      const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value != null))
      return work.runField(async () => {
        const answer = await run(work.services, checked(request, stated as Static<Request>, code))
        const records = recordsIn(answer)
        if (records > RECORDS_PER_TURN) await waitForTurn()
        if (!work.spend('records', records) || !work.hold(answer)) throw work.overrun
        return answer
      })
    },
  }
}
