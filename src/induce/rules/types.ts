import { sumBy } from 'es-toolkit'
import type { Scope } from '../../extract/records/scope.ts'
import type { Rule } from '../../template/format/field.ts'
import type { TextIndex } from '../dom/text-index.ts'
import type { FieldHints } from '../labels/hints.ts'
import type { ExpectedValue } from '../values/expected.ts'
import type { Occurrence } from '../values/occurrences.ts'
import { CHOICE } from '../weights.ts'

/** A page or a record on which rules are tried. */
export interface TrainingCase {
  scope: Scope
  /** Null: the field is absent here. Undefined: nothing is known. */
  expected?: ExpectedValue | null
  /** The texts of all the record's known values. */
  values?: string[]
}

/** One field to be learned. */
export interface FieldTask {
  /** Words of its name. Labels and classes that share them are preferred. */
  words: string[]
  cases: TrainingCase[]
  /** Whether the cases are the records of a list rather than whole pages. */
  repeated: boolean
  /** Goes on past a good rule, to find its rivals too. */
  exhaustive?: boolean
  /** Another field has the same values. */
  hasTwin?: boolean
}

/** A rule, or a part of one. The lower its cost, the better it reads and lasts. */
export interface RuleOption {
  rule: Rule
  cost: number
  /** A further cost for what may hold on this page alone. It fades as the rule holds on others. */
  risk?: number
  /** It counts elements, lines or separators, and so gives a wrong value when one of them is missing. */
  byPosition?: boolean
}

export interface RuleCandidate extends RuleOption {
  /** What the rule gives in each of the task's cases. */
  texts: (string | undefined)[]
  /** Whether that is the expected value. */
  hits: boolean[]
  /** Stands for the place on the page that the rule was made from. */
  origin: unknown
}

export interface ScoredRule extends RuleCandidate {
  /** The cost, with all that the cases say for and against the rule. */
  totalCost: number
}

export function combine(first: RuleOption, second: RuleOption): RuleOption {
  return {
    rule: { ...first.rule, ...second.rule },
    cost: first.cost + second.cost,
    risk: (first.risk ?? 0) + (second.risk ?? 0),
    byPosition: first.byPosition || second.byPosition,
  }
}

export function byCost(a: RuleOption, b: RuleOption): number {
  return a.cost + (a.risk ?? 0) / 2 - b.cost - (b.risk ?? 0) / 2
}

/** The cost of a rule with what is left of its risk. */
export function priorCost({ cost, risk = 0, texts, hits }: RuleCandidate, task: FieldTask): number {
  const unknown = texts.filter((_, index) => task.cases[index]?.expected === undefined)
  const support =
    sumBy(hits, Number) +
    Math.min(
      2,
      sumBy(unknown, (text) => (text ? CHOICE.unlabelledSupport : 0)),
    )
  const isRefuted = support <= 1 && unknown.length > 1
  return cost + (isRefuted ? risk * 2 : risk / Math.max(1, support) ** CHOICE.riskDecay)
}

export function isConstant({ texts }: RuleCandidate): boolean {
  const filled = texts.filter(Boolean)
  return filled.length > 2 && new Set(filled).size === 1
}

/** One occurrence of a value, with all that is needed to write rules for it. */
export interface OccurrenceContext {
  occurrence: Occurrence
  textIndex: TextIndex
  expected: ExpectedValue
  hints: FieldHints
}
