import type { Lexicon, TokenizedText } from './features.ts'
import { compilePatterns } from './patterns.ts'
import type { Detector, Lp2Model, TagRules } from './schema.ts'
import { combineConfidence, type SpanCandidate, type SpanFinder } from './vote.ts'

/** The confidence of a tag at each token that has one. */
type Tags = Map<number, number>

/** How far an unusual length counts against a pair of tags. */
const LENGTH_POWER = 0.05
/** A tag that only completes a value is less sure than one that stands by itself. */
const CONTEXTUAL_WEIGHT = 0.6

function compileTagger(rules: Detector[], lexicon: Lexicon): (tokenized: TokenizedText) => Tags {
  const match = compilePatterns(rules, lexicon)
  return (tokenized) => {
    const tags: Tags = new Map()
    match(tokenized, ({ weight }, at) => {
      tags.set(at, combineConfidence(tags.get(at) ?? 0, weight))
    })
    return tags
  }
}

function compileTag(
  rules: TagRules,
  lexicon: Lexicon,
): (tokenized: TokenizedText) => { sure: Tags; spare: Tags } {
  const [tag, tagInContext] = [
    compileTagger(rules.tagging, lexicon),
    compileTagger(rules.contextual, lexicon),
  ]
  const matchCorrections = compilePatterns(rules.corrections, lexicon)
  return (tokenized) => {
    const placed = tag(tokenized)
    const sure = new Map(placed)
    matchCorrections(tokenized, ({ shift }, at) => {
      const confidence = placed.get(at)
      if (confidence === undefined || !tokenized.tokens[at + shift]) return
      sure.delete(at)
      sure.set(at + shift, Math.max(confidence, sure.get(at + shift) ?? 0))
    })
    return { sure, spare: tagInContext(tokenized) }
  }
}

export function compileLp2({ start, end, lengths }: Lp2Model, lexicon: Lexicon): SpanFinder {
  const [tagStarts, tagEnds] = [compileTag(start, lexicon), compileTag(end, lexicon)]
  return (tokenized) => {
    const [starts, ends] = [tagStarts(tokenized), tagEnds(tokenized)]
    const within = (tags: Tags, from: number, step: number): number[] =>
      lengths.map((_, extra) => from + step * extra).filter((at) => tags.has(at))
    const candidates = new Map<number, SpanCandidate>()
    const pair = (first: number, last: number): void => {
      const opening = starts.sure.get(first) ?? CONTEXTUAL_WEIGHT * (starts.spare.get(first) ?? 0)
      const closing = ends.sure.get(last) ?? CONTEXTUAL_WEIGHT * (ends.spare.get(last) ?? 0)
      const confidence = opening * closing * (lengths[last - first] ?? 0) ** LENGTH_POWER
      candidates.set(first * tokenized.tokens.length + last, { first, last, confidence })
    }
    // A contextual rule only supplies the tag that a sure one still lacks.
    for (const first of starts.sure.keys()) {
      const sure = within(ends.sure, first, 1)
      for (const last of sure.length > 0 ? sure : within(ends.spare, first, 1)) pair(first, last)
    }
    for (const last of ends.sure.keys()) {
      if (within(starts.sure, last, -1).length > 0) continue
      for (const first of within(starts.spare, last, -1)) pair(first, last)
    }
    return [...candidates.values()]
  }
}
