import { checkScalar, findField, findFieldPath, type QueryCollection, type QueryField } from './fields.ts'
import type { Filter, RelationFilter } from './filter.ts'
import { readNames, rejectQuery } from './input.ts'
import { MAX_SORT_FIELDS } from './limits.ts'
import { findChildLink } from './relations.ts'
import { findChildFilter } from './scope.ts'

/** Nulls come last in either direction, and ties are in the order of first sight. */
export interface SortField {
  field: QueryField
  descending: boolean
  /** The field is of these children, and a record goes by the one that sorts first. */
  children?: Omit<RelationFilter, 'kind'>
}

/** Whether it needs rates, or other records than the one that is sorted, so that no index holds its order. */
export function isRelatedSort({ field, children }: SortField): boolean {
  return Boolean(children ?? field.ofParent ?? field.conversion)
}

export function parseSort(
  sort: unknown,
  filter: Filter,
  collection: QueryCollection,
  collections: readonly QueryCollection[],
): SortField[] {
  const fields = readNames(sort, 'sort', MAX_SORT_FIELDS).map((text): SortField => {
    const descending = text.startsWith('-')
    const name = text.replace(/^[+-]/, '')
    const [head = '', ...rest] = name.split('.')
    const child = rest.length > 0 && findChildLink(collection, collections, head)?.collection
    if (!child || head === 'parent')
      return { field: checkScalar(findFieldPath(collection, collections, name, 'sort'), 'sort'), descending }
    return {
      field: checkScalar(findField(child, rest.join('.'), 'sort'), 'sort'),
      descending,
      children: { collection: child.name, filter: findChildFilter(filter, collection, child) },
    }
  })
  if (
    new Set(fields.map(({ field, children }) => `${children?.collection} ${field.name}`)).size < fields.length
  )
    rejectQuery('sort', 'names a field twice')
  return fields
}
