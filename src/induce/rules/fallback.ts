import { mentionsField } from '../labels/hints.ts'
import { ROBUST_COST, SIMILARITY } from '../weights.ts'
import type { FieldTask, ScoredRule } from './types.ts'

/** Two rules that agree on this many different values read the same field. */
export const AGREEING_VALUES = 5

/** A film's writer may be its director, so equal values do not show that two rules read the same field. */
function readsSameField(other: ScoredRule, first: ScoredRule, { words }: FieldTask): boolean {
  const { css, afterLabel, json, column } = other.rule
  const agreed = new Set(
    other.texts.filter((text, index) => text !== undefined && text === first.texts[index]),
  )
  return (
    other.origin === first.origin ||
    agreed.size >= AGREEING_VALUES ||
    mentionsField([css, afterLabel, json, column].join(' '), words)
  )
}

/** Whether two rules rest on different things, so that a page which breaks one may spare the other. */
function isIndependent(other: ScoredRule, first: ScoredRule): boolean {
  const isLabelled = ({ rule }: ScoredRule): boolean =>
    rule.afterLabel !== undefined ||
    rule.regex !== undefined ||
    `${rule.css} ${rule.after}`.includes(':contains')
  const namesIn = ({ rule }: ScoredRule): string[] =>
    `${rule.css} ${rule.afterLabel}`.match(/[.#][\w-]+|".*?"/g) ?? []
  const sharesName = namesIn(other).some((name) => namesIn(first).includes(name))
  return isLabelled(other) !== isLabelled(first) || (other.origin !== first.origin && !sharesName)
}

/**
 * A robust rule to try after the chosen ones: one that agrees with them and fills their gaps on unlabelled cases
 * or, since a single page cannot show the site's other layouts, one that rests on something else.
 */
export function findFallback(
  { rules, texts, ranking }: { rules: ScoredRule[]; texts: (string | undefined)[]; ranking: ScoredRule[] },
  task: FieldTask,
  similarity: (text: string) => number,
): ScoredRule | undefined {
  const [first] = rules as [ScoredRule]
  const isSound = (text: string | undefined, index: number): boolean =>
    text === undefined ||
    text === texts[index] ||
    (texts[index] === undefined &&
      task.cases[index]?.expected === undefined &&
      similarity(text) >= SIMILARITY.plausible)
  const isUseful = (other: ScoredRule): boolean =>
    task.cases.length === 1
      ? other.totalCost <= ROBUST_COST && isIndependent(other, first)
      : other.texts.some((text, index) => text !== undefined && texts[index] === undefined)
  return ranking.find(
    (other) =>
      !other.byPosition &&
      other.cost + (other.risk ?? 0) <= ROBUST_COST &&
      isUseful(other) &&
      other.texts.every(isSound) &&
      readsSameField(other, first, task),
  )
}
