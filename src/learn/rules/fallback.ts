import { ALIKE } from '../values/likeness.ts'
import { names } from './hints.ts'
import { FIRM_PRICE, type Scored, type Task } from './types.ts'

const AGREEING_VALUES = 5

/** A film's writer may be its director, so equal values do not show that two rules read the same field. */
function readsSameField(other: Scored, first: Scored, { words }: Task): boolean {
  const { css, afterLabel, json, column } = other.rule
  const agreed = new Set(
    other.texts.filter((text, index) => text !== undefined && text === first.texts[index]),
  )
  return (
    other.place === first.place ||
    agreed.size >= AGREEING_VALUES ||
    names([css, afterLabel, json, column].join(' '), words)
  )
}

/** Whether two rules rest on different things, so that a page which breaks one may spare the other. */
function standsApart(other: Scored, first: Scored): boolean {
  const isLabelled = ({ rule }: Scored): boolean =>
    rule.afterLabel !== undefined ||
    rule.regex !== undefined ||
    `${rule.css} ${rule.after}`.includes(':contains')
  const namesIn = ({ rule }: Scored): string[] =>
    `${rule.css} ${rule.afterLabel}`.match(/[.#][\w-]+|".*?"/g) ?? []
  const sharesName = namesIn(other).some((name) => namesIn(first).includes(name))
  return isLabelled(other) !== isLabelled(first) || (other.place !== first.place && !sharesName)
}

/**
 * A firm rule to try after the chosen ones: one that agrees with them and fills their gaps on unlabelled cases
 * or, since a single page cannot show the site's other layouts, one that rests on something else.
 */
export function fallbackFor(
  { rules, texts, ranking }: { rules: Scored[]; texts: (string | undefined)[]; ranking: Scored[] },
  task: Task,
  likeness: (text: string) => number,
): Scored | undefined {
  const [first] = rules as [Scored]
  const isSound = (text: string | undefined, index: number): boolean =>
    text === undefined ||
    text === texts[index] ||
    (texts[index] === undefined && task.cases[index]?.wanted === undefined && likeness(text) >= ALIKE)
  const isUseful = (other: Scored): boolean =>
    task.cases.length === 1
      ? other.price <= FIRM_PRICE && standsApart(other, first)
      : other.texts.some((text, index) => text !== undefined && texts[index] === undefined)
  return ranking.find(
    (other) =>
      !other.byPosition &&
      other.cost + (other.risk ?? 0) <= FIRM_PRICE &&
      isUseful(other) &&
      other.texts.every(isSound) &&
      readsSameField(other, first, task),
  )
}
