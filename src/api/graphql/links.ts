import { chunk } from 'es-toolkit'
import {
  type FieldNode,
  type GraphQLInputObjectType,
  GraphQLInt,
  GraphQLNonNull,
  type GraphQLObjectType,
  GraphQLString,
} from 'graphql'
import { GleaneryError } from '../../errors.ts'
import { MAX_PAGE_SIZE } from '../../query/limits.ts'
import type { SelectionRequest } from '../../service/queries/queries.ts'
import type { PublicRecord } from '../../store/shapes.ts'
import { limits } from '../limits.ts'
import type { GraphqlField } from './context.ts'
import { countConditions } from './cost.ts'
import { listOf } from './from-schemas.ts'
import type { RequestContext } from './request-context.ts'

// With the page size, this bounds what one query can bring in before the request's limit is checked.
const PARENTS_AT_ONCE = 100

/** By record, the `currency` of the query that gave it, which its links keep. */
const currencies = new WeakMap<object, string>()

export function inheritCurrency(records: readonly object[], currency: string | undefined): void {
  if (currency) for (const record of records) currencies.set(record, currency)
}

export function parentField(collection: string, type: GraphQLObjectType): GraphqlField<PublicRecord> {
  return {
    type,
    resolve(record, _args, { work }) {
      const { _parent } = record
      const currency = currencies.get(record)
      if (_parent === null || !work.spend('records', 1)) return null
      return work.load(`${collection} parents ${currency}`, _parent, async (ids) => {
        const parents = await work.services.queries.recordsByIds(collection, ids, currency)
        inheritCurrency([...parents.values()], currency)
        return work.countBytes([...parents.values()]) ? parents : new Map()
      })
    },
  }
}

export function matchesField(collection: string, type: GraphQLObjectType): GraphqlField<PublicRecord> {
  return {
    type: new GraphQLNonNull(listOf(type)),
    description: 'The other records of its `_entity`',
    async resolve(record, _args, { work }) {
      const { _id, _entity } = record
      const currency = currencies.get(record)
      if (_entity === undefined || !work.spend('records', 1)) return []
      const members = await work.load(`${collection} entities ${currency}`, _entity, async (entities) => {
        const records = await work.services.queries.recordsByEntities(collection, entities, currency)
        inheritCurrency([...records.values()].flat(), currency)
        return work.countBytes([...records.values()]) ? records : new Map<string, PublicRecord[]>()
      })
      const others = members?.filter((member) => member._id !== _id) ?? []
      return work.spend('records', others.length) ? others : []
    },
  }
}

const nodeIds = new WeakMap<FieldNode, number>()
let lastNodeId = 0

function getNodeId(node: FieldNode): number {
  if (!nodeIds.has(node)) nodeIds.set(node, ++lastNodeId)
  return nodeIds.get(node) as number
}

/** Stops early only with more records than the request may have, which then fails as a whole. */
async function loadChildren(
  work: RequestContext,
  collection: string,
  parentIds: string[],
  limit: number,
  request: SelectionRequest,
): Promise<Map<string, PublicRecord[]>> {
  const children = new Map<string, PublicRecord[]>()
  if (!work.spend('conditions', countConditions(request.where))) return children
  let loaded = 0
  for (const ids of chunk(parentIds, PARENTS_AT_ONCE)) {
    if (loaded > limits.graphql.records) break
    for (const [id, records] of await work.services.queries.children(collection, ids, limit, request)) {
      children.set(id, records)
      inheritCurrency(records, request.currency)
      loaded += records.length
      work.countBytes(records)
    }
  }
  return children
}

export function childrenField(
  collection: string,
  type: GraphQLObjectType,
  whereType: GraphQLInputObjectType,
): GraphqlField<PublicRecord> {
  async function resolveChildren(
    work: RequestContext,
    parentId: string,
    limit: number,
    request: SelectionRequest,
    node: FieldNode,
  ): Promise<PublicRecord[]> {
    const load = (ids: string[]): ReturnType<typeof loadChildren> =>
      loadChildren(work, collection, ids, limit, request)
    // A `where` may be large, so its node in the document stands for it.
    const key = [collection, limit, request.currency, request.sort, request.where && getNodeId(node)].join(
      ' ',
    )
    const records = (await work.load(key, parentId, load)) ?? []
    if (records.length > MAX_PAGE_SIZE) {
      const advice = `give a limit, or page through ${collection}Records where _parent is "${parentId}"`
      throw new GleaneryError('too_large', `A record has more than ${MAX_PAGE_SIZE} ${collection}; ${advice}`)
    }
    return work.spend('records', records.length) ? records : []
  }

  return {
    type: new GraphQLNonNull(listOf(type)),
    args: {
      where: { type: whereType },
      sort: { type: GraphQLString, description: 'Such as `-size,price`' },
      limit: { type: GraphQLInt, description: 'Only the first so many. Default: all' },
    },
    resolve(record, { where, sort, limit }, { work }, { fieldNodes }) {
      if (!work.spend('records', 1)) return []
      if (limit != null && (limit < 1 || limit > MAX_PAGE_SIZE)) {
        throw new GleaneryError('query_invalid', `limit must be from 1 to ${MAX_PAGE_SIZE}`)
      }
      // One more than fits shows that the list would be cut short.
      return resolveChildren(
        work,
        record._id,
        limit ?? MAX_PAGE_SIZE + 1,
        { where: where ?? undefined, sort, currency: currencies.get(record) },
        fieldNodes[0] as FieldNode,
      )
    },
  }
}
