import { LearnAnswer, LearnRequest } from '../../induce/examples/shapes.ts'
import { Suggestions } from '../../induce/suggest/shapes.ts'
import type { Services } from '../../service/services.ts'
import {
  PageSource,
  PageSourceRequest,
  Preview,
  PreviewRequest,
  SuggestRequest,
  TemplateTrial,
} from '../../service/shapes.ts'
import { StrictObject } from '../../template/format/common.ts'
import { TemplateReference } from '../../template/format/template.ts'
import type { Api } from '../types.ts'
import { withLargeBody } from './common.ts'

const tags = ['Writing templates']

export function authoringRoutes(app: Api, { authoring }: Services): void {
  app.post('/v1/preview', {
    ...withLargeBody,
    schema: {
      operationId: 'preview',
      summary: 'Read one page with a template, storing nothing',
      tags,
      body: PreviewRequest,
      response: { 200: Preview },
    },
    handler: ({ body }) => authoring.preview(body),
  })

  app.post('/v1/trial', {
    ...withLargeBody,
    schema: {
      operationId: 'tryTemplate',
      summary: 'Run a template on several of its pages, storing nothing',
      tags,
      body: StrictObject({ template: TemplateReference }),
      response: { 200: TemplateTrial },
    },
    handler: ({ body }) => authoring.tryTemplate(body.template),
  })

  app.post('/v1/suggest', {
    ...withLargeBody,
    schema: {
      operationId: 'suggest',
      summary: 'Find the tables, lists and other data of pages, each with its template',
      tags,
      body: SuggestRequest,
      response: { 200: Suggestions },
    },
    handler: ({ body }) => authoring.suggest(body),
  })

  app.post('/v1/learn', {
    ...withLargeBody,
    schema: {
      operationId: 'learn',
      summary: 'Learn a template from pages and the values wanted from them',
      tags,
      body: LearnRequest,
      response: { 200: LearnAnswer },
    },
    handler: ({ body }) => authoring.learn(body),
  })

  app.post('/v1/fetch', {
    ...withLargeBody,
    schema: {
      operationId: 'fetchPage',
      summary: 'Fetch one page as the crawler sees it',
      tags,
      body: PageSourceRequest,
      response: { 200: PageSource },
    },
    handler: ({ body }) => authoring.fetchPage(body),
  })
}
