import type { VNode } from 'preact'
import type { Collection } from '../../store/shapes.ts'
import { listChildren } from '../lib/collections.ts'
import { setQuery } from '../lib/router.ts'
import { type Choice, Select } from '../ui/controls.tsx'

const CURRENCIES = Intl.supportedValuesOf('currency').map((code): Choice => [code, code])

interface Props {
  collection: Collection
  collections: Collection[]
  currency: string
}

/** Shown where there is money to convert, and rates to convert it by. */
export function CurrencySelect({ collection, collections, currency }: Props): VNode | null {
  const hasMoney = [collection, ...listChildren(collection, collections)].some(({ fields }) =>
    fields.some(({ currencies }) => currencies),
  )
  if (!currency && !(hasMoney && collections.some(({ exchangeRates }) => exchangeRates))) return null
  return (
    <Select
      label="Currency"
      hideLabel
      value={currency}
      choices={[['', "Each site's currency"], ...CURRENCIES]}
      onChange={(code) => setQuery({ currency: code, page: '' })}
    />
  )
}
