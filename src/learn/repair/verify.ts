import { compileField } from '../../extract/fields/field.ts'
import { IssueCollector } from '../../extract/issue-collector.ts'
import type { Value } from '../../extract/types.ts'
import { shareOf } from '../../mine/collections.ts'
import { listRules } from '../../template/fields.ts'
import type { Field } from '../../template/format/field.ts'
import { presenceOf } from '../lists/layouts.ts'
import { likenessTo } from '../values/likeness.ts'
import { storedValue } from './stored.ts'
import type { OldField, Pair } from './types.ts'

/** How a field's values on the new pages compare with the stored ones, in numbers of records. */
export interface Verdict {
  /** Records with a stored value. */
  stated: number
  same: number
  /** Another value, which may well be the site's new one. */
  changed: number
  /** Of those, the ones that are close to the record's own stored value. */
  near: number
  empty: number
  /** Values that cannot be right. */
  wrong: number
}

const ALIKE = 0.4
const POSITIONAL = /:(?:nth|first|last|eq)\b|[+~]/
const WIDEST_RATIO = 2
const FARTHEST_MS = 400 * 86_400_000

export function readerFor(old: OldField, field: Field): (pair: Pair) => Value {
  const { captures, repeated, settings } = old
  const { read } = compileField(
    old,
    field,
    { collection: '', template: settings, captures, repeated },
    new IssueCollector(),
  )
  return ({ scope, stored }) =>
    read({
      scope,
      found: false,
      length: 0,
      lookUp: (name) => stored.values[name] ?? null,
      reportProblem() {},
    })
}

function amountOf(text: string): number {
  return Number(text.replace(/[.,]\d\d?(?!\d)/, '').replace(/\D/g, '') || Number.NaN)
}

/** Whether a price, a count or a date may have moved from one value to the other. */
export function isNear(now: unknown, before: unknown, type: OldField['type']): boolean {
  if (typeof now === 'number' && typeof before === 'number') {
    return now === before || (now / before <= WIDEST_RATIO && now / before >= 1 / WIDEST_RATIO)
  }
  if (typeof now !== 'string' || typeof before !== 'string') return false
  if (type === 'date' || type === 'datetime')
    return Math.abs(Date.parse(now) - Date.parse(before)) <= FARTHEST_MS
  const frameOf = (text: string): string => text.replace(/\d(?:[\d.,]*\d)?/g, '0')
  return (
    type === 'time' || (frameOf(now) === frameOf(before) && isNear(amountOf(now), amountOf(before), type))
  )
}

export function goesByPosition(field: Field): boolean {
  return listRules(field).some(
    ({ css, after, column, line, textNode }) =>
      typeof column === 'number' ||
      Math.abs(line ?? textNode ?? 0) > 0 ||
      POSITIONAL.test(`${css} ${after}`.replace(/:contains\(.*\)\)? \+/, '')),
  )
}

/** A list's order does not count. */
function isSame(a: Value | undefined, b: Value | undefined): boolean {
  const [first, second] = [a, b].map((value) =>
    JSON.stringify(Array.isArray(value) ? value.toSorted() : value),
  )
  return first === second
}

/** The other fields, without those that usually have the same value. */
export function unrelatedTo({ name }: OldField, pairs: Pair[]): string[] {
  const rows = pairs.map(({ stored }) => stored.values)
  return Object.keys(rows[0] ?? {}).filter(
    (other) => shareOf(rows, (row) => isSame(row[other], row[name])) < 0.5,
  )
}

/** `all` are the pairs that show what the field's values look like; `tested` are those judged. */
export function judge(
  old: OldField,
  field: Field,
  tested: Pair[],
  all: Pair[],
  byPosition = goesByPosition(field),
): Verdict {
  const read = readerFor(old, field)
  const textsOf = (value: Value | undefined): string[] =>
    [value ?? []].flat().map((item) => String(JSON.stringify(item)).replace(/^"|"$/g, ''))
  const likeness = likenessTo(all.flatMap(({ stored }) => textsOf(stored.values[old.name])))
  const unrelated = unrelatedTo(old, all)
  const verdict: Verdict = { stated: 0, same: 0, changed: 0, near: 0, empty: 0, wrong: 0 }
  for (const pair of tested) {
    const [wanted, value, before] = [storedValue(old, pair), read(pair), pair.stored.values[old.name]]
    if (wanted) verdict.stated++
    if (isSame(value, before) || value === null) {
      if (wanted) verdict[value === null ? 'empty' : 'same']++
      continue
    }
    const [now = '', then = ''] = [textsOf(value).join(), textsOf(before).join()]
    const isAnothers = now.length > 2 && unrelated.some((name) => isSame(pair.stored.values[name], value))
    const isCutWrong = old.type === 'string' && (now.includes(then) || then.includes(now))
    const isStillThere = !!wanted && (byPosition || isCutWrong) && presenceOf(pair.scope, wanted) === 1
    const isUnlike = textsOf(value).some((text) => likeness(text) < ALIKE)
    // Where a value was absent, a rule that counts elements reads its neighbour instead.
    if (isAnothers || isStillThere || isUnlike || (wanted === null && byPosition)) verdict.wrong++
    else if (wanted) {
      verdict.changed++
      if (isNear(value, before, old.type)) verdict.near++
    }
  }
  return verdict
}

const isClean = ({ wrong, stated }: Verdict): boolean => wrong <= stated / 30

/** The rule gives the stored values again, but for some that have changed. */
export function isConfirmed(verdict: Verdict): boolean {
  const { stated, same, near, empty } = verdict
  const isMostlySame = same >= stated / 2 || (same >= stated / 4 && same + near >= stated * 0.8)
  return (
    same >= Math.min(2, Math.max(1, stated - 1)) && isMostlySame && empty <= stated * 0.4 && isClean(verdict)
  )
}

/** The rule gives values close to the stored ones, which is all that can be asked where they keep changing. */
export function isInRange(verdict: Verdict): boolean {
  const { stated, same, near, changed } = verdict
  return stated > 0 && same + near >= stated * 0.7 && changed - near <= stated * 0.1 && isClean(verdict)
}
