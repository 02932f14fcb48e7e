import { STATUS_CODES } from 'node:http'
import swagger, { type SwaggerTransform, type SwaggerTransformObject } from '@fastify/swagger'
import type { FastifyInstance, FastifySchema } from 'fastify'
import Type, { type TObject } from 'typebox'
import { isPermitted, type Permission } from '../../service/access/permissions.ts'
import { namedShapes } from '../named-shapes.ts'
import { PROBLEM_TYPE, Problem } from '../problems.ts'
import { examples } from './examples.ts'
import { shareSchemas } from './references.ts'

const DESCRIPTION = [
  'Register a template, start a crawl, and query the records. GraphQL is at `/graphql`.',
  'Keys go in `Authorization: Bearer`. The admin key may do everything; the read key may only query records; a scoped key is limited to some collections and actions.',
].join('\n\n')

function describeSecurity(needs: Permission = 'admin'): FastifySchema['security'] {
  if (needs === 'none') return []
  const keys: Record<string, string[]>[] = [{ adminKey: [] }]
  if (needs !== 'admin') keys.unshift({ scopedKey: needs === 'read' ? [] : [needs] })
  return isPermitted({ role: 'read' }, needs) ? [{ readKey: [] }, ...keys] : keys
}

const FAILURE = { description: 'A failure', content: { [PROBLEM_TYPE]: { schema: Problem } } }

// OpenAPI has no style for nested objects in a query string.
const AS_TEXT = {
  where: 'Conditions as JSON: `{"stars":{"gte":4}}`. They may also be written `where[stars][gte]=4`',
  facetQuery:
    'By facet, words that its values must have, as JSON: `{"city":"par"}`. Or `facetQuery[city]=par`',
}

function describeQueryString({ properties }: TObject): TObject {
  const texts = Object.entries(AS_TEXT).flatMap(([name, description]) =>
    name in properties ? [[name, Type.Optional(Type.String({ description }))]] : [],
  )
  return Type.Object({ ...properties, ...Object.fromEntries(texts) })
}

interface Content {
  content?: Record<string, { example?: unknown }>
}

interface Operation {
  operationId: string
  requestBody?: Content
  responses: Record<string, Content & { description: string }>
}

const completeRoute: SwaggerTransform = ({ schema, url, route }) => {
  const query = schema?.querystring as TObject | undefined
  return {
    url,
    schema: {
      ...schema,
      ...(query?.properties.where && {
        querystring: describeQueryString(query),
      }),
      security: describeSecurity(route.config?.needs),
      response: { ...(schema?.response as object), default: FAILURE },
    },
  }
}

function setExample({ content }: Content = {}, example: unknown): void {
  if (content && example) content['application/json'] = { ...content['application/json'], example }
}

const completeDocument: SwaggerTransformObject = (document) => {
  if (!('openapiObject' in document)) return document.swaggerObject
  const { components, ...openapi } = document.openapiObject
  const { paths, schemas } = shareSchemas(openapi.paths, components?.schemas ?? {})
  const operations = Object.values(paths ?? {}).flatMap((path) => Object.values(path ?? {}) as Operation[])
  for (const { operationId, requestBody, responses } of operations) {
    setExample(requestBody, examples[operationId]?.request)
    for (const [status, response] of Object.entries(responses)) {
      if (response.description === 'Default Response') response.description = STATUS_CODES[status] ?? status
    }
    setExample(Object.values(responses)[0], examples[operationId]?.answer)
  }
  return { ...openapi, paths, components: { ...components, schemas } } as typeof document.openapiObject
}

/** Lets `app.swagger()` describe the routes that are added after this call. */
export async function describeRoutes(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'Gleanery',
        version: '1',
        description: DESCRIPTION,
        license: { name: 'MIT', identifier: 'MIT' },
      },
      components: {
        securitySchemes: {
          adminKey: { type: 'http', scheme: 'bearer' },
          readKey: { type: 'http', scheme: 'bearer', description: 'Not needed where public read is on' },
          scopedKey: { type: 'http', scheme: 'bearer', description: 'Made by `POST /v1/keys`' },
        },
        schemas: namedShapes as Record<string, object>,
      },
    },
    hideUntagged: true,
    transform: completeRoute,
    transformObject: completeDocument,
  })
}
