import type { Lexicon, TokenizedText } from './features.ts'
import { unpack } from './packed.ts'
import type { PositionWeights, RankerModel } from './schema.ts'
import { compileSpanFeatures } from './span-features.ts'
import { overlap, spanText, type Token, type TokenSpan } from './tokens.ts'
import type { SpanCandidate, SpanFinder } from './vote.ts'
import { addWeights, loadWeights, type WeightTable } from './weights.ts'

export interface ScoredSpan extends TokenSpan {
  score: number
}

export interface WeightedPosition extends WeightTable, Omit<PositionWeights, 'weights'> {}

const SHORTLIST_SIZE = 30
/** Where a text may hold several values, each stretch of this many tokens has its own shortlist. */
const WINDOW_TOKENS = 100

/** Scores any span in constant time, from the tokens in and around it and from its length. */
export function spanScorer(
  places: WeightedPosition[],
  lengths: ArrayLike<number>,
  { tokens, columns }: TokenizedText,
): (first: number, last: number) => number {
  const zeros = (): Float64Array => new Float64Array(tokens.length)
  const scores = { first: zeros(), last: zeros(), inside: zeros() }
  for (const place of places) addWeights(scores[place.anchor], place, columns, place.at)
  const { first: opening, last: closing, inside } = scores
  let sum = 0
  for (let at = 0; at < tokens.length; at++) {
    opening[at] = (opening[at] as number) - sum
    sum += inside[at] as number
    closing[at] = (closing[at] as number) + sum
  }
  return (first, last) =>
    (opening[first] as number) + (closing[last] as number) + (lengths[last - first] as number)
}

/** The spans that are worth a closer look. */
export function shortlist(
  scoreOf: (first: number, last: number) => number,
  { length, maxLength, several }: { length: number; maxLength: number; several: boolean },
): ScoredSpan[][] {
  const window = several ? WINDOW_TOKENS : length
  const best = (spans: ScoredSpan[]): ScoredSpan[] =>
    spans.sort((a, b) => b.score - a.score).slice(0, SHORTLIST_SIZE)
  const lists: ScoredSpan[][] = []
  for (let from = 0; from < length; from += window) {
    let spans: ScoredSpan[] = []
    let floor = -Infinity
    for (let first = from; first < Math.min(length, from + window); first++) {
      const limit = Math.min(length, first + maxLength)
      for (let last = first; last < limit; last++) {
        const score = scoreOf(first, last)
        if (score <= floor || spans.push({ first, last, score }) < 2 * SHORTLIST_SIZE) continue
        spans = best(spans)
        floor = spans.at(-1)?.score ?? floor
      }
    }
    lists.push(best(spans))
  }
  return lists
}

/** The odds of a span against there being no value, bounded so that sums stay finite and above 0. */
export function spanOdds({ score }: ScoredSpan): number {
  return Math.exp(Math.max(-200, Math.min(score, 200)))
}

export function totalOdds(spans: ScoredSpan[]): number {
  return spans.reduce((sum, span) => sum + spanOdds(span), 0)
}

/** Where a text may hold several values, a span competes only with those that overlap it. */
function softmaxByOverlap(spans: ScoredSpan[]): SpanCandidate[] {
  return spans.map((span) => {
    const total = 1 + totalOdds(spans.filter((other) => overlap(span, other)))
    return { first: span.first, last: span.last, confidence: spanOdds(span) / total }
  })
}

/** Where it holds one, all compete, and the places that spell the same value pool their chances. */
function softmaxByValue(spans: ScoredSpan[], tokens: Token[]): SpanCandidate[] {
  const total = 1 + totalOdds(spans)
  const byValue = new Map<string, SpanCandidate>()
  for (const span of spans.sort((a, b) => b.score - a.score)) {
    const value = spanText(tokens, span)
    const candidate = byValue.get(value) ?? { first: span.first, last: span.last, confidence: 0 }
    candidate.confidence += spanOdds(span) / total
    byValue.set(value, candidate)
  }
  return [...byValue.values()]
}

export function compileRanker(model: RankerModel, lexicon: Lexicon): SpanFinder {
  const { lengths, several } = model
  const places = model.places.map(({ anchor, at, weights }) => ({
    anchor,
    at,
    ...loadWeights(weights, lexicon),
  }))
  const traitWeights = new Map(unpack(model.traits))
  return (tokenized) => {
    const listFeatures = compileSpanFeatures(tokenized.tokens)
    const size = { length: tokenized.tokens.length, maxLength: lengths.length, several }
    return shortlist(spanScorer(places, lengths, tokenized), size).flatMap((spans) => {
      for (const span of spans)
        for (const trait of listFeatures(span)) span.score += traitWeights.get(trait) ?? 0
      return several ? softmaxByOverlap(spans) : softmaxByValue(spans, tokenized.tokens)
    })
  }
}
