import { groupBy } from '../../mine/collections.ts'
import { listRules } from '../../template/fields.ts'
import type { Field, Rule } from '../../template/format/field.ts'
import { relearn, rewritten } from './relearn.ts'
import { readsPage } from './stored.ts'
import type { Mended, OldField, Pair } from './types.ts'
import { goesByPosition, isConfirmed, isInRange, judge, readerFor, type Verdict } from './verify.ts'
import { findVolatile } from './volatile.ts'

const NOTHING = { css: ':not(*)' }

/** Two halves that each get their share of the stored values: by page, or by record where there is one page. */
function halvesOf(old: OldField, pairs: Pair[]): [Pair[], Pair[]] {
  const byPage = [...groupBy(pairs, ({ scope }) => scope.open).values()]
  const hasValue = (unit: Pair[]): number =>
    Number(unit.some(({ stored }) => stored.values[old.name] != null))
  const units = byPage.filter(hasValue).length > 1 ? byPage : pairs.map((pair) => [pair])
  const dealt = units.toSorted((a, b) => hasValue(b) - hasValue(a))
  return [0, 1].map((side) => dealt.filter((_, index) => index % 2 === side).flat()) as [Pair[], Pair[]]
}

function account({ stated, same, changed }: Verdict, which: string): string {
  return `Of ${stated} ${which}, ${same} have the stored value${changed > 0 ? ` and ${changed} a plausible new one` : ''}`
}

const UNSEEN = 'records that were not learned from'

/** Learns on one half and verifies on the other; failing that, the other way round. */
function byStoredValues(old: OldField, pairs: Pair[]): (Mended & { verdict: Verdict }) | undefined {
  const [first, second] = halvesOf(old, pairs)
  const isConstant = new Set(pairs.map(({ stored }) => JSON.stringify(stored.values[old.name]))).size === 1
  let best: (Mended & { verdict: Verdict }) | undefined
  for (const [teaching, tested] of [[first, second] as const, [second, first] as const]) {
    const choice = relearn(old, teaching, tested)
    if (!choice) continue
    const byPosition = choice.rules.some((rule) => rule.byPosition)
    // A value that is the same everywhere may as well be a menu's.
    if (isConstant && byPosition && !old.repeated) continue
    const field = rewritten(
      old,
      choice.rules.map(({ rule }) => rule),
      pairs,
    )
    const [unseen, verdict] = [tested, pairs].map((some) => judge(old, field, some, pairs, byPosition)) as [
      Verdict,
      Verdict,
    ]
    const isVerified = isConfirmed(verdict) && unseen.same >= Math.min(2, Math.ceil(unseen.stated / 2) || 1)
    if (isVerified && verdict.same > (best?.verdict.same ?? 0))
      best = { field, verdict, outcome: 'repaired', evidence: account(unseen, UNSEEN) }
    if (best?.verdict.empty === 0) break
  }
  return best
}

function byRange(old: OldField, pairs: Pair[]): Mended | undefined {
  const [teaching, tested] = halvesOf(old, pairs)
  const found = findVolatile(old, teaching, tested)
  const field = found && rewritten(old, [found.rule], pairs)
  const verdict = field && judge(old, field, tested, pairs, found.byPosition)
  if (!verdict || !isInRange(verdict)) return undefined
  const evidence = `Found by label, type and range: ${verdict.same + verdict.near} of ${verdict.stated} ${UNSEEN} are near their stored value`
  return { field, outcome: 'repaired', evidence }
}

/** The old rules; or, where they no longer make sense in their group, one that reads nothing. */
function idle(old: OldField): Field {
  const isBound = ({ column, css, afterLabel, after, heading, json, attr }: Rule): boolean =>
    column !== undefined || (css ?? afterLabel ?? after ?? heading ?? json ?? attr) === undefined
  return old.isMoved && listRules(old.field).some(isBound) ? rewritten(old, [NOTHING], []) : old.field
}

export function mendField(old: OldField, pairs: Pair[]): Mended {
  const keep = (evidence: string): Mended => ({ field: old.field, outcome: 'kept', evidence })
  if (!readsPage(old)) return keep('It is not read from the page')
  const verdict = judge(old, old.field, pairs, pairs)
  if (verdict.stated === 0) {
    const field = idle(old)
    return {
      field,
      outcome: field === old.field ? 'kept' : 'lost',
      evidence: 'No stored record has a value to check it by',
    }
  }
  const works = isConfirmed(verdict) || (isInRange(verdict) && !goesByPosition(old.field))
  if (works && verdict.empty === 0) return keep(account(verdict, 'records'))

  const isLearnable = listRules(old.field).every(({ model }) => !model)
  const relearned = isLearnable ? byStoredValues(old, pairs) : undefined
  if (relearned && (!works || relearned.verdict.same > verdict.same)) {
    const { verdict: _, ...mended } = relearned
    return mended
  }
  if (works) return keep(account(verdict, 'records'))
  const found = isLearnable ? byRange(old, pairs) : undefined
  const [before, after] = [old.field, found?.field ?? old.field].map((field) =>
    JSON.stringify(pairs.map(readerFor(old, field))),
  )
  if (found) return before === after ? keep(found.evidence) : found

  // A rule that finds nothing does no harm, and works again if the site goes back.
  const isHarmless = verdict.changed + verdict.wrong === 0
  return {
    field: isHarmless ? idle(old) : rewritten(old, [NOTHING], pairs),
    outcome: 'lost',
    evidence: `No rule could be verified against the ${verdict.stated} stored values`,
  }
}
