import { wordsOfName } from '../../mine/draft/names.ts'
import { listRules } from '../../template/fields.ts'
import type { Field, Rule } from '../../template/format/field.ts'
import { presenceOf } from '../lists/layouts.ts'
import { candidatesOf } from '../rules/candidates.ts'
import { type Choice, choose, type Penalties } from '../rules/choose.ts'
import type { Candidate, Case, Task } from '../rules/types.ts'
import { compact } from '../typing.ts'
import type { Wanted } from '../values/wanted.ts'
import { isFormerValue, showsFormerValue } from './former.ts'
import { storedValue } from './stored.ts'
import type { OldField, Pair } from './types.ts'
import { readerFor } from './verify.ts'

/** A stored value may be out of date, so a miss costs far less than with a user's examples. */
const LENIENT: Penalties = { nothing: 3, other: 2, surplus: 2.5 }
const KEPT_PROPERTIES = [
  'type',
  'list',
  'map',
  'default',
  'divideBy',
  'required',
  'label',
  'facet',
  'track',
] as const

/** The words by which the old rules knew the field: its name, label, header and classes. */
export function wordsOf({ name, label, field }: OldField): string[] {
  const written = listRules(field).flatMap(({ afterLabel, column, css, json }) => [
    afterLabel,
    typeof column === 'string' ? column : undefined,
    css?.match(/[.#][\w-]+/g)?.at(-1),
    json?.match(/\w+/g)?.at(-1),
  ])
  return [...new Set([name, label, ...written].flatMap((text) => wordsOfName(text ?? '')))]
}

/** New rules with the old field's type and settings. */
export function rewritten(old: OldField, rules: Rule[], pairs: Pair[]): Field {
  const before = listRules(old.field)
  const kept = Object.fromEntries(
    KEPT_PROPERTIES.flatMap((name) =>
      before.flatMap((rule) => (rule[name] === undefined ? [] : [[name, rule[name]]])),
    ),
  )
  const withFormat = (format: string | undefined): Field =>
    compact(rules.map((rule) => ({ ...rule, ...kept, ...(format && { format }) })))
  const format = before.find((rule) => rule.format)?.format
  return format && pairs.some((pair) => readerFor(old, withFormat(format))(pair) !== null)
    ? withFormat(format)
    : withFormat(undefined)
}

export function taskOf(
  old: OldField,
  pairs: Pair[],
  wantedAt: (pair: Pair) => Wanted | null | undefined,
): Task {
  // A null may stand for a text such as "Sold out", which the right rule does find.
  const hidesTexts = old.type !== 'string' || listRules(old.field).some(({ map }) => map)
  const cases = pairs.map(
    (pair): Case => ({
      scope: pair.scope,
      wanted: hidesTexts ? (wantedAt(pair) ?? undefined) : wantedAt(pair),
      values: Object.values(pair.stored.values).flat().map(String),
    }),
  )
  return { words: wordsOf(old), cases, repeated: old.repeated }
}

/** Learns a field from the stored values that `teaching` still show. The other pairs are seen without theirs. */
export function relearn(old: OldField, teaching: Pair[], others: Pair[]): Choice | undefined {
  const isShared =
    old.repeated && listRules(old.field).some(({ scope, heading }) => scope === 'page' || heading)
  const words = wordsOf(old)
  const task = taskOf(old, [...teaching, ...others], (pair) => {
    const wanted = teaching.includes(pair) ? storedValue(old, pair) : undefined
    const scope = isShared ? { open: pair.scope.open } : pair.scope
    return wanted && (presenceOf(scope, wanted) === 0 || isFormerValue(scope, wanted, words))
      ? undefined
      : wanted
  })
  const candidates = candidatesOf(task).filter((candidate) => !showsFormerValue(candidate, words))
  const mayBeShared = ({ rule }: Candidate): boolean => isShared || (rule.scope ?? rule.heading) === undefined
  return choose(candidates.filter(mayBeShared), task, LENIENT, () => 0)
}
