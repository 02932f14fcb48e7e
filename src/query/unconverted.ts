import { uniqBy } from 'es-toolkit'
import { getOwnField, type QueryField } from './fields.ts'
import { allOf, type Filter, listLeaves } from './filter.ts'
import type { Selection } from './selection.ts'

export function testsConverted(filter: Filter): boolean {
  return listLeaves(filter).some((leaf) =>
    'field' in leaf ? leaf.field.conversion : testsConverted(leaf.filter),
  )
}

/** The same filter, but an amount with no rate passes each test of it. */
function relax(filter: Filter): Filter {
  if ('field' in filter) return filter.field.conversion ? { ...filter, orUnconverted: true } : filter
  if ('parts' in filter) return { ...filter, parts: filter.parts.map(relax) }
  // With no rate, a child passes no test, and so its parent passes `none` already.
  return filter.kind === 'none' ? filter : { ...filter, filter: relax(filter.filter) }
}

function requireAny(filter: Filter, reasons: Filter[]): Filter {
  return allOf([{ kind: 'or', parts: reasons }, relax(filter)])
}

/** The ways in which a filter can meet an amount with no rate. */
function listReasons(filter: Filter): Filter[] {
  return listLeaves(filter).flatMap((leaf): Filter[] => {
    if ('field' in leaf) return leaf.field.conversion ? [{ kind: 'unconverted', field: leaf.field }] : []
    const reasons = listReasons(leaf.filter)
    const kind = leaf.kind === 'parent' ? 'parent' : 'some'
    return reasons.length > 0
      ? [{ kind, collection: leaf.collection, filter: requireAny(leaf.filter, reasons) }]
      : []
  })
}

/**
 * The records that a query may have left out or misplaced for want of a rate: they meet its other conditions, and have
 * such an amount, of their own or in a related record that it tests, sorts or counts by. Undefined if it reads no money.
 */
export function buildUnconvertedFilter(
  { collection, filter, sort }: Selection,
  facets: QueryField[] = [],
): Filter | undefined {
  const lacksRate = (field: QueryField): Filter[] =>
    getOwnField(field).conversion ? [{ kind: 'unconverted', field }] : []
  const reasons = [
    ...[...collection.fields, ...facets.filter(({ ofParent }) => ofParent)].flatMap(lacksRate),
    ...listReasons(filter).filter((reason) => !('field' in reason)),
    ...sort.flatMap(({ field, children }): Filter[] => {
      if (!children) return field.ofParent ? lacksRate(field) : []
      return field.conversion
        ? [
            {
              kind: 'some',
              collection: children.collection,
              filter: requireAny(children.filter, lacksRate(field)),
            },
          ]
        : []
    }),
  ]
  // A sort by children mostly repeats the reason of its `some`.
  return reasons.length > 0
    ? requireAny(
        filter,
        uniqBy(reasons, (reason) => JSON.stringify(reason)),
      )
    : undefined
}
