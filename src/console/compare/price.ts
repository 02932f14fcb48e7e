import type { Collection, CollectionField } from '../../store/shapes.ts'
import { listChildren } from '../lib/collections.ts'
import { isNumeric } from '../lib/format.ts'
import { findCurrencyField } from '../search/filter-fields.ts'

/** The field by which a collection's records are compared: one of their own, or of their children. */
export interface Price {
  field: CollectionField
  /** The collection that has the field. */
  owner: Collection
  isOfChildren: boolean
}

const PRICE_NAME = /^(?:price|cost|fare|amount)$/i

export function findPrice(collection: Collection, collections: Collection[]): Price | undefined {
  const numbers = [...listChildren(collection, collections), collection].flatMap((owner) =>
    owner.fields
      .filter((field) => isNumeric(field) && !field.list)
      .map((field) => ({ field, owner, isOfChildren: owner !== collection })),
  )
  return (
    numbers.find(({ field }) => PRICE_NAME.test(field.name)) ?? numbers.find(({ field }) => field.currencies)
  )
}

/** Whether the amounts can be ranked as they are: they have been converted, or are all in one currency. */
export function isComparable({ field, owner }: Price, currency: string): boolean {
  return currency !== '' || !findCurrencyField(field, owner)
}

/** The templates that feed the collection, but not its price. */
export function listUnpriced({ field: { currencies }, owner }: Price): string[] {
  return currencies ? owner.templates.filter((name) => !Object.hasOwn(currencies, name)) : []
}

export interface Comparison {
  distinct: string
  include: string[]
  sort: string | undefined
}

/** What a search needs to give each real thing once, by its cheapest site. */
export function buildComparison(price: Price | undefined, currency: string): Comparison {
  if (!price || !isComparable(price, currency))
    return { distinct: '_entity', include: ['_matches'], sort: undefined }
  const { field, owner, isOfChildren } = price
  return {
    distinct: '_entity',
    include: isOfChildren ? ['_matches', owner.name] : ['_matches'],
    sort: isOfChildren ? `${owner.name}.${field.name}` : field.name,
  }
}
