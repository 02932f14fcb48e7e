import type { Lexicon, TokenizedText } from './features.ts'
import { compilePatterns } from './patterns.ts'
import type { BwiModel, Detector } from './schema.ts'
import type { SpanCandidate, SpanFinder } from './vote.ts'

/** The score at which a value is an even bet. */
const EVEN_SCORE = 1
/** Softens the histogram, which few examples leave ragged. */
const LENGTH_POWER = 0.4

function compileBoundary(
  detectors: Detector[],
  lexicon: Lexicon,
): (tokenized: TokenizedText) => Float64Array {
  const match = compilePatterns(detectors, lexicon)
  return (tokenized) => {
    const scores = new Float64Array(tokenized.tokens.length)
    match(tokenized, ({ weight }, at) => {
      scores[at] = (scores[at] as number) + weight
    })
    return scores
  }
}

export function compileBwi({ start, end, lengths }: BwiModel, lexicon: Lexicon): SpanFinder {
  const [scoreStarts, scoreEnds] = [compileBoundary(start, lexicon), compileBoundary(end, lexicon)]
  return (tokenized) => {
    const ends = scoreEnds(tokenized)
    const candidates: SpanCandidate[] = []
    scoreStarts(tokenized).forEach((opening, first) => {
      if (opening === 0) return
      lengths.forEach((share, extra) => {
        const score = Math.sqrt(opening * (ends[first + extra] ?? 0) * share ** LENGTH_POWER)
        const confidence = score / (score + EVEN_SCORE)
        if (score > 0) candidates.push({ first, last: first + extra, confidence })
      })
    })
    return candidates
  }
}
