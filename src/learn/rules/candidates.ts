import { remembering, sumOf } from '../../mine/collections.ts'
import { wordsOfName } from '../../mine/draft/names.ts'
import { likenessTo } from '../values/likeness.ts'
import { fitsOf, type Search, type Seed } from './fits.ts'
import { narrowingsOf } from './narrowing.ts'
import { sourcesOf } from './sources.ts'
import { byPrice, type Candidate, type Case, FIRM_PRICE, isConstant, priorOf, type Task } from './types.ts'

const MOST_SEEDS = 4
const MOST_SOURCES = 120
const MOST_FITTING_SOURCES = 24
const SAMPLED_CASES = 6
const TWIN_MARGIN = 5
const MISS_MARGIN = 2.6

/** How much dearer than a candidate another may be and still win, by what the other cases hold against it. */
function marginOf(candidate: Candidate, { cases, hasTwin }: Task): number {
  const { texts, hits } = candidate
  const likeness = likenessTo(texts.filter((_, index) => hits[index]) as string[])
  const faults = texts.flatMap((text, index) => {
    const { wanted } = cases[index] as Case
    if (wanted) return []
    return wanted === null ? (text ? 3 : 0) : text ? Math.max(0, 0.9 - likeness(text)) : 1
  })
  const evidence =
    faults.length === 0 ? 0 : 0.8 + Math.max(...faults) * 2 + (3 * sumOf(faults, Number)) / faults.length
  return evidence + (evidence > 0 && isConstant(candidate) ? 1.5 : 0) + (hasTwin ? TWIN_MARGIN : 0)
}

function candidatesFrom(search: Search, tried: Set<string>): Candidate[] {
  const { task, seed, hints } = search
  const candidates: Candidate[] = []
  const sources = new Set<string>()
  let fitting = 0
  for (const source of sourcesOf(seed.scope, seed.wanted.items?.[0] ?? seed.wanted, hints)) {
    if (sources.size >= MOST_SOURCES || fitting >= MOST_FITTING_SOURCES) break
    const key = JSON.stringify(source.rule)
    if (source.cost > search.limit || sources.has(key)) continue
    sources.add(key)
    let isFitting = false
    for (const { read, ...option } of fitsOf(source, search).sort(byPrice)) {
      const name = JSON.stringify(option.rule)
      if (option.cost > search.limit || tried.has(name)) continue
      tried.add(name)
      const texts = task.cases.map(read)
      const hits = task.cases.map(({ wanted }, index) => !!wanted && wanted.is(texts[index] ?? ''))
      // Users may type another letter case, but more often they copy.
      const isRecased =
        /\p{L}/u.test(seed.wanted.needle ?? '') &&
        !read(seed)?.includes(/\p{L}+/u.exec(String(seed.wanted.given))?.[0] ?? '')
      const candidate = {
        ...option,
        cost: option.cost + (isRecased ? 2 : 0),
        texts,
        hits,
        place: source.place,
      }
      candidates.push(candidate)
      const misses = task.cases.filter(({ wanted }, index) => wanted && !hits[index]).length
      if (task.exhaustive || misses > task.cases.length / 8) continue
      isFitting = true
      const margin = marginOf(candidate, task)
      search.limit = Math.min(
        search.limit,
        Math.max(
          task.cases.length === 1 ? FIRM_PRICE : 0,
          priorOf(candidate, task) + margin + misses * MISS_MARGIN,
        ),
      )
    }
    if (isFitting) fitting++
  }
  return candidates
}

/** Rules that give at least one of a field's values, with what each gives in every case. */
export function candidatesOf(task: Task): Candidate[] {
  const candidates: Candidate[] = []
  const tried = new Set<string>()
  const labelled = task.cases.filter(({ wanted }) => wanted).slice(0, SAMPLED_CASES)
  let seeds = 0
  for (const [index, each] of task.cases.entries()) {
    // A case that the likeliest rule so far gets right has the same layout, and would add nothing.
    const [likeliest] = candidates.toSorted(byPrice)
    if (!each.wanted || likeliest?.hits[index] || seeds >= MOST_SEEDS) continue
    const data = (each.values ?? []).map(wordsOfName).filter(({ length }) => length < 9)
    const seed = each as Seed
    const search: Search = {
      task,
      seed,
      hints: { words: task.words, data },
      labelled,
      limit: Infinity,
      seen: new Map(),
      cut: new Map(),
      narrowingsOf: remembering((part) => narrowingsOf(part, seed.wanted, task.repeated)),
    }
    const found = candidatesFrom(search, tried)
    if (found.length > 0 || candidates.length > 0) seeds++
    candidates.push(...found)
  }
  return candidates
}
