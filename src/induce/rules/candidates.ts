import { memoize, sumBy } from 'es-toolkit'
import { findColumns } from '../../extract/table/columns.ts'
import type { Rule } from '../../template/format/field.ts'
import { splitWords } from '../labels/names.ts'
import { holdsNamedValue } from '../values/named-elements.ts'
import { compileSimilarity } from '../values/similarity.ts'
import { ROBUST_COST, SEARCH_MARGIN, SOURCE_COST } from '../weights.ts'
import { fitRules, type RuleSearch, type Seed } from './fit.ts'
import { listNarrowings } from './narrowing.ts'
import { cacheSource } from './read.ts'
import { findSources } from './sources.ts'
import { byCost, type FieldTask, priorCost, type RuleCandidate, type TrainingCase } from './types.ts'

const MAX_SEEDS = 4
const MAX_SOURCES = 120
const MAX_FITTING_SOURCES = 24
const SAMPLED_CASES = 6

/** How much more than a candidate another may cost and still win, by what the other cases hold against it. */
function searchMargin(candidate: RuleCandidate, { cases, hasTwin }: FieldTask): number {
  const { texts, hits } = candidate
  const similarity = compileSimilarity(texts.filter((_, index) => hits[index]) as string[])
  const faults = texts.flatMap((text, index) => {
    const { expected } = cases[index] as TrainingCase
    if (expected) return []
    return expected === null
      ? text
        ? SEARCH_MARGIN.surplus
        : 0
      : text
        ? Math.max(0, SEARCH_MARGIN.minSimilarity - similarity(text))
        : 1
  })
  const evidence =
    faults.length === 0
      ? 0
      : SEARCH_MARGIN.base +
        Math.max(...faults) * SEARCH_MARGIN.worstFault +
        (SEARCH_MARGIN.meanFault * sumBy(faults, Number)) / faults.length
  return evidence + (hasTwin ? SEARCH_MARGIN.twin : 0)
}

/** Where an example names its element, a source that leads to an equal text elsewhere is right only by chance. */
function compilePlaceTest(source: Rule): (each: TrainingCase) => boolean {
  return ({ scope, expected }) =>
    !expected?.within || holdsNamedValue(cacheSource(source, 'string').partsIn(scope)[0], expected, scope)
}

/** The tables of one list may head a column differently, or not at all, and then only its position finds it. */
function isRenamedColumn({ column }: Rule, seed: Seed, { cases }: FieldTask): boolean {
  const width = seed.scope.row?.columns.length
  return (
    typeof column === 'string' &&
    cases.some(
      ({ scope: { row } }) =>
        row && row.columns.length === width && findColumns(row.columns, column).length === 0,
    )
  )
}

function searchFromSeed(search: RuleSearch, tried: Set<string>): RuleCandidate[] {
  const { task, seed, hints } = search
  const candidates: RuleCandidate[] = []
  const sources = new Set<string>()
  let fitting = 0
  for (const source of findSources(seed.scope, seed.expected.items?.[0] ?? seed.expected, hints)) {
    if (sources.size >= MAX_SOURCES || fitting >= MAX_FITTING_SOURCES) break
    const key = JSON.stringify(source.rule)
    if (source.cost > search.maxCost || sources.has(key)) continue
    sources.add(key)
    const leadsToValue = compilePlaceTest(source.rule)
    if (!leadsToValue(seed) || isRenamedColumn(source.rule, seed, task)) continue
    let isFitting = false
    for (const { read, ...option } of fitRules(source, search).sort(byCost)) {
      const name = JSON.stringify(option.rule)
      if (option.cost > search.maxCost || tried.has(name)) continue
      tried.add(name)
      const texts = task.cases.map(read)
      const hits = task.cases.map(
        (each, index) => !!each.expected?.is(texts[index] ?? '') && leadsToValue(each),
      )
      // Users may type another letter case, but more often they copy.
      const isRecased =
        /\p{L}/u.test(seed.expected.needle ?? '') &&
        !read(seed)?.includes(/\p{L}+/u.exec(String(seed.expected.given))?.[0] ?? '')
      const candidate = {
        ...option,
        cost: option.cost + (isRecased ? SOURCE_COST.otherCase : 0),
        texts,
        hits,
        origin: source.origin,
      }
      candidates.push(candidate)
      const misses = task.cases.filter(({ expected }, index) => expected && !hits[index]).length
      if (task.exhaustive || misses > task.cases.length / 8) continue
      isFitting = true
      const margin = searchMargin(candidate, task)
      search.maxCost = Math.min(
        search.maxCost,
        Math.max(
          task.cases.length === 1 ? ROBUST_COST : 0,
          priorCost(candidate, task) + margin + misses * SEARCH_MARGIN.perMiss,
        ),
      )
    }
    if (isFitting) fitting++
  }
  return candidates
}

/** Rules that give at least one of a field's values, with what each gives in every case. */
export function generateCandidates(task: FieldTask): RuleCandidate[] {
  const candidates: RuleCandidate[] = []
  const tried = new Set<string>()
  const labelled = task.cases.filter(({ expected }) => expected).slice(0, SAMPLED_CASES)
  let seeds = 0
  for (const [index, each] of task.cases.entries()) {
    // A case that the likeliest rule so far gets right has the same layout, and would add nothing.
    const [likeliest] = candidates.toSorted(byCost)
    if (!each.expected || likeliest?.hits[index] || seeds >= MAX_SEEDS) continue
    const data = (each.values ?? []).map(splitWords).filter(({ length }) => length < 9)
    const seed = each as Seed
    const search: RuleSearch = {
      task,
      seed,
      hints: { words: task.words, data },
      labelled,
      maxCost: Infinity,
      seen: new Map(),
      cut: new Map(),
      listNarrowings: memoize((part) => listNarrowings(part, seed.expected, task.repeated)),
    }
    const found = searchFromSeed(search, tried)
    if (found.length > 0 || candidates.length > 0) seeds++
    candidates.push(...found)
  }
  return candidates
}
