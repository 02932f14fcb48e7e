import type { TokenizedText } from './features.ts'
import { spanText, type TokenSpan } from './tokens.ts'

export interface SpanCandidate extends TokenSpan {
  /** From 0 to 1. */
  confidence: number
}

export type SpanFinder = (tokenized: TokenizedText) => SpanCandidate[]

/** One finder's candidates by their text. Each is the occurrence with the highest confidence. */
export type Ballot = Map<string, SpanCandidate>

export interface VotedValue {
  value: string
  vote: number
}

/** How much the weaker of two pieces of evidence counts, as they are far from independent. */
const SECOND_EVIDENCE_WEIGHT = 0.4

/** The confidence that two agreeing pieces of evidence give together. */
export function combineConfidence(one: number, other: number): number {
  const surer = Math.min(1, Math.max(one, other))
  return surer + (1 - surer) * Math.min(one, other) * SECOND_EVIDENCE_WEIGHT
}

export function castBallot(find: SpanFinder, tokenized: TokenizedText): Ballot {
  const ballot: Ballot = new Map()
  for (const candidate of find(tokenized).sort((a, b) => b.confidence - a.confidence || a.first - b.first)) {
    const value = spanText(tokenized.tokens, candidate)
    const best = ballot.get(value)
    if (best) best.confidence = combineConfidence(best.confidence, candidate.confidence)
    else ballot.set(value, candidate)
  }
  return ballot
}

/** Values by their weighted vote, best first, without those that overlap a better one. */
export function tally(ballots: Ballot[], weights: number[]): VotedValue[] {
  const totals = new Map<string, VotedValue & TokenSpan>()
  ballots.forEach((ballot, voter) => {
    const weight = weights[voter]
    if (!weight) return
    for (const [value, { first, last, confidence }] of ballot) {
      const total = totals.get(value) ?? { value, first, last, vote: 0 }
      total.vote += weight * confidence
      totals.set(value, total)
    }
  })
  const taken = new Set<number>()
  return [...totals.values()]
    .sort((a, b) => b.vote - a.vote)
    .filter(({ first, last }) => {
      for (let at = first; at <= last; at++) if (taken.has(at)) return false
      for (let at = first; at <= last; at++) taken.add(at)
      return true
    })
}
