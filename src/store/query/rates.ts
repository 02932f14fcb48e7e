import { sql } from 'kysely'
import { ExchangeRates, type RateQuote } from '../../query/exchange-rates.ts'
import { isCurrencyCode } from '../../types/builtin/currency.ts'
import type { Collection } from '../shapes.ts'
import type { DbContext } from '../store.ts'
import { dialects, type Sql } from './dialect.ts'
import { liveSql } from './filter-sql.ts'
import { select } from './rows.ts'

async function readQuotes(reader: DbContext, { name, exchangeRates }: Collection): Promise<RateQuote[]> {
  if (!exchangeRates) return []
  const { read, recordStopCheck } = dialects[reader.engine]
  const { base, quote, rate, date } = exchangeRates
  const side = (source: string): Sql => (isCurrencyCode(source) ? sql.lit(source) : read('text', source))
  const rows = await select<RateQuote>(
    reader,
    sql`select substr(${read('text', date)}, 1, 10) as day, ${side(base)} as base, ${side(quote)} as quote,
        ${read('number', rate)} as rate
      from records where ${liveSql(name)} and ${recordStopCheck} order by ${read('text', date)} desc, num`,
  )
  return rows.filter(
    (row) => row.day && row.rate > 0 && isCurrencyCode(row.base) && isCurrencyCode(row.quote),
  )
}

/** By store, the rates as of the last write to the collections that hold them. */
const loaded = new WeakMap<DbContext, { version: string; rates: Promise<ExchangeRates> }>()

/** The rates of all the collections that have `exchangeRates`. They are read again only after one has changed. */
export async function loadExchangeRates(
  store: DbContext,
  collections: readonly Collection[],
): Promise<ExchangeRates> {
  const sources = collections.filter(({ exchangeRates }) => exchangeRates)
  const lastWrites = await Promise.all(
    sources.map(({ name }) =>
      select(store, sql`select max(seq) as seq from records where collection = ${name}`),
    ),
  )
  const version = JSON.stringify([sources, lastWrites])
  const known = loaded.get(store)
  if (known?.version === version) return known.rates
  const rates = Promise.all(sources.map((source) => readQuotes(store, source))).then(
    (quotes) => new ExchangeRates(quotes.flat()),
  )
  loaded.set(store, { version, rates })
  // The callers have the error, through `rates`.
  rates.catch(() => loaded.delete(store))
  return rates
}
