import type { VNode } from 'preact'
import type { SearchAnswer } from '../../service/queries/shapes.ts'
import { formatCount, formatLabel, valueAt } from '../lib/format.ts'
import type { SearchState } from './search-state.ts'

interface Props {
  answer: SearchAnswer
  state: SearchState
}

/** How far to trust the prices. `advice` says how to get them in one currency. */
export function MoneyWarnings({ answer, state, advice }: Props & { advice: string }): VNode {
  const { unconverted = 0, ranges, total } = answer
  const isUsed = (name: string): boolean => name in state.conditions || state.sort.replace(/^-/, '') === name
  // The server gives no range for amounts in several currencies.
  const mixed = state.fields.find(
    ({ name, currencies, facet }) => currencies && !facet && isUsed(name) && !valueAt(ranges, name),
  )
  return (
    <>
      {mixed && total > 0 && !state.currency && (
        <p class="notice warn">
          “{formatLabel(mixed)}” is in several currencies, so the filter or the order goes by its bare
          numbers. {advice}
        </p>
      )}
      {unconverted > 0 && (
        <p class="notice warn">
          No exchange rate to {state.currency} is known for {formatCount(unconverted, 'record')}. Such prices
          come last, pass no filter and are not charted.
        </p>
      )}
    </>
  )
}

export function Footnotes({ answer: { ratesDate, engine }, state }: Props): VNode {
  return (
    <>
      {ratesDate && <small>Converted at the rates of {ratesDate}.</small>}
      {engine === 'store' && state.q && (
        <small>This search did without Meilisearch, so words must be spelled exactly.</small>
      )}
    </>
  )
}
