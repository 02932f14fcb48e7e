import type { Lexicon, Passage } from './features.ts'
import { compileMatcher } from './patterns.ts'
import type { BwiModel, Detector } from './shapes.ts'
import type { Candidate, Finder } from './vote.ts'

/** The score at which a value is an even bet. */
const EVEN_SCORE = 1
/** Softens the histogram, which few examples leave ragged. */
const LENGTH_POWER = 0.4

function compileBoundary(detectors: Detector[], lexicon: Lexicon): (passage: Passage) => Float64Array {
  const match = compileMatcher(detectors, lexicon)
  return (passage) => {
    const scores = new Float64Array(passage.tokens.length)
    match(passage, ({ weight }, at) => {
      scores[at] = (scores[at] as number) + weight
    })
    return scores
  }
}

export function compileBwi({ start, end, lengths }: BwiModel, lexicon: Lexicon): Finder {
  const [scoreStarts, scoreEnds] = [compileBoundary(start, lexicon), compileBoundary(end, lexicon)]
  return (passage) => {
    const ends = scoreEnds(passage)
    const candidates: Candidate[] = []
    scoreStarts(passage).forEach((opening, first) => {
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
