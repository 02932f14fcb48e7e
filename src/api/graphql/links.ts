import { chunk } from 'es-toolkit'
import {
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

export function parentField(collection: string, type: GraphQLObjectType): GraphqlField<PublicRecord> {
  return {
    type,
    resolve({ _parent }, _args, { work }) {
      if (_parent === null || !work.spend('records', 1)) return null
      return work.load(collection, _parent, async (ids) => {
        const parents = await work.services.queries.recordsByIds(collection, ids)
        return work.countBytes([...parents.values()]) ? parents : new Map()
      })
    },
  }
}

export function matchesField(collection: string, type: GraphQLObjectType): GraphqlField<PublicRecord> {
  return {
    type: new GraphQLNonNull(listOf(type)),
    description: 'The other records of its `_entity`',
    async resolve({ _id, _entity }, _args, { work }) {
      if (_entity === undefined || !work.spend('records', 1)) return []
      const members = await work.load(`${collection} entities`, _entity, async (entities) => {
        const records = await work.services.queries.recordsByEntities(collection, entities)
        return work.countBytes([...records.values()]) ? records : new Map<string, PublicRecord[]>()
      })
      const others = members?.filter((member) => member._id !== _id) ?? []
      return work.spend('records', others.length) ? others : []
    },
  }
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
    node: object,
  ): Promise<PublicRecord[]> {
    const load = (ids: string[]): ReturnType<typeof loadChildren> =>
      loadChildren(work, collection, ids, limit, request)
    // A `where` may be large, so its place in the document stands for it.
    const key = request.where || request.sort ? node : `${collection} ${limit}`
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
    resolve({ _id }, { where, sort, limit }, { work }, { fieldNodes }) {
      if (!work.spend('records', 1)) return []
      if (limit != null && (limit < 1 || limit > MAX_PAGE_SIZE)) {
        throw new GleaneryError('query_invalid', `limit must be from 1 to ${MAX_PAGE_SIZE}`)
      }
      // One more than fits shows that the list would be cut short.
      return resolveChildren(
        work,
        _id,
        limit ?? MAX_PAGE_SIZE + 1,
        { where: where ?? undefined, sort },
        fieldNodes[0] as object,
      )
    },
  }
}
