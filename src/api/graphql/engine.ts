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
import mercurius from 'mercurius'
import type { Catalog } from '../../store/catalog.ts'
import { limits } from '../limits.ts'
import { schemaOf } from './schema.ts'
import type { Work } from './work.ts'

export interface GraphqlRequest {
  query: string
  variables?: Record<string, unknown> | null
  operationName?: string | null
}

/** Without `data`, the request was refused before anything ran. */
export interface Outcome {
  data?: unknown
  errors?: readonly GraphQLError[]
}

export interface Engine {
  run(request: GraphqlRequest, work: Work): Promise<Outcome>
  isMutation(request: GraphqlRequest): boolean
}

const RUNS_BEFORE_COMPILING = 3

const reporting = {
  propagateOnRejection: false,
  onReject: [
    (context: ValidationContext | null, { message }: GraphQLError): void =>
      context?.reportError(new GraphQLError(message.replace('Syntax Error: ', ''))),
  ],
}

/** Mercurius reads a query that is JSON as a syntax tree, which no limit would have measured. */
function refuseUnparsed(document: DocumentNode | null): void {
  if (document?.loc instanceof Location) return
  throw new AggregateError([new GraphQLError('The query must be written in GraphQL, not JSON')])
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
  } catch {
    return false
  }
}

/** Mercurius has a Fastify instance to itself, with no routes, so that it can be loaded at first use. */
export async function startEngine(catalog: Catalog): Promise<Engine> {
  let isStale = false
  catalog.onChange(() => {
    isStale = true
  })
  const { tokens, depth, aliases } = limits.graphql
  const host = Fastify()
  await host.register(mercurius.default, {
    schema: schemaOf(catalog.all()),
    routes: false,
    jit: RUNS_BEFORE_COMPILING,
    graphql: { parseOptions: { maxTokens: tokens } },
    validationRules: [
      maxDepthRule({ n: depth, flattenFragments: true, ...reporting }),
      maxAliasesRule({ n: aliases, allowList: [], ...reporting }),
    ],
    errorFormatter: (response) => ({ statusCode: 200, response }),
  })
  host.graphql.addHook('preValidation', (_schema, document) => refuseUnparsed(document))

  async function run({ query, variables, operationName }: GraphqlRequest, work: Work): Promise<Outcome> {
    // Rebuilt only when asked, so that registering many templates stays cheap.
    if (isStale) host.graphql.replaceSchema(schemaOf(catalog.all()))
    isStale = false
    try {
      return await host.graphql(
        query,
        { work },
        withoutPrototypes(variables ?? {}),
        operationName ?? undefined,
      )
    } catch (error) {
      const { errors } = error as Outcome
      if (!errors) throw error
      return { errors }
    }
  }
  return { run, isMutation }
}
