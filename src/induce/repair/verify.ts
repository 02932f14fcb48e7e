import { compileField } from '../../extract/fields/field.ts'
import { IssueCollector } from '../../extract/issue-collector.ts'
import type { Value } from '../../extract/types.ts'
import { listRules } from '../../template/fields.ts'
import type { Field } from '../../template/format/field.ts'
import { fieldTypes } from '../../types/registry.ts'
import { fractionWhere } from '../arrays.ts'
import { presenceScore } from '../records/by-example/layouts.ts'
import { selectsByPosition } from '../selectors/positions.ts'
import { compileSimilarity } from '../values/similarity.ts'
import { REPAIR_SHARE, SIMILARITY } from '../weights.ts'
import { storedValue } from './stored.ts'
import type { LocatedRecord, OldField } from './types.ts'

/** How a field's values on the new pages compare with the stored ones, in numbers of records. */
export interface ValueComparison {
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

const MAX_RATIO = 2
const MAX_DATE_DISTANCE_MS = 400 * 86_400_000

export function compileReader(old: OldField, field: Field): (pair: LocatedRecord) => Value {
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

function parseAmount(text: string): number {
  return Number(text.replace(/[.,]\d\d?(?!\d)/, '').replace(/\D/g, '') || Number.NaN)
}

/** Whether a price, a count or a date may have moved from one value to the other. */
export function isNear(now: unknown, before: unknown, type: OldField['type']): boolean {
  if (typeof now === 'number' && typeof before === 'number') {
    return now === before || (now / before <= MAX_RATIO && now / before >= 1 / MAX_RATIO)
  }
  if (typeof now !== 'string' || typeof before !== 'string') return false
  if (fieldTypes[type].hasDate) return Math.abs(Date.parse(now) - Date.parse(before)) <= MAX_DATE_DISTANCE_MS
  const maskNumbers = (text: string): string => text.replace(/\d(?:[\d.,]*\d)?/g, '0')
  return (
    fieldTypes[type].hasTime ||
    (maskNumbers(now) === maskNumbers(before) && isNear(parseAmount(now), parseAmount(before), type))
  )
}

export function isPositional(field: Field): boolean {
  return listRules(field).some(
    ({ css, after, column, line, textNode }) =>
      typeof column === 'number' ||
      Math.abs(line ?? textNode ?? 0) > 0 ||
      selectsByPosition(`${css} ${after}`),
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
export function findUnrelatedFields({ name }: OldField, pairs: LocatedRecord[]): string[] {
  const rows = pairs.map(({ stored }) => stored.values)
  return Object.keys(rows[0] ?? {}).filter(
    (other) => fractionWhere(rows, (row) => isSame(row[other], row[name])) < 0.5,
  )
}

/** `all` are the pairs that show what the field's values look like; `tested` are those judged. */
export function compareWithStored(
  old: OldField,
  field: Field,
  tested: LocatedRecord[],
  all: LocatedRecord[],
  byPosition = isPositional(field),
): ValueComparison {
  const read = compileReader(old, field)
  const listTexts = (value: Value | undefined): string[] =>
    [value ?? []].flat().map((item) => String(JSON.stringify(item)).replace(/^"|"$/g, ''))
  const similarity = compileSimilarity(all.flatMap(({ stored }) => listTexts(stored.values[old.name])))
  const unrelated = findUnrelatedFields(old, all)
  const comparison: ValueComparison = { stated: 0, same: 0, changed: 0, near: 0, empty: 0, wrong: 0 }
  for (const pair of tested) {
    const [expected, value, before] = [storedValue(old, pair), read(pair), pair.stored.values[old.name]]
    if (expected) comparison.stated++
    if (isSame(value, before) || value === null) {
      if (expected) comparison[value === null ? 'empty' : 'same']++
      continue
    }
    const [now = '', then = ''] = [listTexts(value).join(), listTexts(before).join()]
    const isAnothers = now.length > 2 && unrelated.some((name) => isSame(pair.stored.values[name], value))
    const isCutWrong = fieldTypes[old.type].isFreeText && (now.includes(then) || then.includes(now))
    const isStillThere = !!expected && (byPosition || isCutWrong) && presenceScore(pair.scope, expected) === 1
    const isUnlike = listTexts(value).some((text) => similarity(text) < SIMILARITY.changed)
    // Where a value was absent, a rule that counts elements reads its neighbour instead.
    if (isAnothers || isStillThere || isUnlike || (expected === null && byPosition)) comparison.wrong++
    else if (expected) {
      comparison.changed++
      if (isNear(value, before, old.type)) comparison.near++
    }
  }
  return comparison
}

const isClean = ({ wrong, stated }: ValueComparison): boolean => wrong <= stated / 30

/** The rule gives the stored values again, but for some that have changed. */
export function isConfirmed(comparison: ValueComparison): boolean {
  const { stated, same, near, empty } = comparison
  const isMostlySame =
    same >= stated / 2 || (same >= stated / 4 && same + near >= stated * REPAIR_SHARE.sameOrNear)
  return (
    same >= Math.min(2, Math.max(1, stated - 1)) &&
    isMostlySame &&
    empty <= stated * REPAIR_SHARE.maxEmpty &&
    isClean(comparison)
  )
}

/** The rule gives values close to the stored ones, which is all that can be asked where they keep changing. */
export function isInRange(comparison: ValueComparison): boolean {
  const { stated, same, near, changed } = comparison
  return (
    stated > 0 &&
    same + near >= stated * REPAIR_SHARE.inRange &&
    changed - near <= stated * REPAIR_SHARE.maxFar &&
    isClean(comparison)
  )
}
