import { rejectQuery } from '../../query/input.ts'
import { Conversion, readCurrency, withConversion } from '../../query/money.ts'
import type { Catalog } from '../../store/catalog.ts'
import type { QueryCache } from '../../store/query/cache.ts'
import { loadExchangeRates } from '../../store/query/rates.ts'
import type { Store } from '../../store/store.ts'

/** The collections as one query sees them. */
export type CatalogView = Pick<Catalog, 'get' | 'all'>

/** Money is converted by the rates of the whole `catalog`, also where their collection is not `visible`. */
export async function openView(
  store: Store,
  catalog: Catalog,
  visible: CatalogView,
  currency: unknown,
  cache: QueryCache,
): Promise<CatalogView> {
  const code = readCurrency(currency)
  if (!catalog.all().some(({ exchangeRates }) => exchangeRates))
    rejectQuery(
      'currency',
      'needs rates. Crawl some, and set `exchangeRates` with PATCH /v1/collections/{name}',
    )
  const rates = await cache.memoize('rates', () => loadExchangeRates(store, catalog.all()))
  const conversion = new Conversion(code, rates)
  return {
    get: (name) => withConversion(visible.get(name), conversion),
    all: () => visible.all().map((collection) => withConversion(collection, conversion)),
  }
}
