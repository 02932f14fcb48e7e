import { autoSources } from '../../template/auto.ts'
import { listRules } from '../../template/fields.ts'
import type { Field, Rule } from '../../template/format/field.ts'
import { groupBy } from '../arrays.ts'
import { relearn, rewriteField } from './relearn.ts'
import { readsPage } from './stored.ts'
import type { LocatedRecord, OldField, RepairedField } from './types.ts'
import {
  compareWithStored,
  compileReader,
  isConfirmed,
  isInRange,
  isPositional,
  type ValueComparison,
} from './verify.ts'
import { findVolatile } from './volatile.ts'

const NOTHING = { css: ':not(*)' }

/** Two halves that each get their share of the stored values: by page, or by record where there is one page. */
function splitInHalves(old: OldField, pairs: LocatedRecord[]): [LocatedRecord[], LocatedRecord[]] {
  const byPage = [...groupBy(pairs, ({ scope }) => scope.open).values()]
  const hasValue = (unit: LocatedRecord[]): number =>
    Number(unit.some(({ stored }) => stored.values[old.name] != null))
  const units = byPage.filter(hasValue).length > 1 ? byPage : pairs.map((pair) => [pair])
  const dealt = units.toSorted((a, b) => hasValue(b) - hasValue(a))
  return [0, 1].map((side) => dealt.filter((_, index) => index % 2 === side).flat()) as [
    LocatedRecord[],
    LocatedRecord[],
  ]
}

function describeVerdict({ stated, same, changed }: ValueComparison, which: string): string {
  return `Of ${stated} ${which}, ${same} have the stored value${changed > 0 ? ` and ${changed} a plausible new one` : ''}`
}

const UNSEEN = 'records that were not learned from'

/** Learns on one half and verifies on the other; failing that, the other way round. */
function repairByValues(
  old: OldField,
  pairs: LocatedRecord[],
): (RepairedField & { verdict: ValueComparison }) | undefined {
  const [first, second] = splitInHalves(old, pairs)
  const isConstant = new Set(pairs.map(({ stored }) => JSON.stringify(stored.values[old.name]))).size === 1
  let best: (RepairedField & { verdict: ValueComparison }) | undefined
  for (const [training, tested] of [[first, second] as const, [second, first] as const]) {
    const choice = relearn(old, training, tested)
    if (!choice) continue
    const byPosition = choice.rules.some((rule) => rule.byPosition)
    // A value that is the same everywhere may as well be a menu's.
    if (isConstant && byPosition && !old.repeated) continue
    const field = rewriteField(
      old,
      choice.rules.map(({ rule }) => rule),
      pairs,
    )
    const [unseen, verdict] = [tested, pairs].map((some) =>
      compareWithStored(old, field, some, pairs, byPosition),
    ) as [ValueComparison, ValueComparison]
    const isVerified = isConfirmed(verdict) && unseen.same >= Math.min(2, Math.ceil(unseen.stated / 2) || 1)
    if (isVerified && verdict.same > (best?.verdict.same ?? 0))
      best = { field, verdict, outcome: 'repaired', evidence: describeVerdict(unseen, UNSEEN) }
    if (best?.verdict.empty === 0) break
  }
  return best
}

function repairByRange(old: OldField, pairs: LocatedRecord[]): RepairedField | undefined {
  const [training, tested] = splitInHalves(old, pairs)
  const found = findVolatile(old, training, tested)
  const field = found && rewriteField(old, [found.rule], pairs)
  const verdict = field && compareWithStored(old, field, tested, pairs, found.byPosition)
  if (!verdict || !isInRange(verdict)) return undefined
  const evidence = `Found by label, type and range: ${verdict.same + verdict.near} of ${verdict.stated} ${UNSEEN} are near their stored value`
  return { field, outcome: 'repaired', evidence }
}

/** The last resort for a page's one record: a field that is named as a product's or a hotel's may be read as one. */
function repairByAuto(old: OldField, pairs: LocatedRecord[]): RepairedField | undefined {
  for (const auto of old.repeated || old.list
    ? []
    : autoSources.filter((source) => source.endsWith(`.${old.name}`))) {
    const field = rewriteField(old, [{ auto }], pairs)
    const verdict = compareWithStored(old, field, pairs, pairs)
    if (isConfirmed(verdict) || isInRange(verdict))
      return {
        field,
        outcome: 'repaired',
        evidence: `Found with no selector. ${describeVerdict(verdict, 'records')}`,
      }
  }
  return undefined
}

/** The old rules; or, where they no longer make sense in their group, one that reads nothing. */
function keepOrDisable(old: OldField): Field {
  const isBound = ({ column, css, afterLabel, after, heading, json, attr }: Rule): boolean =>
    column !== undefined || (css ?? afterLabel ?? after ?? heading ?? json ?? attr) === undefined
  return old.isMoved && listRules(old.field).some(isBound) ? rewriteField(old, [NOTHING], []) : old.field
}

export function repairField(old: OldField, pairs: LocatedRecord[]): RepairedField {
  const keep = (evidence: string): RepairedField => ({ field: old.field, outcome: 'kept', evidence })
  if (!readsPage(old)) return keep('It is not read from the page')
  // A selector learned from one site would replace a rule that serves many.
  if (listRules(old.field).some(({ auto }) => auto)) return keep('It is read with no selector')
  const verdict = compareWithStored(old, old.field, pairs, pairs)
  if (verdict.stated === 0) {
    const field = keepOrDisable(old)
    return {
      field,
      outcome: field === old.field ? 'kept' : 'lost',
      evidence: 'No stored record has a value to check it by',
    }
  }
  const works = isConfirmed(verdict) || (isInRange(verdict) && !isPositional(old.field))
  if (works && verdict.empty === 0) return keep(describeVerdict(verdict, 'records'))

  const isLearnable = listRules(old.field).every(({ model }) => !model)
  const relearned = isLearnable ? repairByValues(old, pairs) : undefined
  if (relearned && (!works || relearned.verdict.same > verdict.same)) {
    const { verdict: _, ...repaired } = relearned
    return repaired
  }
  if (works) return keep(describeVerdict(verdict, 'records'))
  const found = isLearnable ? (repairByRange(old, pairs) ?? repairByAuto(old, pairs)) : undefined
  const [before, after] = [old.field, found?.field ?? old.field].map((field) =>
    JSON.stringify(pairs.map(compileReader(old, field))),
  )
  if (found) return before === after ? keep(found.evidence) : found

  // A rule that finds nothing does no harm, and works again if the site goes back.
  const isHarmless = verdict.changed + verdict.wrong === 0
  return {
    field: isHarmless ? keepOrDisable(old) : rewriteField(old, [NOTHING], pairs),
    outcome: 'lost',
    evidence: `No rule could be verified against the ${verdict.stated} stored values`,
  }
}
