import { GraphQLObjectType, GraphQLSchema } from 'graphql'
import type { Collection } from '../../store/shapes.ts'
import { searchField, storeFields } from './collection-fields.ts'
import type { Fields } from './context.ts'
import { fixedQueries, mutations } from './fixed-fields.ts'
import { claimAll } from './names.ts'
import { recordTypesOf } from './record-types.ts'

export function schemaOf(collections: Collection[]): GraphQLSchema {
  const typesOf = recordTypesOf(collections)
  const names = collections.map(({ name }) => name)
  const queries: Fields = { ...fixedQueries }
  for (const name of names) Object.assign(queries, storeFields(name, typesOf(name)))
  for (const [name, fieldName] of claimAll(names, new Set(Object.keys(queries)))) {
    queries[fieldName] = searchField(name, typesOf(name))
  }
  return new GraphQLSchema({
    query: new GraphQLObjectType({ name: 'Query', fields: queries }),
    mutation: new GraphQLObjectType({ name: 'Mutation', fields: mutations }),
    // Valid by construction, and checking it would double the cost of a rebuild.
    assumeValid: true,
  })
}
