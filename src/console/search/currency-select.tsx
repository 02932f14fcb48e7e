import { uniq } from 'es-toolkit'
import type { VNode } from 'preact'
import { MAX_PAGE_SIZE } from '../../query/limits.ts'
import type { SearchAnswer } from '../../service/queries/shapes.ts'
import type { Collection } from '../../store/shapes.ts'
import { api, path } from '../lib/api.ts'
import { hasRates, listChildren } from '../lib/collections.ts'
import { CURRENCY_CODES } from '../lib/money.ts'
import { useLoad } from '../lib/use-load.ts'
import { type Choice, Select } from '../ui/controls.tsx'

/** `side` is the rates' base or quote: a field, or a code. */
async function fetchCodes({ name, fields }: Collection, side: string): Promise<string[]> {
  if (!fields.some((field) => field.name === side)) return [side]
  const body = { distinct: side, limit: MAX_PAGE_SIZE, where: { [side]: { exists: true } } }
  const { records } = await api<SearchAnswer>(path`v1/collections/${name}/search`, { body })
  return records.map((record) => String(record[side]))
}

async function fetchRatedCurrencies(collections: Collection[]): Promise<string[]> {
  const lists = collections.flatMap((each) =>
    each.exchangeRates
      ? [each.exchangeRates.base, each.exchangeRates.quote].map((side) => fetchCodes(each, side))
      : [],
  )
  return (await Promise.all(lists)).flat()
}

interface Props {
  collection: Collection
  collections: Collection[]
  currency: string
  /** Shown, if given. */
  label?: string
  onChange(currency: string): void
}

/** Shown where there is money to convert, and rates to convert it by. It offers the currencies that have a rate. */
export function CurrencySelect({ collection, collections, currency, label, onChange }: Props): VNode | null {
  const hasMoney = [collection, ...listChildren(collection, collections)].some(({ fields }) =>
    fields.some(({ currencies }) => currencies),
  )
  const isShown = currency !== '' || (hasMoney && hasRates(collections))
  const rated = useLoad(async () => (isShown ? fetchRatedCurrencies(collections) : []), [isShown])
  if (!isShown) return null
  const offered = rated.error ? CURRENCY_CODES : (rated.value ?? [])
  const codes = uniq([...offered, currency].filter(Boolean)).sort()
  return (
    <Select
      label={label ?? 'Currency'}
      hideLabel={!label}
      value={currency}
      choices={[['', "Each site's currency"], ...codes.map((code): Choice => [code, code])]}
      onChange={onChange}
    />
  )
}
