// Where a page shows an example's value twice, the other place may be the one that was meant.

import { type Element, isTag, type ParentNode } from 'domhandler'
import { isEqual, minBy, uniq } from 'es-toolkit'
import { isInvisible } from '../../document/display.ts'
import { fractionWhere, memoizeWeakly } from '../arrays.ts'
import { elementsAbove } from '../dom/ancestors.ts'
import { isAside } from '../dom/boilerplate.ts'
import { getTextIndex } from '../dom/text-index.ts'
import { mentionsField } from '../labels/hints.ts'
import { generateCandidates } from '../rules/candidates.ts'
import { chooseRules } from '../rules/choose.ts'
import { AGREEING_VALUES } from '../rules/fallback.ts'
import type { Seed } from '../rules/fit.ts'
import type { FieldTask, ScoredRule, TrainingCase } from '../rules/types.ts'
import { findRecordOccurrences, type Occurrence } from '../values/occurrences.ts'
import { compileSimilarity } from '../values/similarity.ts'
import { PENALTIES, SIMILARITY } from '../weights.ts'
import type { LearnedField } from './learn-fields.ts'

const MAX_PLACES = 4
/** Room for a label or a unit in the same text. */
const MAX_EXCESS = 25
const NO_FIELD = /^(?:head|title|option|button)$/

/** Whether a reader could take an occurrence for the field's value. */
function isShown({ attr, excess, holder }: Occurrence, root: ParentNode): boolean {
  const isApart = (element: Element): boolean =>
    element.name !== 'body' && (NO_FIELD.test(element.name) || isInvisible(element) || isAside(element))
  return attr === undefined && excess <= MAX_EXCESS && !elementsAbove(holder, root).some(isApart)
}

/** The share of the words of the field's name that a rule rests on. */
function measureNaming(
  { rule: { css, afterLabel, after, column, json, regex } }: ScoredRule,
  { words }: FieldTask,
): number {
  const text = [css, afterLabel, after, column, json, regex].join(' ')
  return fractionWhere(words, (word) => mentionsField(text, [word]))
}

const isLabelled = ({ rule }: ScoredRule): boolean => (rule.afterLabel ?? rule.column) !== undefined

/** Whether a rule may read another field than the chosen one, rather than a copy of it, as a breadcrumb is of a title. */
function isRival(other: ScoredRule, chosen: ScoredRule, task: FieldTask): boolean {
  const fitsAsWell = task.cases.every(
    ({ expected }, at) =>
      expected === undefined ||
      (expected ? other.hits[at] || !chosen.hits[at] : !other.texts[at] || chosen.texts[at]),
  )
  const naming = measureNaming(chosen, task)
  if (!fitsAsWell || (naming === 1 && measureNaming(other, task) < 1)) return false
  const known = chosen.texts.filter((_, at) => chosen.hits[at]) as string[]
  const similarity = compileSimilarity(known)
  const differs = other.texts.some(
    (text, at) =>
      text &&
      chosen.texts[at] &&
      text !== chosen.texts[at] &&
      !other.hits[at] &&
      similarity(text) >= SIMILARITY.plausible,
  )
  const areFigures = known.every((text) => /^\D{0,4}\d[^\p{L}]*\p{L}{0,4}$/u.test(text))
  if (!areFigures && !(isLabelled(other) && isLabelled(chosen)))
    return differs && !other.byPosition && new Set(other.texts.filter(Boolean)).size > 1
  const agreed = new Set(other.texts.filter((text, at) => text && text === chosen.texts[at]))
  return differs || agreed.size < AGREEING_VALUES
}

/** The best rule that reads a case's value from this element. */
function learnAt(holder: Element, task: FieldTask, at: number): ScoredRule[] {
  const seed = task.cases[at] as Seed
  const moved = {
    ...task,
    cases: task.cases.with(at, { ...seed, expected: { ...seed.expected, within: [holder] } }),
  }
  const candidates = generateCandidates(moved).filter(({ hits }) => hits[at])
  return chooseRules(candidates, moved, PENALTIES.example, () => 0)?.rules.slice(0, 1) ?? []
}

function findHolders({ scope, expected }: TrainingCase): Element[] {
  if (!expected || expected.items || scope.json) return []
  const { root } = getTextIndex(scope)
  const shown = findRecordOccurrences(scope, expected).filter((occurrence) => isShown(occurrence, root))
  return uniq(shown.map(({ holder }) => holder).filter(isTag))
}

/** The best rule for each other place that has a field's values in all the examples, unless one names its element. */
export const findRivals = memoizeWeakly(({ task, choice }: LearnedField): ScoredRule[] => {
  const [chosen] = choice?.rules ?? []
  if (!chosen || task.cases.some(({ expected }) => expected?.within)) return []
  const examples = task.cases.flatMap((each, at) =>
    chosen.hits[at] ? { at, holders: findHolders(each) } : [],
  )
  const plainest = minBy(examples, ({ holders }) => holders.length)
  if (!plainest || plainest.holders.length < 2) return []
  const rules = plainest.holders.slice(0, MAX_PLACES).flatMap((holder) => learnAt(holder, task, plainest.at))
  const own =
    rules.find(({ rule }) => isEqual(rule, chosen.rule)) ??
    rules.find(({ origin }) => origin === chosen.origin) ??
    rules.find(({ texts }) => isEqual(texts, chosen.texts))
  return rules.filter((other) => !isEqual(other.rule, own?.rule) && isRival(other, chosen, task))
})
