import {
  GraphQLFloat,
  GraphQLID,
  GraphQLInputObjectType,
  GraphQLList,
  GraphQLNonNull,
  GraphQLObjectType,
} from 'graphql'
import { type Collection, type CollectionField, PublicRecord } from '../../store/shapes.ts'
import type { GraphqlField, GraphqlFields } from './context.ts'
import { graphqlTypes } from './field-types.ts'
import { listOf, toFields } from './from-schemas.ts'
import { childrenField, matchesField, parentField } from './links.ts'
import { typeName, uniqueNames } from './names.ts'
import { Json } from './scalars.ts'

export interface RecordTypes {
  record: GraphQLObjectType
  where: GraphQLInputObjectType
}

const textFilter = { type: graphqlTypes.string.filter }

const commonFields: GraphqlFields<PublicRecord> = {
  ...toFields(PublicRecord, 'Record'),
  _id: { type: new GraphQLNonNull(GraphQLID) },
  _parent: { type: GraphQLID },
  _highlights: { type: Json, description: 'In a search with `highlight`: the matching fields, as HTML' },
  _distanceM: { type: GraphQLFloat, description: 'In a search with `near`: the distance in metres' },
}

const commonFilters = {
  _id: textFilter,
  _parent: textFilter,
  _meta: {
    type: new GraphQLInputObjectType({
      name: 'MetaWhere',
      fields: { url: textFilter, template: textFilter, firstSeen: textFilter, lastSeen: textFilter },
    }),
  },
}

function valueField({ name, type, list, label }: CollectionField): GraphqlField<PublicRecord> {
  const { value } = graphqlTypes[type]
  const field = { type: list ? new GraphQLList(value) : value, description: label }
  if (!(name in Object.prototype)) return field
  return { ...field, resolve: (record) => (Object.hasOwn(record, name) ? record[name] : null) }
}

/** Each collection's type and filter, by its name. They link to those of its parent and children. */
export function buildRecordTypes(collections: Collection[]): (collection: string) => RecordTypes {
  const types = new Map<string, RecordTypes>()
  const getTypes = (name: string): RecordTypes => types.get(name) as RecordTypes

  function recordFields({ name, fields, parent, match }: Collection): GraphqlFields<PublicRecord> {
    const own = {
      ...commonFields,
      ...(match && { _matches: matchesField(name, getTypes(name).record) }),
      ...Object.fromEntries(fields.map((field) => [field.name, valueField(field)])),
      ...(parent && types.has(parent) && { parent: parentField(parent, getTypes(parent).record) }),
    }
    const children = collections.filter((other) => other.parent === name).map((child) => child.name)
    const links = [...uniqueNames(children, new Set(Object.keys(own)))].map(([child, fieldName]) => [
      fieldName,
      childrenField(child, getTypes(child).record),
    ])
    return { ...own, ...Object.fromEntries(links) }
  }

  for (const collection of collections) {
    const { name, fields, parent, match } = collection
    const where: GraphQLInputObjectType = new GraphQLInputObjectType({
      name: typeName(name, 'Where'),
      fields: () => ({
        ...commonFilters,
        ...(match && { _entity: textFilter }),
        ...Object.fromEntries(fields.map((field) => [field.name, { type: graphqlTypes[field.type].filter }])),
        ...(parent && types.has(parent) && { parent: { type: getTypes(parent).where } }),
        and: { type: listOf(where) },
        or: { type: listOf(where) },
      }),
    })
    const record = new GraphQLObjectType({
      name: typeName(name, 'Record'),
      fields: () => recordFields(collection),
    })
    types.set(name, { record, where })
  }
  return getTypes
}
