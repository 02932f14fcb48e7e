import Type from 'typebox'
import { LearnAnswer, LearnRequest } from '../../induce/examples/shapes.ts'
import { Suggestions } from '../../induce/suggest/shapes.ts'
import type { Services } from '../../service/services.ts'
import { PageSource, Preview, PreviewRequest, SuggestRequest } from '../../service/shapes.ts'
import { StrictObject } from '../../template/format/common.ts'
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
    schema: {
      operationId: 'fetchPage',
      summary: 'Fetch one page as the crawler sees it',
      tags,
      body: StrictObject({ url: Type.String() }),
      response: { 200: PageSource },
    },
    handler: ({ body }) => authoring.fetchPage(body.url),
  })
}
