import { GraphQLID, GraphQLNonNull, GraphQLObjectType, type GraphQLOutputType, GraphQLString } from 'graphql'
import Type from 'typebox'
import { Near, SearchAnswer, SearchRequest } from '../../service/queries/shapes.ts'
import {
  HistoryAnswer,
  HistoryRequest,
  RecordsAnswer,
  RecordsRequest,
  SeriesAnswer,
  SeriesRequest,
} from '../../store/query/shapes.ts'
import { ById } from '../shapes.ts'
import type { GraphqlField, GraphqlFields } from './context.ts'
import { listOf, toFields, toInputType, toOutputType } from './from-schemas.ts'
import { typeName } from './names.ts'
import type { RecordTypes } from './record-types.ts'
import { rootField } from './root-field.ts'

const OneRecord = Type.Object({ ...ById.properties, currency: RecordsRequest.properties.currency })
const HistoryOfRecord = Type.Object({ ...ById.properties, ...HistoryRequest.properties })

// A document names the related records that it wants, and so has no use for `include`.
const SearchArguments = Type.Omit(SearchRequest, ['include'])
const RecordsArguments = Type.Omit(RecordsRequest, ['include'])

const id = { type: new GraphQLNonNull(GraphQLID), description: "A record's `_id`" }

const searchAnswerFields = toFields(SearchAnswer, 'SearchAnswer')
const recordsAnswerFields = toFields(RecordsAnswer, 'RecordsAnswer')
const historyType = toOutputType(HistoryAnswer)
const seriesType = toOutputType(SeriesAnswer)
const nearType = toInputType(Near)

function resultType(name: string, fields: GraphqlFields, record: GraphQLObjectType): GraphQLOutputType {
  const records = { type: new GraphQLNonNull(listOf(record)) }
  return new GraphQLNonNull(new GraphQLObjectType({ name, fields: { ...fields, records } }))
}

export function searchField(name: string, { record, where }: RecordTypes): GraphqlField {
  return rootField({
    description: `Searches ${name}`,
    needs: 'search',
    request: SearchArguments,
    args: { where: { type: where }, facets: { type: listOf(GraphQLString) }, near: { type: nearType } },
    type: resultType(typeName(name, 'Search'), searchAnswerFields, record),
    run: ({ queries }, request) => queries.search(name, request),
  })
}

/** No suffix ends as another does, so that those of two collections cannot give one name. */
export function storeFields(name: string, { record, where }: RecordTypes): GraphqlFields {
  return {
    [`${name}Records`]: rootField({
      description: `Pages through ${name}, straight from the store`,
      needs: 'records',
      request: RecordsArguments,
      args: { where: { type: where } },
      type: resultType(typeName(name, 'Page'), recordsAnswerFields, record),
      run: ({ queries }, request) => queries.records(name, request),
    }),
    [`${name}ById`]: rootField({
      description: `One record of ${name}, or null`,
      needs: 'records',
      request: OneRecord,
      args: { id },
      type: record,
      run: async ({ queries }, request) =>
        (await queries.recordsByIds(name, [request.id], request.currency)).get(request.id),
    }),
    [`${name}History`]: rootField({
      description: `The versions of a record of ${name}, which may have been removed`,
      needs: 'records',
      request: HistoryOfRecord,
      args: { id },
      type: historyType,
      run: ({ queries }, { id: recordId, ...request }) => queries.history(name, recordId, request),
    }),
    [`${name}Series`]: rootField({
      description: `A number of ${name} by day, week or month`,
      needs: 'records',
      request: SeriesRequest,
      args: { where: { type: where } },
      type: seriesType,
      run: ({ queries }, request) => queries.series(name, request),
    }),
  }
}
