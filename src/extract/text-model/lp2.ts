import type { Lexicon, Passage } from './features.ts'
import { compileMatcher } from './patterns.ts'
import type { Detector, Lp2Model, TagRules } from './shapes.ts'
import type { Candidate, Finder } from './vote.ts'

/** The confidence of a tag at each token that has one. */
export type Tags = Map<number, number>

/** What a further rule that agrees counts for. */
const AGREEMENT_WORTH = 0.3
/** How far an unusual length counts against a pair of tags. */
const LENGTH_POWER = 0.1

export function compileTagger(rules: Detector[], lexicon: Lexicon): (passage: Passage) => Tags {
  const match = compileMatcher(rules, lexicon)
  return (passage) => {
    const tags: Tags = new Map()
    match(passage, ({ weight }, at) => {
      const earlier = tags.get(at) ?? 0
      const [low, high] = [Math.min(earlier, weight), Math.min(1, Math.max(earlier, weight))]
      tags.set(at, high + (1 - high) * low * AGREEMENT_WORTH)
    })
    return tags
  }
}

function compileTag(rules: TagRules, lexicon: Lexicon): (passage: Passage) => { sure: Tags; spare: Tags } {
  const [tag, tagInContext] = [
    compileTagger(rules.tagging, lexicon),
    compileTagger(rules.contextual, lexicon),
  ]
  const matchCorrections = compileMatcher(rules.corrections, lexicon)
  return (passage) => {
    const placed = tag(passage)
    const sure = new Map(placed)
    matchCorrections(passage, ({ shift }, at) => {
      const confidence = placed.get(at)
      if (confidence === undefined || !passage.tokens[at + shift]) return
      sure.delete(at)
      sure.set(at + shift, Math.max(confidence, sure.get(at + shift) ?? 0))
    })
    return { sure, spare: tagInContext(passage) }
  }
}

export function compileLp2({ start, end, lengths }: Lp2Model, lexicon: Lexicon): Finder {
  const [tagStarts, tagEnds] = [compileTag(start, lexicon), compileTag(end, lexicon)]
  return (passage) => {
    const [starts, ends] = [tagStarts(passage), tagEnds(passage)]
    const candidates: Candidate[] = []
    for (const first of new Set([...starts.sure.keys(), ...starts.spare.keys()])) {
      lengths.forEach((share, extra) => {
        const last = first + extra
        const [opening, closing] = [starts.sure.get(first), ends.sure.get(last)]
        if (opening === undefined && closing === undefined) return
        const both = (opening ?? starts.spare.get(first) ?? 0) * (closing ?? ends.spare.get(last) ?? 0)
        if (both > 0) candidates.push({ first, last, confidence: both * share ** LENGTH_POWER })
      })
    }
    return candidates
  }
}
