import { listRules } from '../../template/fields.ts'
import type { Field, Rule } from '../../template/format/field.ts'
import { fieldTypes } from '../../types/registry.ts'
import { splitWords } from '../labels/names.ts'
import { presenceScore } from '../records/by-example/layouts.ts'
import { generateCandidates } from '../rules/candidates.ts'
import { chooseRules, type RuleChoice } from '../rules/choose.ts'
import type { FieldTask, RuleCandidate, TrainingCase } from '../rules/types.ts'
import { writeField } from '../schema/field.ts'
import type { ExpectedValue } from '../values/expected.ts'
import { PENALTIES } from '../weights.ts'
import { isFormerValue, showsFormerValue } from './former-values.ts'
import { storedValue } from './stored.ts'
import type { LocatedRecord, OldField } from './types.ts'
import { compileReader } from './verify.ts'

const KEPT_PROPERTIES = [
  'type',
  'list',
  'replace',
  'map',
  'default',
  'multiplyBy',
  'divideBy',
  'averageWith',
  'currency',
  'min',
  'max',
  'required',
  'label',
  'facet',
  'track',
] as const

/** The words by which the old rules knew the field: its name, label, header and classes. */
export function knownWords({ name, label, field }: OldField): string[] {
  const written = listRules(field).flatMap(({ afterLabel, column, css, json }) => [
    afterLabel,
    typeof column === 'string' ? column : undefined,
    css?.match(/[.#][\w-]+/g)?.at(-1),
    json?.match(/\w+/g)?.at(-1),
  ])
  return [...new Set([name, label, ...written].flatMap((text) => splitWords(text ?? '')))]
}

/** New rules with the old field's type and settings. */
export function rewriteField(old: OldField, rules: Rule[], pairs: LocatedRecord[]): Field {
  const before = listRules(old.field)
  const kept = Object.fromEntries(
    KEPT_PROPERTIES.flatMap((name) =>
      before.flatMap((rule) => (rule[name] === undefined ? [] : [[name, rule[name]]])),
    ),
  )
  const withFormat = (format: string | undefined): Field =>
    writeField(rules.map((rule) => ({ ...rule, ...kept, ...(format && { format }) })))
  const format = before.find((rule) => rule.format)?.format
  return format && pairs.some((pair) => compileReader(old, withFormat(format))(pair) !== null)
    ? withFormat(format)
    : withFormat(undefined)
}

export function buildTask(
  old: OldField,
  pairs: LocatedRecord[],
  expectedAt: (pair: LocatedRecord) => ExpectedValue | null | undefined,
): FieldTask {
  // A null may stand for a text such as "Sold out", which the right rule does find.
  const hidesTexts = !fieldTypes[old.type].isFreeText || listRules(old.field).some(({ map }) => map)
  const cases = pairs.map(
    (pair): TrainingCase => ({
      scope: pair.scope,
      expected: hidesTexts ? (expectedAt(pair) ?? undefined) : expectedAt(pair),
      values: Object.values(pair.stored.values).flat().map(String),
    }),
  )
  return { words: knownWords(old), cases, repeated: old.repeated }
}

/** Learns a field from the stored values that `teaching` still show. The other pairs are seen without theirs. */
export function relearn(
  old: OldField,
  training: LocatedRecord[],
  others: LocatedRecord[],
): RuleChoice | undefined {
  const isShared =
    old.repeated && listRules(old.field).some(({ scope, heading }) => scope === 'page' || heading)
  const words = knownWords(old)
  const task = buildTask(old, [...training, ...others], (pair) => {
    const expected = training.includes(pair) ? storedValue(old, pair) : undefined
    const scope = isShared ? { open: pair.scope.open } : pair.scope
    return expected && (presenceScore(scope, expected) === 0 || isFormerValue(scope, expected, words))
      ? undefined
      : expected
  })
  const candidates = generateCandidates(task).filter((candidate) => !showsFormerValue(candidate, words))
  const mayBeShared = ({ rule }: RuleCandidate): boolean =>
    isShared || (rule.scope ?? rule.heading) === undefined
  return chooseRules(candidates.filter(mayBeShared), task, PENALTIES.stored, () => 0)
}
