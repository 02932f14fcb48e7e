import type { CollectionField, PublicRecord } from '../../store/shapes.ts'
import { findCurrency } from '../../types/record-currency.ts'
import { valueAt } from './format.ts'

export const CURRENCY_CODES = Intl.supportedValuesOf('currency')

const MAX_STATED_DECIMALS = 10

function formatMoney(amount: number, currency: string, maximumFractionDigits?: number): string {
  const style = { style: 'currency', currency, currencyDisplay: 'code', maximumFractionDigits } as const
  return amount.toLocaleString(undefined, style)
}

/** The amount as its site states it, never rounded. Undefined unless it is money in a known currency. */
export function formatStated(record: Partial<PublicRecord>, field: CollectionField): string | undefined {
  const amount = valueAt(record, field.name)
  const code = findCurrency(record, field.currencies)
  return typeof amount === 'number' && code ? formatMoney(amount, code, MAX_STATED_DECIMALS) : undefined
}

/** The amount in the currency that the record was asked for in, if it has a rate. */
export function formatConverted(
  record: Partial<PublicRecord>,
  field: CollectionField,
  currency: string | undefined,
): string | undefined {
  const amount = valueAt(record._converted, field.name)
  return currency && typeof amount === 'number' ? formatMoney(amount, currency) : undefined
}
