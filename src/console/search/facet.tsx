import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { MAX_FACET_VALUES } from '../../query/limits.ts'
import { fieldTypes } from '../../types/registry.ts'
import { formatBoolean, formatLabel, isNumeric, valueAt } from '../lib/format.ts'
import { setQuery } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { Check, type Choice, Segments, TextInput } from '../ui/controls.tsx'
import { Failure } from '../ui/states.tsx'
import type { FilterField } from './filter-fields.ts'
import { TYPING_DELAY_MS } from './search-box.tsx'
import { countFacets, type SearchState } from './search-state.ts'

const INITIAL_VALUE_COUNT = 8
const MODES: Choice[] = [
  ['', 'Any'],
  ['1', 'All'],
]

interface Props {
  field: FilterField
  state: SearchState
  counts: Record<string, number>
}

export function Facet({ field, state, counts }: Props): VNode | null {
  const [showsAll, setShowsAll] = useState(false)
  const [words, setWords] = useState('')
  const { in: chosen = [], needsAll } = state.conditions[field.name] ?? {}
  // The counts hold only the commonest values, so the others are asked for.
  const found = useLoad(
    async (signal) =>
      words ? valueAt((await countFacets(state, [field], signal, words)).facets, field.name) : undefined,
    [words && [words, state]],
    { delayMs: TYPING_DELAY_MS },
  )
  const tally = (value: string): number | undefined => valueAt(found.value, value) ?? valueAt(counts, value)
  const values = [...new Set([...Object.keys(found.value ?? counts), ...chosen])].sort((a, b) =>
    isNumeric(field) ? Number(b) - Number(a) : (tally(b) ?? 0) - (tally(a) ?? 0),
  )
  if (values.length === 0 && !words) return null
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
      {fieldTypes[field.type].isText && (words || Object.keys(counts).length > INITIAL_VALUE_COUNT) && (
        <TextInput
          label={`Find a value of ${formatLabel(field)}`}
          hideLabel
          type="search"
          placeholder="Find a value"
          value={words}
          onChange={setWords}
        />
      )}
      {field.list && chosen.length > 1 && (
        <Segments
          label="How many of the ticked values a record needs"
          value={needsAll ? '1' : ''}
          choices={MODES}
          onChange={(mode) => setQuery({ [`all.${field.name}`]: mode, page: '' })}
        />
      )}
      <Failure error={found.error} />
      {shown.map((value) => (
        <Check
          key={value}
          label={fieldTypes[field.type].isBoolean ? formatBoolean(value === 'true') : value}
          checked={chosen.includes(value)}
          onChange={(checked) => tick(value, checked)}
        >
          <small>{tally(value)?.toLocaleString()}</small>
        </Check>
      ))}
      {showsAll && values.length >= MAX_FACET_VALUES && <small>Only the commonest values are listed.</small>}
      {values.length > INITIAL_VALUE_COUNT && (
        <button type="button" class="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : 'Show more'}
        </button>
      )}
    </fieldset>
  )
}
