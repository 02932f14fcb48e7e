import type { Passage } from './features.ts'
import { type Span, spanText } from './tokens.ts'

export interface Candidate extends Span {
  /** From 0 to 1. */
  confidence: number
}

export type Finder = (passage: Passage) => Candidate[]

/** One finder's candidates by their text. Each stands where it was surest. */
export type Ballot = Map<string, Candidate>

export interface Answer {
  value: string
  vote: number
}

/** What the lesser of two signs of one thing counts for, as they are far from independent. */
const SECOND_SIGN_WORTH = 0.4

/** The confidence that two agreeing signs give together. */
export function together(one: number, other: number): number {
  const surer = Math.min(1, Math.max(one, other))
  return surer + (1 - surer) * Math.min(one, other) * SECOND_SIGN_WORTH
}

export function ballotOf(find: Finder, passage: Passage): Ballot {
  const ballot: Ballot = new Map()
  for (const candidate of find(passage).sort((a, b) => b.confidence - a.confidence || a.first - b.first)) {
    const value = spanText(passage.tokens, candidate)
    const best = ballot.get(value)
    if (best) best.confidence = together(best.confidence, candidate.confidence)
    else ballot.set(value, candidate)
  }
  return ballot
}

/** Values by their weighted vote, best first, without those that overlap a better one. */
export function tally(ballots: Ballot[], weights: number[]): Answer[] {
  const totals = new Map<string, Answer & Span>()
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
