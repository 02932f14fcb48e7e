import {
  GraphQLFloat,
  GraphQLID,
  GraphQLInputObjectType,
  GraphQLList,
  GraphQLNonNull,
  GraphQLObjectType,
} from 'graphql'
import { listChildLinks } from '../../query/relations.ts'
import { type Collection, type CollectionField, PublicRecord } from '../../store/shapes.ts'
import type { GraphqlField, GraphqlFields } from './context.ts'
import { graphqlTypes } from './field-types.ts'
import { listOf, toFields } from './from-schemas.ts'
import { childrenField, matchesField, parentField } from './links.ts'
import { typeName } from './names.ts'
import { Json } from './scalars.ts'

export interface RecordTypes {
  record: GraphQLObjectType
  where: GraphQLInputObjectType
  /** How its parent's `where` tests it. */
  quantified: GraphQLInputObjectType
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

  const mapChildren = <Field>(parent: Collection, build: (child: string) => Field): Record<string, Field> =>
    Object.fromEntries(
      listChildLinks(parent, collections).map(({ name, collection }) => [name, build(collection.name)]),
    )

  function recordFields(collection: Collection): GraphqlFields<PublicRecord> {
    const { name, fields, parent, match } = collection
    return {
      ...commonFields,
      ...(match && { _matches: matchesField(name, getTypes(name).record) }),
      ...Object.fromEntries(fields.map((field) => [field.name, valueField(field)])),
      ...(parent && types.has(parent) && { parent: parentField(parent, getTypes(parent).record) }),
      ...mapChildren(collection, (child) =>
        childrenField(child, getTypes(child).record, getTypes(child).where),
      ),
    }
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
        ...mapChildren(collection, (child) => ({ type: getTypes(child).quantified })),
        and: { type: listOf(where) },
        or: { type: listOf(where) },
      }),
    })
    const record = new GraphQLObjectType({
      name: typeName(name, 'Record'),
      fields: () => recordFields(collection),
    })
    const quantified = new GraphQLInputObjectType({
      name: typeName(name, 'Children'),
      fields: {
        some: { type: where, description: 'At least one child meets this' },
        none: { type: where, description: 'No child meets this' },
      },
    })
    types.set(name, { record, where, quantified })
  }
  return getTypes
}
