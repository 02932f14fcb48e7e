import { type Element, isTag } from 'domhandler'
import type { Part } from '../../extract/fields/locate.ts'
import { DIGIT_BREAK } from '../../extract/text/digits.ts'
import { textOf } from '../../extract/text.ts'
import type { FieldType } from '../../template/format/field.ts'
import type { Range, Wanted } from '../values/wanted.ts'
import type { Hints } from './hints.ts'
import { cutter, readerOf, type Trial, trialOf } from './trial.ts'
import { trimsOf } from './trim.ts'
import { byPrice, type Case, combine, type Option, type Task } from './types.ts'

/** A case with a value, from whose page candidates are made. */
export type Seed = Case & { wanted: Wanted }

/** A rule that gives the seed's value. */
interface Fit extends Option {
  read(each: Case): string | undefined
}

const MOST_TRIMS = 5
const MOST_TRIED_TRIMS = 60
const CHEAPEST_TRIM = 0.7
const LONGEST_TRIMMED = 1500
const LONGEST_NARROWED = 40_000
const LIST_SPLITTERS = ['[^,]+', '[^;]+', '[^|]+', '[^/]+', '[^·•]+', '[^、，]+']

/** The search for one field's rules from one seed. */
export interface Search {
  task: Task
  seed: Seed
  hints: Hints
  /** Some of the cases that have a value. */
  labelled: Case[]
  /** Dearer rules can no longer win. */
  limit: number
  /** The sources tried so far, by what they lead to in the seed. */
  seen: Map<Part, { option: Option; trial: Trial }[]>
  /** The cheapest source that expressions were tried on, by its texts in all cases. */
  cut: Map<string, Option>
  narrowingsOf(part: Part): Option[]
}

const hitsOf = (read: Fit['read'], { labelled }: Search): number =>
  labelled.filter((each) => each.wanted?.is(read(each) ?? '')).length

function trimmed(fit: Fit, text: string, search: Search): Fit[] {
  const { seed, hints, labelled, limit } = search
  // The longer the text, the likelier that an expression finds something else in it.
  const base = combine(fit, { rule: {}, cost: Math.log1p(text.length / 150) })
  if (text.length > LONGEST_TRIMMED || base.cost + CHEAPEST_TRIM > limit) return []
  // A number that only markup parts from the next has a text of its own, which is read more safely.
  const isLoose = ([start, end]: Range): boolean => ![text[start - 1], text[end]].includes(DIGIT_BREAK)
  const ranges = seed.wanted.findIn(text).filter(isLoose).slice(0, 2)
  if (ranges.length === 0) return []
  // Many sources give the same texts, which need cutting only once.
  const texts = JSON.stringify(search.task.cases.map(fit.read))
  const earlier = search.cut.get(texts)
  if (earlier && byPrice(earlier, base) <= 0) return []
  search.cut.set(texts, base)
  const trims = ranges
    .flatMap((range) => trimsOf(text.replaceAll(DIGIT_BREAK, ' '), range, hints))
    .sort(byPrice)
  const fits: Fit[] = []
  let mostHits = 0
  for (const trim of trims.filter(({ cost }) => base.cost + cost <= limit).slice(0, MOST_TRIED_TRIMS)) {
    if (fits.length >= MOST_TRIMS && mostHits === labelled.length) break
    const cut = cutter(trim.rule.regex as string)
    if (!seed.wanted.is(cut(text) ?? '')) continue
    const read = (each: Case): string | undefined => cut(fit.read(each))
    const hits = hitsOf(read, search)
    if (hits > mostHits || (hits === mostHits && fits.length < MOST_TRIMS))
      fits.push({ ...combine(base, trim), read })
    mostHits = Math.max(mostHits, hits)
  }
  return fits
}

/** A selector that matches other things too is right only while the wanted one comes first. */
function vaguenessOf([first, ...others]: Part[]): Option {
  const text = first && others.length > 0 ? textOf(first) : ''
  const differing = others.slice(0, 8).filter((other) => !text || textOf(other) !== text)
  const isLink = (part: Part | undefined): part is Element =>
    !!part && !Array.isArray(part) && isTag(part) && part.name === 'a'
  const isSeries = isLink(first) && differing.every((other) => isLink(other) && other.parent === first.parent)
  if (differing.length === 0 || isSeries) return { rule: {}, cost: others.length > 0 ? 0.2 : 0 }
  return { rule: {}, cost: 0.9 + Math.log(others.length) / 4, risk: 0.5, byPosition: true }
}

function listFits(source: Option, { scope, wanted }: Seed, type: FieldType): Fit[] {
  const steps = [{}, { textNode: 0 }, ...LIST_SPLITTERS.map((regex) => ({ regex }))]
  for (const [rank, step] of steps.entries()) {
    const option = combine(source, { rule: { ...step, list: true }, cost: rank > 0 ? 0.5 : 0 })
    const read = readerOf({ ...option.rule, type })
    const text = read(scope)
    if (wanted.is(text ?? '')) return [{ ...option, read: (each) => read(each.scope) }]
    if (rank === 0 && wanted.findIn(text ?? '').length === 0) break
  }
  return []
}

/** A type finds its value among other words, but fails once those hold a second one. */
function slackOf(text: string, wanted: Wanted): number {
  const [start, end] = (wanted.spellings && wanted.findIn(text)[0]) || [0, text.length]
  const rest = text.slice(0, start).replace(/^[^:：]{1,30}[:：]/, '') + text.slice(end)
  return Math.min(2.5, Math.max(0, rest.length - 4) / 6)
}

/** Most selectors lead to the same elements as a cheaper one, in every case. */
function isRedundant(option: Option, trial: Trial, { task, seed, seen }: Search): boolean {
  const [first] = trial.partsIn(seed.scope)
  if (!first) return false
  const earlier = seen.get(first) ?? []
  const outdoes = (other: (typeof earlier)[number]): boolean =>
    byPrice(other.option, option) <= 0 &&
    other.option.rule.attr === option.rule.attr &&
    (!other.option.byPosition || !!option.byPosition) &&
    task.cases.every(({ scope }) => other.trial.partsIn(scope)[0] === trial.partsIn(scope)[0])
  if (!task.exhaustive && earlier.some(outdoes)) return true
  seen.set(first, [...earlier, { option, trial }])
  return false
}

/** The ways to get the seed's value from a source: as it is, narrowed, or cut out by an expression. */
export function fitsOf(source: Option, search: Search): Fit[] {
  const { seed, labelled, limit } = search
  const { scope, wanted } = seed
  const type = /^(?:number|integer)$/.test(wanted.spellings?.[0]?.type ?? '') ? 'number' : 'string'
  if (wanted.items) return listFits(source, seed, type)
  const trial = trialOf(source.rule, type)
  const parts = trial.partsIn(scope)
  const base = combine(source, vaguenessOf(parts))
  if (base.cost > limit || isRedundant(base, trial, search)) return []
  const whole = trial.reader({})(scope) ?? ''
  if (!whole || whole.length > LONGEST_NARROWED || (wanted.needle && wanted.findIn(whole).length === 0))
    return []
  const hasSteps = parts[0] && source.rule.attr === undefined
  const narrowings = hasSteps ? search.narrowingsOf(parts[0] as Part) : [{ rule: {}, cost: 0 }]
  const tried = narrowings
    .filter(({ cost }) => base.cost + cost <= limit)
    .map((narrowing) => {
      const read = trial.reader(narrowing.rule)
      const fit: Fit = { ...combine(base, narrowing), read: (each) => read(each.scope) }
      return { fit, text: fit.read(seed) ?? '' }
    })
  const exact = tried
    .filter(({ text }) => wanted.is(text))
    .map(({ fit, text }) => ({ ...fit, cost: fit.cost + slackOf(text, wanted) }))
  const isSolved = exact.some(
    ({ read, byPosition }) => !byPosition && hitsOf(read, search) === labelled.length,
  )
  if (isSolved || source.rule.regex !== undefined) return exact
  const loose = tried.filter(({ text }, rank) => !wanted.is(text) && (rank === 0 || text !== whole))
  return [...exact, ...loose.flatMap(({ fit, text }) => trimmed(fit, text, search))]
}
