import {
  GraphQLBoolean,
  GraphQLFloat,
  GraphQLInputObjectType,
  GraphQLNonNull,
  GraphQLObjectType,
  type GraphQLScalarType,
  GraphQLString,
} from 'graphql'
import type { FieldType } from '../../template/format/field.ts'
import { listOf } from './from-schemas.ts'
import { Long } from './scalars.ts'

interface FieldTypes {
  value: GraphQLScalarType | GraphQLObjectType
  filter: GraphQLInputObjectType
}

const exists = { type: GraphQLBoolean, description: 'Whether it has a value' }

function comparable(value: GraphQLScalarType, operators: string[]): FieldTypes {
  const comparisons = Object.fromEntries(operators.map((operator) => [operator, { type: value }]))
  const fields = { ...comparisons, in: { type: listOf(value) }, exists }
  return { value, filter: new GraphQLInputObjectType({ name: `${value.name}Filter`, fields }) }
}

const ORDERED = ['eq', 'ne', 'gt', 'gte', 'lt', 'lte']

const text = comparable(GraphQLString, ORDERED)
const degrees = { type: new GraphQLNonNull(GraphQLFloat) }

/** For each type of field, the type of its values and of its conditions in `where`. */
export const fieldTypes: Record<FieldType, FieldTypes> = {
  string: text,
  date: text,
  datetime: text,
  time: text,
  currency: text,
  url: text,
  integer: comparable(Long, ORDERED),
  number: comparable(GraphQLFloat, ORDERED),
  boolean: comparable(GraphQLBoolean, ['eq', 'ne']),
  geo: {
    value: new GraphQLObjectType({ name: 'GeoPoint', fields: { lat: degrees, lng: degrees } }),
    filter: new GraphQLInputObjectType({ name: 'GeoFilter', fields: { exists } }),
  },
}
