import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { SearchAnswer } from '../../service/queries/shapes.ts'
import type { Collection, CollectionField } from '../../store/shapes.ts'
import { formatLabel, isNumeric, valueAt } from '../lib/format.ts'
import { setQuery } from '../lib/router.ts'
import { Check, TextInput } from '../ui/controls.tsx'
import { listFacetFields, listRangeFields, type Where } from './search-state.ts'

const INITIAL_VALUE_COUNT = 8

interface FacetProps {
  field: CollectionField
  counts: Record<string, number>
  chosen: string[]
}

function Facet({ field, counts, chosen }: FacetProps): VNode | null {
  const [showsAll, setShowsAll] = useState(false)
  const tally = (value: string): number => valueAt(counts, value) ?? 0
  const values = [...new Set([...Object.keys(counts), ...chosen])].sort((a, b) =>
    isNumeric(field) ? Number(b) - Number(a) : tally(b) - tally(a),
  )
  if (values.length === 0) return null
  const shown = values.filter(
    (value, index) => showsAll || index < INITIAL_VALUE_COUNT || chosen.includes(value),
  )
  const tick = (value: string, checked: boolean): void =>
    setQuery({
      [`is.${field.name}`]: checked ? [...chosen, value] : chosen.filter((other) => other !== value),
      page: '',
    })
  return (
    <fieldset>
      <legend>{formatLabel(field)}</legend>
      {shown.map((value) => (
        <Check
          key={value}
          label={value}
          checked={chosen.includes(value)}
          onChange={(checked) => tick(value, checked)}
        >
          <small>{tally(value).toLocaleString()}</small>
        </Check>
      ))}
      {values.length > INITIAL_VALUE_COUNT && (
        <button type="button" class="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : 'Show more'}
        </button>
      )}
    </fieldset>
  )
}

interface RangeProps {
  field: CollectionField
  extent?: { min: number; max: number }
  condition?: Where[string]
}

function Range({ field, extent, condition }: RangeProps): VNode {
  const bound = (end: 'min' | 'max', value?: string): VNode => (
    <TextInput
      label={`${formatLabel(field)} ${end === 'min' ? 'from' : 'to'}`}
      hideLabel
      type={isNumeric(field) ? 'number' : 'date'}
      placeholder={String(extent?.[end] ?? end)}
      value={value}
      onChange={(text) => setQuery({ [`${end}.${field.name}`]: text, page: '' }, { replace: true })}
    />
  )
  return (
    <fieldset>
      <legend>{formatLabel(field)}</legend>
      <div class={`range ${field.type}`}>
        {bound('min', condition?.gte)}
        {bound('max', condition?.lte)}
      </div>
    </fieldset>
  )
}

interface Props {
  collection: Collection
  where: Where
  answer?: SearchAnswer
}

export function Filters({ collection, where, answer }: Props): VNode | null {
  const [isOpen, setOpen] = useState(() => matchMedia('(width > 52rem)').matches)
  const facets = listFacetFields(collection)
  const ranges = listRangeFields(collection)
  if (facets.length + ranges.length === 0) return null
  return (
    <details class="filters" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Filters</summary>
      {facets.map((field) => (
        <Facet
          key={field.name}
          field={field}
          counts={valueAt(answer?.facets, field.name) ?? {}}
          chosen={where[field.name]?.in ?? []}
        />
      ))}
      {ranges.map((field) => (
        <Range
          key={field.name}
          field={field}
          extent={valueAt(answer?.ranges, field.name)}
          condition={where[field.name]}
        />
      ))}
    </details>
  )
}
