import { sumBy } from 'es-toolkit'
import { errorFromIssues } from '../../errors.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { sampleEvenly } from '../arrays.ts'
import { splitWords } from '../labels/names.ts'
import { findRecords, locateExamples, presenceScore, proposeLayouts } from '../records/by-example/layouts.ts'
import type { ExampleRecord } from '../records/by-example/types.ts'
import type { Layout } from '../records/regions/layout.ts'
import type { ExpectedValue } from '../values/expected.ts'
import { expectGiven, expectTypedOrGiven } from '../values/given.ts'
import { EXACTNESS, LAYOUT_PRIOR } from '../weights.ts'
import { type Located, locateByHeading } from './headings.ts'
import { expectedIn, type LearnedField, learnFields, PLAIN_COST } from './learn-fields.ts'
import { collectFieldNames, type LabelledRecord, type TrainingSet } from './training-set.ts'

export interface LearnedGroup {
  layout: Layout
  fields: LearnedField[]
  /** The labelled records that the layout finds. */
  labelled: LabelledRecord[]
  /** Their scopes, then those of some other records. */
  scopes: Scope[]
}

/** A layout with the records that it finds. */
interface LayoutCandidate extends Omit<LearnedGroup, 'fields'> {
  /** How many values of a labelled record lie inside it, on average. */
  coverage: number
  /** What speaks for the layout before any field is learned. */
  prior: number
}

type LearnedLayout = LayoutCandidate & LearnedGroup & { score: number }

const UNLABELLED_RECORDS = 20
const SEEDS = 6

function toSample(each: LabelledRecord, training: TrainingSet): ExampleRecord {
  const values = new Map<string, ExpectedValue>()
  for (const { given } of training.fields) {
    const literal = expectedIn(each, given, training, expectGiven)
    const isShown = literal && presenceScore(each.page, literal) > EXACTNESS.partOfJson
    const expected = isShown ? literal : expectedIn(each, given, training, expectTypedOrGiven)
    if (expected) values.set(given, expected)
  }
  // A record must be large enough to hold its children.
  for (const [list, [child]] of each.children) {
    const inner =
      child && toSample(child, { ...training, labelled: [child], fields: collectFieldNames([child]) })
    for (const [name, expected] of inner?.values ?? []) values.set(`${list}.${name}`, expected)
  }
  return { region: each.page, values }
}

function tryLayout(layout: Layout, samples: ExampleRecord[], training: TrainingSet): LayoutCandidate[] {
  const records = findRecords(layout, training.pages)
  const located = locateExamples(samples, records)
  const own = located.filter((scope) => scope !== undefined)
  if (own.length < 2) return []
  const others = [...records.values()].flat().filter((scope) => !own.includes(scope))
  const coverage = sumBy(located, (scope, at) =>
    sumBy([...(samples[at]?.values.values() ?? [])], (expected) =>
      scope ? presenceScore(scope, expected) : 0,
    ),
  )
  // Markup is what the user saw, and what says most about which items belong to the list.
  const kind = layout.table ? LAYOUT_PRIOR.table : layout.json || layout.regex ? LAYOUT_PRIOR.notMarkup : 0
  return [
    {
      layout,
      labelled: training.labelled.filter((_, index) => located[index]),
      scopes: [...own, ...sampleEvenly(others, UNLABELLED_RECORDS)],
      coverage: coverage / samples.length,
      prior:
        kind +
        LAYOUT_PRIOR.logCount * Math.log(others.length + own.length) -
        LAYOUT_PRIOR.lostRecord * (samples.length - own.length),
    },
  ]
}

/** Whether it is not worth learning the fields of another layout. */
function dominates(best: LearnedLayout, { coverage, prior }: LayoutCandidate): boolean {
  const maxCost = Math.max(...best.fields.map(({ choice }) => choice?.totalCost ?? Infinity))
  const offersNoMore = coverage <= best.coverage && prior <= best.prior
  return (
    prior < best.score ||
    (maxCost < Infinity && coverage < best.coverage - 1) ||
    (maxCost < PLAIN_COST && offersNoMore)
  )
}

export function learnList(training: TrainingSet): LearnedGroup | undefined {
  const samples = training.labelled.map((each) => toSample(each, training))
  const words = training.fields.flatMap(({ given }) => splitWords(given))
  const candidates = proposeLayouts(sampleEvenly(samples, SEEDS), training.pages, words).flatMap((layout) =>
    tryLayout(layout, samples, training),
  )
  const hasChildren = training.labelled.some(({ children }) => children.size > 0)
  const minCoverage = hasChildren ? Math.max(...candidates.map(({ coverage }) => coverage)) : 0
  let best: LearnedLayout | undefined
  for (const candidate of candidates.filter(({ coverage }) => coverage >= minCoverage)) {
    if (best && dominates(best, candidate)) continue
    const { labelled, scopes, prior } = candidate
    const fields = learnFields({ ...training, labelled }, scopes, true)
    const score =
      prior -
      sumBy(fields, ({ choice }) => Math.min(LAYOUT_PRIOR.missingField, choice?.totalCost ?? Infinity))
    if (!best || score > best.score) best = { ...candidate, fields, score }
  }
  return best
}

/** With the list known, one example is enough. */
function learnInLayout(training: TrainingSet, layout: Layout): LearnedGroup {
  const records = findRecords(layout, training.pages)
  const located = locateExamples(
    training.labelled.map((each) => toSample(each, training)),
    records,
  )
  const found = training.labelled.map((each, at): Located[] => {
    const onPage = records.get(each.page) ?? []
    const [first] = onPage
    if (!first) {
      const message = 'the template finds no record on this page'
      throw errorFromIssues('examples_invalid', [{ path: `examples[${each.example}]`, message }])
    }
    const headed = located[at] ? [] : locateByHeading(each, onPage)
    return headed.length > 0 ? headed : [{ labelled: each, scope: located[at] ?? first }]
  })
  // The report goes by the examples' positions, so those that were derived come last.
  const all = [...found.flatMap((each) => each.slice(0, 1)), ...found.flatMap((each) => each.slice(1))]
  const [labelled, known] = [all.map((each) => each.labelled), all.map(({ scope }) => scope)]
  const others = [...records.values()].flat().filter((scope) => !known.includes(scope))
  const scopes = [...known, ...sampleEvenly(others, UNLABELLED_RECORDS)]
  return { layout, fields: learnFields({ ...training, labelled }, scopes, true), labelled, scopes }
}

/** Unless a `layout` says, a list where some example has several records, and otherwise one record a page. */
export function learnGroup(training: TrainingSet, layout?: Layout): LearnedGroup | undefined {
  if (layout && Object.keys(layout).length > 0) return learnInLayout(training, layout)
  if (!layout && training.labelled.some(({ index }) => index > 0)) return learnList(training)
  const own = training.labelled.map(({ page }) => page)
  const scopes = [...own, ...training.pages.filter((page) => !own.includes(page))]
  return { layout: {}, fields: learnFields(training, scopes, false), labelled: training.labelled, scopes }
}
