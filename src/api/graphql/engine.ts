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
import { countValues, findExcess } from './cost.ts'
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
function refuseBeforeValidation(document: DocumentNode | null): void {
  const fault =
    document?.loc instanceof Location
      ? findExcess(document)
      : 'The query must be written in GraphQL, not JSON'
  if (fault) throw new AggregateError([new GraphQLError(fault)])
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
export async function startEngine(catalog: Catalog): Promise<Engine> {
  let isStale = false
  catalog.onChange(() => {
    isStale = true
  })
  const { tokens, depth, aliases, variableValues } = limits.graphql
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
  host.graphql.addHook('preValidation', (_schema, document) => refuseBeforeValidation(document))

  async function run({ query, variables, operationName }: GraphqlRequest, work: Work): Promise<Outcome> {
    // The admin's variables may be a template with trained models.
    if (work.role !== 'admin' && countValues(variables, variableValues) > variableValues)
      return {
        errors: [new GraphQLError(`The variables hold more than the limit of ${variableValues} values`)],
      }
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
