import { maxAliasesRule } from '@escape.tech/graphql-armor-max-aliases'
import { maxDepthRule } from '@escape.tech/graphql-armor-max-depth'
import Fastify from 'fastify'
import {
  type DocumentNode,
  GraphQLError,
  getOperationAST,
  Location,
  parse,
  type ValidationContext,
} from 'graphql'
import { LRUCache } from 'lru-cache'
import mercurius from 'mercurius'
import type { Catalog } from '../../store/catalog.ts'
import type { Collection } from '../../store/shapes.ts'
import { limits } from '../limits.ts'
import { checkComplexity, countValues } from './cost.ts'
import type { RequestContext } from './request-context.ts'
import { buildSchema } from './schema.ts'

export interface GraphqlRequest {
  query: string
  variables?: Record<string, unknown> | null
  operationName?: string | null
}

/** Without `data`, the request was refused before anything ran. */
export interface GraphqlResult {
  data?: unknown
  errors?: readonly GraphQLError[]
}

export interface GraphqlEngine {
  run(request: GraphqlRequest, work: RequestContext): Promise<GraphqlResult>
  isMutation(request: GraphqlRequest): boolean
}

const RUNS_BEFORE_COMPILING = 3
const MAX_SCHEMAS = 50

const reporting = {
  propagateOnRejection: false,
  onReject: [
    (context: ValidationContext | null, { message }: GraphQLError): void =>
      context?.reportError(new GraphQLError(message.replace('Syntax Error: ', ''))),
  ],
}

/** Mercurius reads a query that is JSON as a syntax tree, which no limit would have measured. */
function checkBeforeValidation(document: DocumentNode | null): void {
  const message =
    document?.loc instanceof Location
      ? checkComplexity(document)
      : 'The query must be written in GraphQL, not JSON'
  if (message) throw new AggregateError([new GraphQLError(message)])
}

/** graphql-js would take what every object inherits, such as `constructor`, for the filter on such a field. */
function withoutPrototypes<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value
  Object.values(value).forEach(withoutPrototypes)
  return Array.isArray(value) ? value : Object.setPrototypeOf(value, null)
}

function isMutation({ query, operationName }: GraphqlRequest): boolean {
  try {
    const document = parse(query, { maxTokens: limits.graphql.tokens })
    return getOperationAST(document, operationName)?.operation === 'mutation'
  } catch (error) {
    // Running the request reports the syntax error.
    if (error instanceof GraphQLError) return false
    throw error
  }
}

/** Mercurius has a Fastify instance to itself, with no routes, so that it can be loaded at first use. */
async function startEngine(collections: Collection[]): Promise<GraphqlEngine> {
  const { tokens, depth, aliases, variableValues } = limits.graphql
  const host = Fastify()
  await host.register(mercurius.default, {
    schema: buildSchema(collections),
    routes: false,
    jit: RUNS_BEFORE_COMPILING,
    graphql: { parseOptions: { maxTokens: tokens } },
    validationRules: [
      maxDepthRule({ n: depth, flattenFragments: true, ...reporting }),
      maxAliasesRule({ n: aliases, allowList: [], ...reporting }),
    ],
    errorFormatter: (response) => ({ statusCode: 200, response }),
  })
  host.graphql.addHook('preValidation', (_schema, document) => checkBeforeValidation(document))

  async function run(
    { query, variables, operationName }: GraphqlRequest,
    work: RequestContext,
  ): Promise<GraphqlResult> {
    // The admin's variables may be a template with trained models.
    if (work.principal.role !== 'admin' && countValues(variables, variableValues) > variableValues)
      return {
        errors: [new GraphQLError(`The variables hold more than the limit of ${variableValues} values`)],
      }
    try {
      return await host.graphql(
        query,
        { work },
        withoutPrototypes(variables ?? {}),
        operationName ?? undefined,
      )
    } catch (error) {
      const { errors } = error as GraphqlResult
      if (!errors) throw error
      return { errors }
    }
  }
  return { run, isMutation }
}

/** Gives the engine whose schema has just these collections, so that neither introspection nor a hint names others. */
export type EngineProvider = (collections: Collection[]) => Promise<GraphqlEngine>

export function createEngineProvider(catalog: Catalog): EngineProvider {
  const engines = new LRUCache<string, Promise<GraphqlEngine>, Collection[]>({
    max: MAX_SCHEMAS,
    memoMethod: (_names, _stale, { context }) => startEngine(context),
  })
  // Rebuilt only when asked, so that registering many templates stays cheap.
  catalog.onChange(() => engines.clear())
  return (collections) => engines.memo(collections.map(({ name }) => name).join(), { context: collections })
}
