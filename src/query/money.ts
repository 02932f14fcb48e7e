import { uniq } from 'es-toolkit'
import { isCurrencyCode } from '../types/builtin/currency.ts'
import { applyRate, type ExchangeRates, type Rate } from './exchange-rates.ts'
import { asParentField, getOwnField, type QueryCollection, type QueryField } from './fields.ts'
import { describeValue, readText, rejectQuery } from './input.ts'

/** A query's `currency`. */
export class Conversion {
  readonly currency: string
  readonly rates: ExchangeRates

  constructor(currency: string, rates: ExchangeRates) {
    this.currency = currency
    this.rates = rates
  }

  /** By currency, its latest rate. */
  get latest(): ReadonlyMap<string, Rate> {
    return this.rates.into(this.currency)
  }

  /** The day of the newest rate. */
  get ratesDate(): string | null {
    return [...this.latest.values()].reduce((newest, { day }) => (day > newest ? day : newest), '') || null
  }

  /** For the keys of caches, which end with any write, and so with any new rate. */
  toJSON(): string {
    return this.currency
  }
}

export function readCurrency(value: unknown): string {
  const code = readText(value, 'currency').trim().toUpperCase()
  return isCurrencyCode(code)
    ? code
    : rejectQuery('currency', `must be an ISO code such as EUR, not ${describeValue(value)}`)
}

/** The collection as a query with `currency` sees it: whatever reads its money fields reads converted amounts. */
export function withConversion<Collection extends QueryCollection>(
  collection: Collection,
  conversion: Conversion,
): Collection {
  return {
    ...collection,
    conversion,
    fields: collection.fields.map((field) => (field.currencies ? { ...field, conversion } : field)),
  }
}

/** The currency of a money field in a record of this template, or null if it has none. */
export function findCurrency(
  { currencies = {} }: QueryField,
  template: string,
  values: Record<string, unknown>,
): string | null {
  const source = Object.hasOwn(currencies, template) ? (currencies[template] as string) : null
  if (source === null || isCurrencyCode(source)) return source
  return typeof values[source] === 'string' ? values[source] : null
}

/** A record's `_converted`. Undefined if it has no money, or the query no `currency`. */
export function convertAmounts(
  { fields, conversion }: QueryCollection,
  template: string,
  values: Record<string, unknown>,
): Record<string, number | null> | undefined {
  const money = conversion ? fields.filter((field) => field.conversion) : []
  if (money.length === 0) return undefined
  return Object.fromEntries(
    money.map((field) => {
      const amount = values[field.name]
      const rate = conversion?.latest.get(findCurrency(field, template, values) ?? '')
      return [field.name, typeof amount === 'number' && rate ? applyRate(amount, rate) : null]
    }),
  )
}

/** Whether a field is money that is read as it is stored, and may be in several currencies. */
export function mayMixCurrencies(field: QueryField): boolean {
  const { currencies = {}, conversion } = getOwnField(field)
  const sources = uniq(Object.values(currencies))
  return !conversion && (sources.length > 1 || !sources.every(isCurrencyCode))
}

/** Stands for the currency of a money field, where that has an amount. No query can name it. */
export function toCurrencyField(money: QueryField): QueryField {
  if (money.ofParent) return asParentField(toCurrencyField(money.ofParent))
  return { name: `${money.name} currency`, type: 'currency', list: false, currencyOf: money }
}
