import Big from 'big.js'
import { errorFromIssues, type Issue } from '../../errors.ts'
import type { ExchangeRates } from '../../query/exchange-rates.ts'
import { findCurrency } from '../../query/money.ts'
import type { Change } from '../../store/query/shapes.ts'
import type { Collection, CollectionField } from '../../store/shapes.ts'
import { didYouMean } from '../../template/checks/did-you-mean.ts'
import { fieldTypes } from '../../types/index.ts'
import type { Bounds, WebhookRequest } from './shapes.ts'

/** Throws unless `kinds` and `change` fit the webhook's events and its collection. */
export function checkAlert(
  { events, kinds, change }: WebhookRequest,
  collection: Collection | undefined,
): void {
  const issues: Issue[] = []
  if ((kinds ?? change) && !events.includes('records.changed'))
    issues.push({ path: kinds ? 'kinds' : 'change', message: 'needs the event records.changed' })
  if (change && kinds?.includes('changed') === false)
    issues.push({ path: 'kinds', message: 'must include "changed", or `change` could never apply' })
  if (change && !collection) issues.push({ path: 'change', message: 'needs a `collection`' })
  for (const name of collection ? Object.keys(change ?? {}) : []) {
    const { fields = [] } = collection ?? {}
    const field = fields.find((candidate) => candidate.name === name)
    const names = fields.map((known) => known.name)
    if (!field) issues.push({ path: `change.${name}`, message: `is not a field${didYouMean(name, names)}` })
    else if (field.list || !fieldTypes[field.type].isNumeric)
      issues.push({ path: `change.${name}`, message: 'must be one number or integer' })
  }
  if (issues.length > 0) throw errorFromIssues('bad_request', issues)
}

function isWithin(value: Big, { lt, lte, gt, gte }: Bounds): boolean {
  return (
    (lt === undefined || value.lt(lt)) &&
    (lte === undefined || value.lte(lte)) &&
    (gt === undefined || value.gt(gt)) &&
    (gte === undefined || value.gte(gte))
  )
}

/**
 * A field's value before and after a change, in one currency: `target`, or else the one that it is in now. Both are
 * converted at the latest rates, so that a move of the rates alone is no move of the price.
 */
function readMove(
  field: CollectionField,
  { template, fields, previous }: Change,
  rates: ExchangeRates,
  target: string | undefined,
): [before: Big, after: Big] | undefined {
  const wanted = (field.currencies && target) ?? findCurrency(field, template, fields)
  const [before, after] = [{ ...fields, ...previous }, fields].map((values) => {
    const [amount, currency] = [values[field.name], findCurrency(field, template, values)]
    if (typeof amount !== 'number') return null
    if (currency === wanted) return amount
    return wanted === null ? null : rates.convert(amount, currency, wanted)
  })
  return before == null || after == null || before === after ? undefined : [Big(before), Big(after)]
}

/** Whether a webhook's `kinds` and `change` let an entry of the change feed through. */
export function matchesAlert(
  { kinds, change: conditions, currency }: WebhookRequest,
  collection: Collection | undefined,
  rates: ExchangeRates,
  change: Change,
): boolean {
  if (kinds ? !kinds.includes(change.kind) : conditions && change.kind !== 'changed') return false
  if (!conditions || change.kind !== 'changed') return true
  return Object.entries(conditions).every(([name, { percent, amount }]) => {
    const field = collection?.fields.find((candidate) => candidate.name === name)
    // A percentage is the same in every currency, so it needs no rate.
    const own = field && readMove(field, change, rates, undefined)
    if (!field || !own) return false
    const [before, after] = own
    if (percent && (before.eq(0) || !isWithin(after.minus(before).times(100).div(before.abs()), percent)))
      return false
    if (!amount) return true
    const converted = currency ? readMove(field, change, rates, currency) : own
    return converted !== undefined && isWithin(converted[1].minus(converted[0]), amount)
  })
}
