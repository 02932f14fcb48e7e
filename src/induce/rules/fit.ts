import { type Element, isTag } from 'domhandler'
import { DIGIT_BREAK } from '../../document/text/digits.ts'
import { visibleText } from '../../document/text.ts'
import type { Part } from '../../extract/fields/locate.ts'
import type { FieldType } from '../../template/format/field.ts'
import { fieldTypes } from '../../types/index.ts'
import type { FieldHints } from '../labels/hints.ts'
import { leadingLabel } from '../labels/syntax.ts'
import type { ExpectedValue, TextRange } from '../values/expected.ts'
import { REGEX_COST, SOURCE_COST } from '../weights.ts'
import { type CachedSource, cacheSource, compileCutter, compileRuleReader } from './read.ts'
import { listRegexes } from './regexes.ts'
import { byCost, combine, type FieldTask, type RuleOption, type TrainingCase } from './types.ts'

/** A case with a value, from whose page candidates are made. */
export type Seed = TrainingCase & { expected: ExpectedValue }

/** A rule that gives the seed's value. */
interface FittedRule extends RuleOption {
  read(each: TrainingCase): string | undefined
}

const MAX_TRIMS = 5
const MAX_TRIED_TRIMS = 60
const MAX_TRIMMED_LENGTH = 1500
const MAX_NARROWED_LENGTH = 40_000
const LIST_SPLITTERS = ['[^,]+', '[^;]+', '[^|]+', '[^/]+', '[^·•]+', '[^、，]+']

/** The search for one field's rules from one seed. */
export interface RuleSearch {
  task: FieldTask
  seed: Seed
  hints: FieldHints
  /** Some of the cases that have a value. */
  labelled: TrainingCase[]
  /** Costlier rules can no longer win. */
  maxCost: number
  /** The sources tried so far, by what they lead to in the seed. */
  seen: Map<Part, { option: RuleOption; trial: CachedSource }[]>
  /** The cheapest source that regexes were tried on, by its texts in all cases. */
  cut: Map<string, RuleOption>
  listNarrowings(part: Part): RuleOption[]
}

const countHits = (read: FittedRule['read'], { labelled }: RuleSearch): number =>
  labelled.filter((each) => each.expected?.is(read(each) ?? '')).length

function fitRegexes(fit: FittedRule, text: string, search: RuleSearch): FittedRule[] {
  const { seed, hints, labelled, maxCost } = search
  // The longer the text, the likelier that a regex finds something else in it.
  const base = combine(fit, { rule: {}, cost: Math.log1p(text.length / REGEX_COST.lengthScale) })
  if (text.length > MAX_TRIMMED_LENGTH || base.cost + REGEX_COST.base > maxCost) return []
  // A number that only markup parts from the next has a text of its own, which is read more safely.
  const isLoose = ([start, end]: TextRange): boolean => ![text[start - 1], text[end]].includes(DIGIT_BREAK)
  const ranges = seed.expected.findIn(text).filter(isLoose).slice(0, 2)
  if (ranges.length === 0) return []
  // Many sources give the same texts, which need cutting only once.
  const texts = JSON.stringify(search.task.cases.map(fit.read))
  const earlier = search.cut.get(texts)
  if (earlier && byCost(earlier, base) <= 0) return []
  search.cut.set(texts, base)
  const trims = ranges
    .flatMap((range) => listRegexes(text.replaceAll(DIGIT_BREAK, ' '), range, hints))
    .sort(byCost)
  const fits: FittedRule[] = []
  let maxHits = 0
  for (const trim of trims.filter(({ cost }) => base.cost + cost <= maxCost).slice(0, MAX_TRIED_TRIMS)) {
    if (fits.length >= MAX_TRIMS && maxHits === labelled.length) break
    const cut = compileCutter(trim.rule.regex as string)
    if (!seed.expected.is(cut(text) ?? '')) continue
    const read = (each: TrainingCase): string | undefined => cut(fit.read(each))
    const hits = countHits(read, search)
    if (hits > maxHits || (hits === maxHits && fits.length < MAX_TRIMS))
      fits.push({ ...combine(base, trim), read })
    maxHits = Math.max(maxHits, hits)
  }
  return fits
}

/** A selector that matches other things too is right only while the wanted one comes first. */
function ambiguityCost([first, ...others]: Part[]): RuleOption {
  const text = first && others.length > 0 ? visibleText(first) : ''
  const differing = others.slice(0, 8).filter((other) => !text || visibleText(other) !== text)
  const isLink = (part: Part | undefined): part is Element =>
    !!part && !Array.isArray(part) && isTag(part) && part.name === 'a'
  const isSeries = isLink(first) && differing.every((other) => isLink(other) && other.parent === first.parent)
  if (differing.length === 0 || isSeries) return { rule: {}, cost: 0 }
  return { rule: {}, cost: SOURCE_COST.otherMatches, byPosition: true }
}

function fitList(source: RuleOption, { scope, expected }: Seed, type: FieldType): FittedRule[] {
  const steps = [{}, { textNode: 0 }, ...LIST_SPLITTERS.map((regex) => ({ regex }))]
  for (const [rank, step] of steps.entries()) {
    const option = combine(source, {
      rule: { ...step, list: true },
      cost: rank > 0 ? SOURCE_COST.splitList : 0,
    })
    const read = compileRuleReader({ ...option.rule, type })
    const text = read(scope)
    if (expected.is(text ?? '')) return [{ ...option, read: (each) => read(each.scope) }]
    if (rank === 0 && expected.findIn(text ?? '').length === 0) break
  }
  return []
}

/** A type finds its value among other words, but fails once those hold a second one. */
function surroundingTextCost(text: string, expected: ExpectedValue): number {
  const [start, end] = (expected.spellings && expected.findIn(text)[0]) || [0, text.length]
  const rest = text.slice(leadingLabel(text.slice(0, start)).length, start) + text.slice(end)
  return Math.min(SOURCE_COST.maxSurrounding, Math.max(0, rest.length - 4) / 6)
}

/** Most selectors lead to the same elements as a cheaper one, in every case. */
function isRedundant(option: RuleOption, trial: CachedSource, { task, seed, seen }: RuleSearch): boolean {
  const [first] = trial.partsIn(seed.scope)
  if (!first) return false
  const earlier = seen.get(first) ?? []
  const dominates = (other: (typeof earlier)[number]): boolean =>
    byCost(other.option, option) <= 0 &&
    other.option.rule.attr === option.rule.attr &&
    (!other.option.byPosition || !!option.byPosition) &&
    task.cases.every(({ scope }) => other.trial.partsIn(scope)[0] === trial.partsIn(scope)[0])
  if (!task.exhaustive && earlier.some(dominates)) return true
  seen.set(first, [...earlier, { option, trial }])
  return false
}

/** The ways to get the seed's value from a source: as it is, narrowed, or cut out by a regex. */
export function fitRules(source: RuleOption, search: RuleSearch): FittedRule[] {
  const { seed, labelled, maxCost } = search
  const { scope, expected } = seed
  const type = fieldTypes[expected.spellings?.[0]?.type ?? 'string'].isNumeric ? 'number' : 'string'
  if (expected.items) return fitList(source, seed, type)
  const trial = cacheSource(source.rule, type)
  const parts = trial.partsIn(scope)
  const base = combine(source, ambiguityCost(parts))
  if (base.cost > maxCost || isRedundant(base, trial, search)) return []
  const whole = trial.reader({})(scope) ?? ''
  if (
    !whole ||
    whole.length > MAX_NARROWED_LENGTH ||
    (expected.needle && expected.findIn(whole).length === 0)
  )
    return []
  const hasSteps = parts[0] && source.rule.attr === undefined
  const narrowings = hasSteps ? search.listNarrowings(parts[0] as Part) : [{ rule: {}, cost: 0 }]
  const tried = narrowings
    .filter(({ cost }) => base.cost + cost <= maxCost)
    .map((narrowing) => {
      const read = trial.reader(narrowing.rule)
      const fit: FittedRule = { ...combine(base, narrowing), read: (each) => read(each.scope) }
      return { fit, text: fit.read(seed) ?? '' }
    })
  const exact = tried
    .filter(({ text }) => expected.is(text))
    .map(({ fit, text }) => ({ ...fit, cost: fit.cost + surroundingTextCost(text, expected) }))
  const isSolved = exact.some(
    ({ read, byPosition }) => !byPosition && countHits(read, search) === labelled.length,
  )
  if (isSolved || source.rule.regex !== undefined) return exact
  const loose = tried.filter(({ text }, rank) => !expected.is(text) && (rank === 0 || text !== whole))
  return [...exact, ...loose.flatMap(({ fit, text }) => fitRegexes(fit, text, search))]
}
