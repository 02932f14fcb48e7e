import {
  GraphQLBoolean,
  GraphQLEnumType,
  GraphQLFloat,
  GraphQLInputObjectType,
  type GraphQLInputType,
  GraphQLInt,
  GraphQLList,
  GraphQLNonNull,
  GraphQLObjectType,
  type GraphQLOutputType,
  GraphQLString,
  type GraphQLType,
} from 'graphql'
import { namedShapes } from '../named-shapes.ts'
import type { GraphqlArguments, GraphqlFields } from './context.ts'
import { Json, Long } from './scalars.ts'

interface Schema {
  type?: string
  description?: string
  anyOf?: Schema[]
  enum?: string[]
  items?: Schema
  properties?: Record<string, Schema>
  required?: string[]
}

type Direction = 'input' | 'output'

const SCALARS: Record<string, GraphQLType> = {
  string: GraphQLString,
  integer: GraphQLInt,
  number: GraphQLFloat,
  boolean: GraphQLBoolean,
}

// A template is read and sent back whole, a hit may be of any collection, and `seq` may pass 32 bits.
const EXCEPTIONS: Record<string, GraphQLType> = {
  Template: Json,
  Group: Json,
  FetchOptions: Json,
  StoredTemplateDiscover: Json,
  Hit: Json,
  ChangeSeq: Long,
}

const names = new Map(Object.entries(namedShapes).map(([name, shape]) => [JSON.stringify(shape), name]))
const types = new Map(Object.entries(EXCEPTIONS))

function buildType(shape: Schema, name: string, direction: Direction): GraphQLType {
  const { description, anyOf, items } = shape
  if (anyOf) {
    const [only, ...others] = anyOf.filter(({ type }) => type !== 'null')
    return only && others.length === 0 ? toGraphqlType(only, name, direction) : Json
  }
  if (items) return listOf(toGraphqlType(items, `${name}Item`, direction))
  if (shape.enum) {
    return new GraphQLEnumType({ name, values: Object.fromEntries(shape.enum.map((value) => [value, {}])) })
  }
  if (!shape.properties) return SCALARS[shape.type ?? ''] ?? Json
  return direction === 'input'
    ? new GraphQLInputObjectType({ name, description, fields: toArguments(shape, name) })
    : new GraphQLObjectType({ name, description, fields: toFields(shape, name) })
}

function toGraphqlType(shape: Schema, fallbackName: string, direction: Direction): GraphQLType {
  const name = names.get(JSON.stringify(shape)) ?? fallbackName
  const type = types.get(name) ?? buildType(shape, name, direction)
  if ('name' in type && type.name === name) types.set(name, type)
  return type
}

function toMembers({ properties = {}, required = [] }: Schema, owner: string, direction: Direction): object {
  const members = Object.entries(properties).map(([name, shape]) => {
    const type = toGraphqlType(
      shape,
      owner + name.replace(/^_?(.)/, (_, first) => first.toUpperCase()),
      direction,
    )
    const isRequired = required.includes(name) && !shape.anyOf?.some((branch) => branch.type === 'null')
    return [name, { type: isRequired ? new GraphQLNonNull(type) : type, description: shape.description }]
  })
  return Object.fromEntries(members)
}

export function listOf<Item extends GraphQLType>(item: Item): GraphQLList<GraphQLNonNull<Item>> {
  return new GraphQLList(new GraphQLNonNull(item))
}

/** `owner` starts the names of the types that have none of their own. */
export function toFields(shape: object, owner: string): GraphqlFields {
  return toMembers(shape, owner, 'output') as GraphqlFields
}

export function toArguments(shape: object, owner: string): GraphqlArguments {
  return toMembers(shape, owner, 'input') as GraphqlArguments
}

/** The GraphQL type of one of the shapes that REST answers with, so that the two cannot drift apart. */
export function toOutputType(shape: object, name = ''): GraphQLNonNull<GraphQLOutputType> {
  return new GraphQLNonNull(toGraphqlType(shape, name, 'output') as GraphQLOutputType)
}

export function toInputType(shape: object): GraphQLInputType {
  return toGraphqlType(shape, '', 'input') as GraphQLInputType
}
