import { type Element, isTag } from 'domhandler'
import type { Part } from '../../extract/fields/locate.ts'
import { textOf } from '../../extract/text.ts'
import { shareOf } from '../../mine/collections.ts'
import { wordsOfName } from '../../mine/draft/names.ts'
import type { FieldType } from '../../template/format/field.ts'
import type { Wanted } from '../values/wanted.ts'
import type { Hints } from './hints.ts'
import { narrowingsOf } from './narrowing.ts'
import { type Source, sourcesOf } from './sources.ts'
import { cutter, readerOf, type Trial, trialOf } from './trial.ts'
import { trimsOf } from './trim.ts'
import { byPrice, type Candidate, type Case, combine, type Option, type Task } from './types.ts'

/** A case with a value, from whose page candidates are made. */
type Seed = Case & { wanted: Wanted }

/** A rule that gives the seed's value. */
interface Fit extends Option {
  read(each: Case): string | undefined
}

const MOST_SEEDS = 5
const MOST_SOURCES = 160
const MOST_FITTING_SOURCES = 30
const MOST_TRIMS = 6
const LONGEST_TRIMMED = 1500
/** Sources dearer by this much than a rule that gives every value are not tried. */
const MARGIN = 2.6
const LIST_SPLITTERS = ['[^,]+', '[^;]+', '[^|]+', '[^/]+', '[^·•]+', '[^、，]+']

function trimmed(fit: Fit, text: string, task: Task, { wanted }: Seed, hints: Hints): Fit[] {
  const ranges = text.length > LONGEST_TRIMMED ? [] : wanted.findIn(text).slice(0, 2)
  const trims = ranges.flatMap((range) => trimsOf(text, range, hints)).sort(byPrice)
  const labelled = task.cases.filter((each) => each.wanted).slice(0, 6)
  const fits: Fit[] = []
  let mostHits = 0
  for (const trim of trims) {
    if (fits.length >= MOST_TRIMS && mostHits === labelled.length) break
    const cut = cutter(trim.rule.regex as string)
    if (!wanted.is(cut(text) ?? '')) continue
    const read = (each: Case): string | undefined => cut(fit.read(each))
    const hits = labelled.filter((each) => each.wanted?.is(read(each) ?? '')).length
    // The longer the text, the likelier that an expression finds something else in it.
    const option = combine(combine(fit, trim), { rule: {}, cost: Math.log1p(text.length / 150) })
    if (hits > mostHits || (hits === mostHits && fits.length < MOST_TRIMS)) fits.push({ ...option, read })
    mostHits = Math.max(mostHits, hits)
  }
  return fits
}

function remembering(read: Fit['read']): Fit['read'] {
  const known = new Map<Case, string | undefined>()
  return (each) => (known.has(each) ? known : known.set(each, read(each))).get(each)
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

function listFits(source: Source, { scope, wanted }: Seed, type: FieldType): Fit[] {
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

function fitsOf(source: Source, trial: Trial, task: Task, seed: Seed, hints: Hints): Fit[] {
  const { scope, wanted } = seed
  const whole = trial.reader({})(scope) ?? ''
  if (wanted.findIn(whole).length === 0 && !(wanted.spellings && whole.length > 0 && whole.length < 20_000))
    return []
  const parts = trial.partsIn(scope)
  const hasSteps = parts[0] && source.rule.attr === undefined
  const narrowings = hasSteps
    ? narrowingsOf(parts[0] as Part, wanted, task.repeated)
    : [{ rule: {}, cost: 0 }]
  const base = combine(source, vaguenessOf(parts))
  const tried = narrowings.map((narrowing) => {
    const read = trial.reader(narrowing.rule)
    const fit: Fit = { ...combine(base, narrowing), read: remembering((each) => read(each.scope)) }
    return { fit, text: fit.read(seed) ?? '' }
  })
  const isTrimmable = source.rule.regex === undefined
  return tried.flatMap(({ fit, text }, rank) => {
    if (wanted.is(text)) return fit
    const isRepeat = rank > 0 && text === whole
    return isTrimmable && !isRepeat ? trimmed(fit, text, task, seed, hints) : []
  })
}

function candidatesFrom(seed: Seed, task: Task, hints: Hints, tried: Set<string>): Candidate[] {
  const type = /^(?:number|integer)$/.test(seed.wanted.spellings?.[0]?.type ?? '') ? 'number' : 'string'
  const candidates: Candidate[] = []
  let [sources, fitting, limit] = [0, 0, Infinity]
  for (const source of sourcesOf(seed.scope, seed.wanted.items?.[0] ?? seed.wanted, hints)) {
    if (source.cost > limit || sources >= MOST_SOURCES || fitting >= MOST_FITTING_SOURCES) break
    const key = `${task.cases.indexOf(seed)} ${JSON.stringify(source.rule)}`
    if (tried.has(key)) continue
    tried.add(key)
    sources++
    const fits = seed.wanted.items
      ? listFits(source, seed, type)
      : fitsOf(source, trialOf(source.rule, type), task, seed, hints)
    let isFull = false
    for (const { read, ...option } of fits.sort(byPrice)) {
      const name = JSON.stringify(option.rule)
      if (option.cost > limit || tried.has(name)) continue
      tried.add(name)
      const texts = task.cases.map(read)
      const hits = task.cases.map(({ wanted }, index) => !!wanted && wanted.is(texts[index] ?? ''))
      candidates.push({ ...option, texts, hits, place: source.place })
      if (task.exhaustive || task.cases.some(({ wanted }, index) => wanted && !hits[index])) continue
      isFull = true
      const gaps = shareOf(texts, (text) => text === undefined)
      limit = Math.min(limit, option.cost + (option.risk ?? 0) + MARGIN + gaps * MARGIN)
    }
    if (isFull) fitting++
  }
  return candidates
}

/** Rules that give at least one of a field's values, with what each gives in every case. */
export function candidatesOf(task: Task): Candidate[] {
  const candidates: Candidate[] = []
  const tried = new Set<string>()
  let seeds = 0
  for (const [index, each] of task.cases.entries()) {
    // A case that the likeliest rule so far gets right has the same layout, and would add nothing.
    const [likeliest] = candidates.toSorted(byPrice)
    if (!each.wanted || likeliest?.hits[index] || seeds >= MOST_SEEDS) continue
    const hints = {
      words: task.words,
      data: (each.values ?? []).map(wordsOfName).filter(({ length }) => length < 9),
    }
    const found = candidatesFrom(each as Seed, task, hints, tried)
    if (found.length > 0) seeds++
    candidates.push(...found)
  }
  return candidates
}
