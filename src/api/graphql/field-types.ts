import { mapValues } from 'es-toolkit'
import {
  GraphQLBoolean,
  GraphQLFloat,
  GraphQLInputObjectType,
  GraphQLNonNull,
  GraphQLObjectType,
  type GraphQLScalarType,
  GraphQLString,
} from 'graphql'
import { operators } from '../../query/operators/registry.ts'
import type { FieldTypeDefinition } from '../../types/descriptor.ts'
import { fieldTypes } from '../../types/registry.ts'
import { listOf } from './from-schemas.ts'
import { Long } from './scalars.ts'

interface GraphqlTypes {
  value: GraphQLScalarType | GraphQLObjectType
  filter: GraphQLInputObjectType
}

/** Has each operator whose operand can be written. Without a `scalar`, those that take true or false. */
function buildFilter(name: string, scalar?: GraphQLScalarType): GraphQLInputObjectType {
  const operandTypes = { flag: GraphQLBoolean, value: scalar, list: scalar && listOf(scalar) }
  const fields = [...operators].flatMap(([operator, { operand, description }]) => {
    const type = operandTypes[operand]
    return type ? [[operator, { type, description }]] : []
  })
  return new GraphQLInputObjectType({ name: `${name}Filter`, fields: Object.fromEntries(fields) })
}

const withFilter = (value: GraphQLScalarType): GraphqlTypes => ({
  value,
  filter: buildFilter(value.name, value),
})
const degrees = { type: new GraphQLNonNull(GraphQLFloat) }

const byName: Record<FieldTypeDefinition['graphqlType'], GraphqlTypes> = {
  String: withFilter(GraphQLString),
  Long: withFilter(Long),
  Float: withFilter(GraphQLFloat),
  Boolean: withFilter(GraphQLBoolean),
  GeoPoint: {
    value: new GraphQLObjectType({ name: 'GeoPoint', fields: { lat: degrees, lng: degrees } }),
    filter: buildFilter('Geo'),
  },
}

/** For each field type, the type of its values and of its conditions in `where`. */
export const graphqlTypes = mapValues(fieldTypes, ({ graphqlType }) => byName[graphqlType])
