import type { Detector, Lp2Model, TagRules } from '../../extract/text-model/shapes.ts'
import { type Boundary, boundaryOf, generalize, windowAt } from './boundary.ts'
import { type Lesson, lengthSharesOf, maxLengthOf } from './examples.ts'
import { rulesWithin } from './saving.ts'
import {
  confidenceOf,
  type Draft,
  draftOf,
  isReliable,
  patternOf,
  reliability,
  type Search,
  seedsAmong,
  specialize,
} from './search.ts'
import { type Sheet, sheetOf } from './sheet.ts'

const BEST_PER_SEED = 4
const MAX_LIST_BYTES = 25_000
const SHIFTS = [-2, -1, 1, 2]

/** Sequential covering: each positive that no rule covers yet seeds new rules. */
function cover(positives: Int32Array, rulesFrom: (seed: number) => Draft[]): Draft[] {
  const covered = new Set<number>()
  const rules = new Map<string, Draft>()
  for (const seed of seedsAmong([...positives])) {
    if (covered.has(seed)) continue
    for (const rule of rulesFrom(seed).filter(isReliable)) {
      rules.set(
        rule.tests
          .map(({ at, ids }) => `${at}:${ids}`)
          .sort()
          .join(),
        rule,
      )
      for (const at of rule.positives) covered.add(at)
    }
  }
  return [...rules.values()].sort((a, b) => b.right - a.right)
}

/** Rules that tell the wanted positions from the others of a given few. */
function coverAmong(
  search: Search,
  boundary: Boundary,
  among: number[],
  wanted: (at: number) => boolean,
): Draft[] {
  const positives = Int32Array.from(among.filter(wanted))
  const all = draftOf(search, [], positives, Int32Array.from(among.filter((at) => !wanted(at))))
  return cover(positives, (seed) => [specialize(search, all, windowAt(search.sheet, boundary, seed))])
}

function detectorsOf(sheet: Sheet, rules: Draft[]): Detector[] {
  return rules.map((rule) => ({
    pattern: patternOf(sheet, rule.tests),
    weight: confidenceOf(rule),
  }))
}

interface Tagging {
  boundary: Boundary
  rules: Detector[]
  /** Where the rules put tags in the training texts, rightly or not. */
  tagged: number[]
}

function learnTagging(search: Search, boundary: Boundary): Tagging {
  const positives = boundary.positions
  const drafts = cover(positives, (seed) =>
    generalize(search, boundary, { seed, positives, count: BEST_PER_SEED }),
  )
  const tagged = new Set(drafts.flatMap(({ positives, negatives }) => [...positives, ...negatives]))
  return { boundary, rules: detectorsOf(search.sheet, drafts), tagged: [...tagged] }
}

/** Rules too loose to stand alone, which are reliable within reach of the value's other tag. */
function learnContextual(search: Search, { boundary }: Tagging, other: Tagging, reach: number): Detector[] {
  const { sheet } = search
  const step = boundary.side === 'last' ? 1 : -1
  const near = new Set<number>()
  for (const from of other.tagged) {
    for (let at = from; Math.abs(at - from) < reach && sheet.columns.word[at]; at += step) near.add(at)
  }
  return detectorsOf(
    sheet,
    coverAmong(search, boundary, [...near], (at) => boundary.marks[at] === 1),
  )
}

/** Rules that move the tags which the tagging rules put just beside the right place. */
function learnCorrections(search: Search, { boundary, tagged }: Tagging): TagRules['corrections'] {
  const { marks } = boundary
  return SHIFTS.flatMap((shift) =>
    coverAmong(search, boundary, tagged, (at) => !marks[at] && marks[at + shift] === 1)
      .filter(({ wrong }) => wrong === 0)
      .map(({ tests }) => ({ pattern: patternOf(search.sheet, tests), shift })),
  )
}

/** (LP)² (Ciravegna): rules that place a value's two tags apart from each other. */
export function trainLp2(lesson: Lesson): Lp2Model {
  const sheet = sheetOf(lesson)
  const search: Search = {
    sheet,
    weights: new Float64Array(sheet.length).fill(1),
    quality: reliability,
  }
  const starts = learnTagging(search, boundaryOf(sheet, 'first'))
  const ends = learnTagging(search, boundaryOf(sheet, 'last'))
  const rulesOf = (own: Tagging, other: Tagging): TagRules => ({
    tagging: rulesWithin(MAX_LIST_BYTES, own.rules),
    contextual: rulesWithin(
      MAX_LIST_BYTES,
      learnContextual(search, own, other, maxLengthOf(lesson.examples)),
    ),
    corrections: rulesWithin(MAX_LIST_BYTES, learnCorrections(search, own)),
  })
  return {
    method: 'lp2',
    start: rulesOf(starts, ends),
    end: rulesOf(ends, starts),
    lengths: lengthSharesOf(lesson.examples),
  }
}
