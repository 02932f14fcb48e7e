import type { Lexicon } from './features.ts'
import type { HmmModel } from './schema.ts'
import type { SpanCandidate, SpanFinder } from './vote.ts'
import { addWeights, loadWeights } from './weights.ts'

/** Log odds at which a value is as likely right as wrong. Features overlap, so the odds overstate. */
const EVEN_ODDS = 12

type State = HmmModel['states'][number]

/** The likeliest state of each token, starting from any state outside a value. */
function viterbi(states: State[], emissions: Float64Array[], length: number): Uint8Array {
  const cameFrom = new Uint8Array(length * states.length)
  const transitions = states.flatMap(({ next }, from) => next.map(([to, cost]) => ({ from, to, cost })))
  let scores = Float64Array.from(states, ({ role }) =>
    role === 'first' || role === 'target' ? -Infinity : 0,
  )
  let following = new Float64Array(states.length)
  for (let at = 0; at < length; at++) {
    following.fill(-Infinity)
    for (const { from, to, cost } of transitions) {
      const score = (scores[from] as number) + cost + (emissions[to]?.[at] as number)
      if (score > (following[to] as number)) {
        following[to] = score
        cameFrom[at * states.length + to] = from
      }
    }
    ;[scores, following] = [following, scores]
  }
  const path = new Uint8Array(length)
  let state = scores.indexOf(Math.max(...scores))
  for (let at = length - 1; at >= 0; at--) {
    path[at] = state
    state = cameFrom[at * states.length + state] as number
  }
  return path
}

export function compileHmm({ states, maxLength }: HmmModel, lexicon: Lexicon): SpanFinder {
  const emitters = states.map(({ base, emits }) => ({ base, table: loadWeights(emits, lexicon) }))
  return ({ tokens, columns }) => {
    const emissions = emitters.map(({ base, table }) => {
      const scores = new Float64Array(tokens.length).fill(base)
      addWeights(scores, table, columns)
      return scores
    })
    const path = viterbi(states, emissions, tokens.length)
    const roleAt = (at: number): State['role'] | undefined => states[path[at] ?? -1]?.role
    const candidates: SpanCandidate[] = []
    for (let first = 0; first < tokens.length; first++) {
      if (roleAt(first) !== 'first') continue
      let [from, last] = [first, first]
      while (roleAt(from - 1) === 'prefix') from--
      while (roleAt(last + 1) === 'target') last++
      let to = last
      while (roleAt(to + 1) === 'suffix') to++
      let odds = 0
      for (let at = from; at <= to; at++) {
        const state = path[at] as number
        const transition = states[path[at - 1] ?? 0]?.next.find(([next]) => next === state)
        odds += (emissions[state]?.[at] as number) + (transition?.[1] ?? 0)
      }
      if (odds > 0 && last - first < maxLength) {
        candidates.push({ first, last, confidence: odds ** 2 / (odds ** 2 + EVEN_ODDS ** 2) })
      }
    }
    return candidates
  }
}
