import { isCurrencyCode } from '../types/builtin/currency.ts'
import type { QueryField } from './fields.ts'

/** The currency of a money field in a record of this template, or null if it has none. */
export function findCurrency(
  { currencies = {} }: QueryField,
  template: string,
  values: Record<string, unknown>,
): string | null {
  const source = Object.hasOwn(currencies, template) ? (currencies[template] as string) : null
  return source === null || isCurrencyCode(source) ? source : ((values[source] as string | undefined) ?? null)
}
