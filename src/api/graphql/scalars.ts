import { GraphQLError, GraphQLScalarType, valueFromASTUntyped } from 'graphql'

function toLong(value: unknown): number {
  if (Number.isInteger(value)) return value as number
  throw new GraphQLError(`Long cannot represent ${JSON.stringify(value)}`)
}

export const Long = new GraphQLScalarType({
  name: 'Long',
  description: 'A whole number that may pass 32 bits',
  serialize: toLong,
  parseValue: toLong,
  parseLiteral: (literal) => toLong(valueFromASTUntyped(literal)),
})

export const Json = new GraphQLScalarType({ name: 'JSON', description: 'Any JSON value' })
