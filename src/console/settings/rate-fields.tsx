import type { VNode } from 'preact'
import type { RecordsAnswer } from '../../store/query/shapes.ts'
import type { Collection } from '../../store/shapes.ts'
import { fieldTypes } from '../../types/registry.ts'
import { api, path } from '../lib/api.ts'
import { formatLabel, valueAt } from '../lib/format.ts'
import { CURRENCY_CODES } from '../lib/money.ts'
import { useLoad } from '../lib/use-load.ts'
import { type Choice, Select } from '../ui/controls.tsx'

const PARTS = {
  date: { label: 'Field with the day', trait: 'hasDate', type: 'date' },
  base: { label: 'One unit of', trait: 'isCurrency', type: 'currency' },
  rate: { label: 'Field with what it costs', trait: 'isNumeric', type: 'number' },
  quote: { label: 'In the currency', trait: 'isCurrency', type: 'currency' },
} as const
type Part = keyof typeof PARTS
type Rates = Record<Part, string>

const PART_NAMES = Object.keys(PARTS) as Part[]

function listFields({ fields }: Collection, part: Part): Choice[] {
  return fields
    .filter(({ type, list }) => !list && fieldTypes[type][PARTS[part].trait])
    .map((field) => [field.name, formatLabel(field)])
}

/** The direction is left open, as a wrong guess would turn every rate upside down. */
export function guessRates(collection: Collection): Rates {
  const first = (part: Part): string => listFields(collection, part)[0]?.[0] ?? ''
  return { date: first('date'), base: '', rate: first('rate'), quote: '' }
}

export function checkRates(rates: Rates): void {
  const open = PART_NAMES.find((part) => !rates[part])
  if (open) throw new Error(`Choose something under “${PARTS[open].label}”.`)
}

interface Props {
  collection: Collection
  rates: Rates
  onChange(rates: Rates): void
}

export function RateFields({ collection, rates, onChange }: Props): VNode {
  const sample = useLoad(
    () => api<RecordsAnswer>(path`v1/collections/${collection.name}/records`, { query: { limit: 1 } }),
    [collection.name],
  ).value?.records[0]
  const read = (part: Part): string =>
    String(sample && Object.hasOwn(sample, rates[part]) ? (valueAt(sample, rates[part]) ?? '–') : rates[part])
  const lacking = (['date', 'rate', 'quote'] as const).filter(
    (part) => listFields(collection, part).length === 0,
  )
  return (
    <>
      <div class="fields">
        {PART_NAMES.map((part) => (
          <Select
            key={part}
            label={PARTS[part].label}
            value={rates[part]}
            choices={[
              ['', '–'],
              ...listFields(collection, part),
              ...(PARTS[part].type === 'currency'
                ? CURRENCY_CODES.map((code): Choice => [code, `Always ${code}`])
                : []),
            ]}
            onChange={(name) => onChange({ ...rates, [part]: name })}
          />
        ))}
      </div>
      {lacking.map((part) => (
        <small key={part}>
          No field has the type {PARTS[part].type}. To choose one here, first give it that type in the
          template {collection.templates.join(' or ')}.
          {part === 'date' &&
            ' If the source names no day, press “Add the day of the crawl” there, and crawl.'}
        </small>
      ))}
      {sample && PART_NAMES.every((part) => rates[part]) && (
        <p>
          Check that this is true: on {read('date')}, 1 {read('base')} cost {read('rate')} {read('quote')}.
        </p>
      )}
    </>
  )
}
