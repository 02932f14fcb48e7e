import { Readable } from 'node:stream'
import Type from 'typebox'
import { exportFormatNames } from '../../export/formats.ts'
import { Words } from '../../service/queries/shapes.ts'
import {
  ChangesAnswer,
  ChangesRequest,
  Currency,
  Distinct,
  HistoryAnswer,
  HistoryRequest,
  Include,
  MatchesAnswer,
  MatchesRequest,
  RecordsAnswer,
  RecordsRequest,
  SeriesAnswer,
  SeriesRequest,
  Sort,
  Where,
} from '../../store/query/shapes.ts'
import { PublicRecord } from '../../store/shapes.ts'
import { StrictObject } from '../../template/format/common.ts'
import { ById, ByName } from '../shapes.ts'
import type { Api } from '../types.ts'
import { validatorCompiler } from '../validation.ts'
import { needs } from './common.ts'

const tags = ['Records']

const ByRecord = Type.Object({ ...ByName.properties, ...ById.properties })

export function recordRoutes(app: Api): void {
  app.setValidatorCompiler(validatorCompiler('query_invalid'))

  app.get('/v1/collections/:name/records', {
    ...needs('records'),
    schema: {
      operationId: 'listRecords',
      summary: "Page through a collection's records, straight from the store",
      tags,
      params: ByName,
      querystring: RecordsRequest,
      response: { 200: RecordsAnswer },
    },
    handler: ({ params, query, services }, reply) =>
      services.queries.forJob(reply.startJob()).records(params.name, query),
  })

  app.get('/v1/collections/:name/matches', {
    ...needs('records'),
    schema: {
      operationId: 'listMatches',
      summary: 'Page through pairs of like records, by default the unsure ones, with their reasons',
      tags,
      params: ByName,
      querystring: MatchesRequest,
      response: { 200: MatchesAnswer },
    },
    handler: ({ params, query, services }, reply) =>
      services.queries.forJob(reply.startJob()).matches(params.name, query),
  })

  app.get('/v1/collections/:name/records/:id', {
    ...needs('records'),
    schema: {
      operationId: 'getRecord',
      summary: 'Get a record by its `_id`',
      tags,
      params: ByRecord,
      querystring: Type.Object({ include: Type.Optional(Include), currency: Type.Optional(Currency) }),
      response: { 200: PublicRecord },
    },
    handler: ({ params, query, services }, reply) =>
      services.queries.forJob(reply.startJob()).record(params.name, params.id, query),
  })

  app.get('/v1/collections/:name/records/:id/history', {
    ...needs('records'),
    schema: {
      operationId: 'getHistory',
      summary: "List a record's versions",
      tags,
      params: ByRecord,
      querystring: HistoryRequest,
      response: { 200: HistoryAnswer },
    },
    handler: ({ params, query, services }, reply) =>
      services.queries.forJob(reply.startJob()).history(params.name, params.id, query),
  })

  app.get('/v1/changes', {
    ...needs('changes'),
    schema: {
      operationId: 'listChanges',
      summary: 'Follow the feed of added, changed and removed records',
      tags,
      querystring: ChangesRequest,
      response: { 200: ChangesAnswer },
    },
    handler: ({ query, services }, reply) => services.queries.forJob(reply.startJob()).changes(query),
  })

  app.get('/v1/collections/:name/series', {
    ...needs('records'),
    schema: {
      operationId: 'getSeries',
      summary: 'Get a number by day, week or month',
      tags,
      params: ByName,
      querystring: SeriesRequest,
      response: { 200: SeriesAnswer },
    },
    handler: ({ params, query, services }, reply) =>
      services.queries.forJob(reply.startJob()).series(params.name, query),
  })

  app.get('/v1/collections/:name/export', {
    ...needs('export'),
    exposeHeadRoute: false,
    schema: {
      operationId: 'exportRecords',
      summary: 'Download records as a file',
      tags,
      params: ByName,
      querystring: StrictObject({
        format: Type.Optional(Type.Enum(exportFormatNames, { description: 'Default `csv`' })),
        q: Type.Optional(Words),
        where: Type.Optional(Where),
        sort: Type.Optional(Sort),
        distinct: Type.Optional(Distinct),
        include: Type.Optional(Include),
        currency: Type.Optional(Currency),
      }),
      produces: ['*/*'],
      response: {
        200: Type.Unsafe<Readable>({ type: 'string', description: 'The file, in the format asked for' }),
      },
    },
    handler: async ({ params, query, services }, reply) => {
      const job = reply.startJob()
      const file = await services.export(params.name, { format: 'csv', ...query }, job)
      reply.type(file.contentType).header('content-disposition', `attachment; filename="${file.fileName}"`)
      if (file.unconverted !== undefined) reply.header('gleanery-unconverted', file.unconverted)
      return Readable.from(file.content, { objectMode: false }).on('error', (error) =>
        // A client may leave whenever it likes.
        reply.log[job.reason ? 'debug' : 'error']({ err: error }, 'export broke off'),
      )
    },
  })
}
