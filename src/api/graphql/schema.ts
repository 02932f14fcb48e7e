import { GraphQLObjectType, GraphQLSchema } from 'graphql'
import { uniqueNames } from '../../query/names.ts'
import type { Collection } from '../../store/shapes.ts'
import { searchField, storeFields } from './collection-fields.ts'
import type { GraphqlFields } from './context.ts'
import { fixedQueries, mutations } from './fixed-fields.ts'
import { buildRecordTypes } from './record-types.ts'

export function buildSchema(collections: Collection[]): GraphQLSchema {
  const getTypes = buildRecordTypes(collections)
  const names = collections.map(({ name }) => name)
  const queries: GraphqlFields = { ...fixedQueries }
  for (const name of names) Object.assign(queries, storeFields(name, getTypes(name)))
  for (const [name, fieldName] of uniqueNames(names, new Set(Object.keys(queries)))) {
    queries[fieldName] = searchField(name, getTypes(name))
  }
  return new GraphQLSchema({
    query: new GraphQLObjectType({ name: 'Query', fields: queries }),
    mutation: new GraphQLObjectType({ name: 'Mutation', fields: mutations }),
    // Valid by construction, and checking it would double the cost of a rebuild.
    assumeValid: true,
  })
}
