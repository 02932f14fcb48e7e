import { rejectQuery } from '../../query/input.ts'
import { Conversion, readCurrency, withConversion } from '../../query/money.ts'
import type { Catalog } from '../../store/catalog.ts'
import { loadExchangeRates } from '../../store/query/rates.ts'
import type { Store } from '../../store/store.ts'

/** The collections as one query sees them. */
export type CatalogView = Pick<Catalog, 'get' | 'all'>

export async function openView(store: Store, catalog: Catalog, currency: unknown): Promise<CatalogView> {
  if (!currency) return catalog
  const code = readCurrency(currency)
  if (!catalog.all().some(({ exchangeRates }) => exchangeRates))
    rejectQuery(
      'currency',
      'needs rates. Crawl some, and set `exchangeRates` with PATCH /v1/collections/{name}',
    )
  const conversion = new Conversion(code, await loadExchangeRates(store, catalog.all()))
  return {
    get: (name) => withConversion(catalog.get(name), conversion),
    all: () => catalog.all().map((collection) => withConversion(collection, conversion)),
  }
}
