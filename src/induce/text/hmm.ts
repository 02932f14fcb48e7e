import type { Feature } from '../../extract/text-model/features.ts'
import type { HmmModel } from '../../extract/text-model/schema.ts'
import { countInto, maxValueLength, type TextExample, type TextTrainingSet } from './examples.ts'
import { rounded, serializeWeights } from './serialize.ts'

type Role = HmmModel['states'][number]['role']

const CONTEXT = 2
/** Values up to this length have a path of their own. Longer ones share a path with a loop. */
const OWN_PATHS = 3
const MAX_EMISSIONS = 350
/** What a state emits, each with the power that offsets its overlap with the others. */
const EMITTED: [Feature, number][] = [
  ['word', 0.6],
  ['shapePair', 0.4],
  ['spacedShape', 0.4],
  ['familiarity', 0.4],
  ['lineHead', 0.2],
  ['cue', 0.2],
  ['lineNumber', 0.15],
]
/** How much of a state's own counts, and then of its family's, gives way to the broader estimate. */
const SHRINKAGE = 3

const repeat = (role: Role, count: number): Role[] => Array.from({ length: count }, () => role)
const OUTSIDE: Role[] = ['background', ...repeat('prefix', CONTEXT), ...repeat('suffix', CONTEXT)]
const PATHS = Array.from({ length: OWN_PATHS + 1 }, (_, extra): Role[] => [
  'first',
  ...repeat('target', extra),
])
/** Of each state, by its number. */
const ROLES = [...OUTSIDE, ...PATHS.flat()]
const PATH_STARTS = [...ROLES.keys()].filter((state) => ROLES[state] === 'first')

/** The labels fix each token's state, so that training is counting. */
function labelStates({ tokenized, spans }: TextExample): Uint8Array {
  const states = new Uint8Array(tokenized.tokens.length)
  for (let distance = CONTEXT; distance >= 1; distance--) {
    for (const { last } of spans) states[last + distance] = CONTEXT + distance
    for (const { first } of spans) states[first - distance] = distance
  }
  for (const { first, last } of spans) {
    const path = Math.min(last - first, OWN_PATHS)
    const start = PATH_STARTS[path] as number
    for (let at = first; at < last; at++) states[at] = start + Math.min(at - first, path - 1)
    states[last] = start + path
  }
  return states
}

type Counts = Map<number, number>

const totalCount = (counts: Counts): number => [...counts.values()].reduce((sum, count) => sum + count, 0)

/** Witten-Bell smoothing: the more varied the counts, the more is left for what they did not see. */
function smoothed(counts: Counts): { reserve: number; shareOf(id: number): number } {
  const reserved = SHRINKAGE * counts.size || 1
  const whole = totalCount(counts) + reserved
  return { reserve: reserved / whole, shareOf: (id) => (counts.get(id) ?? 0) / whole }
}

interface Emission {
  id: number
  /** What this value adds to the log odds of one that the state never emitted. */
  odds: number
  /** How often it matters. */
  share: number
}

/** For each state, the log odds against the background of an unseen value, and the values seen. */
function estimateEmissions(
  examples: TextExample[],
  paths: Uint8Array[],
  feature: Feature,
): { base: number; seen: Emission[] }[] {
  const own = ROLES.map((): Counts => new Map())
  const [targets, overall]: [Counts, Counts] = [new Map(), new Map()]
  const isTarget = (state: number): boolean => state >= OUTSIDE.length
  examples.forEach(({ tokenized }, index) => {
    tokenized.columns[feature].forEach((id, at) => {
      const state = paths[index]?.[at] as number
      countInto(overall, id)
      if (state === 0) return
      countInto(own[state] as Counts, id)
      if (isTarget(state)) countInto(targets, id)
    })
  })
  const tokens = totalCount(overall)
  return own.map((counts, state) => {
    const [near, family] = [smoothed(counts), smoothed(isTarget(state) ? targets : new Map())]
    const floor = near.reserve * family.reserve
    const seen = [...(isTarget(state) ? targets : counts).keys()].map((id) => {
      const share = near.shareOf(id) + near.reserve * family.shareOf(id)
      const usualShare = (overall.get(id) as number) / tokens
      return { id, share, odds: Math.log(1 + share / (floor * usualShare)) }
    })
    return { base: Math.log(floor), seen }
  })
}

/** A hidden Markov model with shrinkage (Freitag and McCallum). */
export function trainHmm({ examples, lexicon }: TextTrainingSet): HmmModel {
  const paths = examples.map(labelStates)
  const transitions = ROLES.map((): Counts => new Map())
  for (const path of paths) {
    // A text begins and ends in the background, so that every state seen has a way in and a way out.
    for (let at = 0; at <= path.length; at++)
      countInto(transitions[path[at - 1] ?? 0] as Counts, path[at] ?? 0)
  }
  const emissions = EMITTED.map(([feature, power]) => ({
    power,
    byState: estimateEmissions(examples, paths, feature),
  }))
  const states = ROLES.map((role, state) => {
    const counts = transitions[state] as Counts
    const next = [...counts].map(([to, count]): [number, number] => [
      to,
      rounded(Math.log(count / totalCount(counts))),
    ])
    const base = emissions.reduce((sum, { power, byState }) => sum + power * (byState[state]?.base ?? 0), 0)
    const weights = emissions
      .flatMap(({ power, byState }) =>
        (byState[state]?.seen ?? []).map((seen) => ({ ...seen, odds: power * seen.odds })),
      )
      .sort((a, b) => b.share * b.odds - a.share * a.odds)
      .slice(0, MAX_EMISSIONS)
      .map(({ id, odds }): [number, number] => [id, odds])
    return { role, next, base: rounded(base), emits: serializeWeights(weights, lexicon) }
  })
  return { method: 'hmm', states, maxLength: maxValueLength(examples) }
}
