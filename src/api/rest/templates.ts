import type { FastifyReply } from 'fastify'
import Type from 'typebox'
import { GleaneryError } from '../../errors.ts'
import type { TemplateSource } from '../../service/load-template.ts'
import type { ExpectedVersions, Services } from '../../service/services.ts'
import { StoredTemplate, TemplateVersion } from '../../service/shapes.ts'
import { EditEffect } from '../../store/shapes.ts'
import { Template } from '../../template/format/template.ts'
import { acceptTemplates } from '../bodies.ts'
import { ByName, Conversion, Removal, Rollback } from '../shapes.ts'
import type { Api } from '../types.ts'
import { validatorCompiler } from '../validation.ts'
import { NoContent, withLargeBody } from './common.ts'

const tags = ['Templates']

// The body's schema is for the reference alone: the service checks it, and can name lines.
const takesTemplate = {
  body: Type.Unsafe<TemplateSource>(Template),
  consumes: ['application/json', 'application/yaml', 'application/xml'],
}

const Conditional = Type.Object({
  'if-match': Type.Optional(
    Type.String({
      description: 'The `ETag` of the version that was edited. 412 if another has been saved since',
    }),
  ),
})

/** A template's entity tag is its version in quotes. */
function withETag(reply: FastifyReply, template: StoredTemplate): StoredTemplate {
  reply.header('etag', `"${template.version}"`)
  return template
}

/** A weak tag matches nothing (RFC 9110, section 13.1.1). */
function parseIfMatch(header: string | undefined): ExpectedVersions | undefined {
  if (header === undefined) return undefined
  return header === '*' ? 'any' : header.split(',').map((tag) => Number(/^"(\d+)"$/.exec(tag.trim())?.[1]))
}

function writingRoutes(app: Api, { templates }: Services): void {
  acceptTemplates(app)
  app.setValidatorCompiler((route) => {
    if (route.httpPart === 'querystring') return validatorCompiler('bad_request')(route)
    return (value) =>
      value
        ? true
        : { error: new GleaneryError('bad_request', 'The body must hold a template in JSON, YAML or XML') }
  })

  app.post('/v1/templates', {
    ...withLargeBody,
    schema: {
      operationId: 'createTemplate',
      summary: 'Register a template',
      tags,
      ...takesTemplate,
      response: { 201: StoredTemplate },
    },
    handler: async ({ body }, reply) => {
      const template = await templates.create(body)
      reply.code(201).header('location', `/v1/templates/${encodeURIComponent(template.name)}`)
      return withETag(reply, template)
    },
  })

  app.put('/v1/templates/:name', {
    ...withLargeBody,
    schema: {
      operationId: 'putTemplate',
      summary: 'Store a new version of a template, or its first',
      tags,
      params: ByName,
      querystring: Conversion,
      headers: Conditional,
      ...takesTemplate,
      response: { 200: StoredTemplate, 201: StoredTemplate },
    },
    handler: async ({ body, params, query, headers }, reply) => {
      const expected = parseIfMatch(headers['if-match'])
      const { template, created } = await templates.put(body, { ...params, ...query, expected })
      reply.code(created ? 201 : 200)
      return withETag(reply, template)
    },
  })

  app.post('/v1/templates/:name/effects', {
    ...withLargeBody,
    schema: {
      operationId: 'listTemplateEffects',
      summary: 'Tell what a new version would do to the stored records, changing nothing',
      tags,
      params: ByName,
      ...takesTemplate,
      response: { 200: Type.Object({ effects: Type.Array(EditEffect) }) },
    },
    handler: async ({ body, params }) => ({ effects: await templates.listEffects(body, params.name) }),
  })

  app.post('/v1/templates/check', {
    ...withLargeBody,
    schema: {
      operationId: 'checkTemplate',
      summary: 'Check a template and give it back as JSON, storing nothing',
      tags,
      ...takesTemplate,
      response: { 200: Template },
    },
    handler: ({ body }) => templates.check(body),
  })
}

export function templateRoutes(app: Api, services: Services): void {
  const { templates } = services
  app.register(async (scope) => writingRoutes(scope, services))

  app.get('/v1/templates', {
    schema: {
      operationId: 'listTemplates',
      summary: 'List the templates',
      tags,
      response: { 200: Type.Object({ templates: Type.Array(StoredTemplate) }) },
    },
    handler: async () => ({ templates: await templates.list() }),
  })

  app.get('/v1/templates/:name', {
    schema: {
      operationId: 'getTemplate',
      summary: 'Get the current version of a template',
      tags,
      params: ByName,
      response: { 200: StoredTemplate },
    },
    handler: async ({ params }, reply) => withETag(reply, await templates.get(params.name)),
  })

  app.delete('/v1/templates/:name', {
    schema: {
      operationId: 'deleteTemplate',
      summary: 'Delete a template',
      tags,
      params: ByName,
      querystring: Removal,
      response: { 204: NoContent },
    },
    handler: async ({ params, query }, reply) => {
      await templates.remove(params.name, { records: query.records ?? false })
      return reply.code(204).send(null)
    },
  })

  app.get('/v1/templates/:name/versions', {
    schema: {
      operationId: 'listTemplateVersions',
      summary: "List a template's versions, newest first",
      tags,
      params: ByName,
      response: { 200: Type.Object({ versions: Type.Array(TemplateVersion) }) },
    },
    handler: async ({ params }) => ({ versions: await templates.versions(params.name) }),
  })

  app.post('/v1/templates/:name/rollback', {
    schema: {
      operationId: 'rollbackTemplate',
      summary: 'Store an earlier version again, as the newest',
      tags,
      params: ByName,
      body: Rollback,
      response: { 200: StoredTemplate },
    },
    handler: ({ params, body }) => templates.rollback(params.name, body.version),
  })
}
