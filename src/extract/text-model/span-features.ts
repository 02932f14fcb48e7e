import { startsLine, type Token, type TokenSpan } from './tokens.ts'

// These bound the work for a span in a text that repeats itself.
const MAX_OCCURRENCES = 24
const MAX_REPEATS = 6
const MAX_MENTIONS = 3
/** How many words on each side count as near. */
const NEARBY = 8
/** Words beyond those, up to this many, tell what the passage is about. */
const MAX_DISTANCE = 20
/** How many words on each side of a mention count as near the span itself. */
const NEAR_MENTION = 4

/** A text, indexed for finding its words again. */
interface WordIndex {
  tokens: Token[]
  /** The first positions of each word. */
  occurrences: Map<string, number[]>
  /** For each token, the first of its line. */
  heads: string[]
}

function coarseShape({ text }: Token): string {
  if (/^\p{L}/u.test(text)) return /^\p{Lu}/u.test(text) ? 'A' : 'a'
  return /^\p{Nd}/u.test(text) ? '9' : text
}

const wordAt = (tokens: Token[], at: number): string => tokens[at]?.word ?? ''

/** What bounds a span on each side: a line break, a wide space, or else its neighbour. */
function describeEdges(tokens: Token[], { first, last }: TokenSpan): string {
  const edge = (afterGap: Token | undefined, neighbour: Token | undefined): string => {
    if (!afterGap || !neighbour || startsLine(afterGap)) return 'line'
    return afterGap.gap === 'wide' ? 'wide' : coarseShape(neighbour)
  }
  return `${edge(tokens[first], tokens[first - 1])} ${edge(tokens[last + 1], tokens[last + 1])}`
}

function localFeatures({ tokens, heads }: WordIndex, span: TokenSpan): string[] {
  const { first, last } = span
  const inside = tokens.slice(first, last + 1)
  const words = inside.map(({ word }) => word)
  const outline = inside.map(coarseShape).join('')
  const brief = outline.replace(/(.)\1+/g, '$1+')
  const edges = describeEdges(tokens, span)
  const [before, after] = [wordAt(tokens, first - 1), wordAt(tokens, last + 1)]
  const count = (mark: string): number => words.filter((word) => word === mark).length
  return [
    'any span',
    `text ${words.join(' ')}`,
    `outline ${outline}`,
    `brief outline ${brief}`,
    `edges ${edges}`,
    `outline and edges ${brief} ${edges}`,
    `edges in line ${heads[first]} ${edges}`,
    `outline after ${before} ${brief}`,
    `outline before ${after} ${brief}`,
    `between ${before} ${after}`,
    `line breaks ${inside.slice(1).filter(startsLine).length}`,
    `wide spaces ${inside.slice(1).filter(({ gap }) => gap === 'wide').length}`,
    `open brackets ${count('(') - count(')')}`,
    `text size ${Math.round(Math.log2(tokens.length))}`,
    `tenth of text ${Math.floor((10 * first) / tokens.length)}`,
  ]
}

/** The words on each side, up to `reach` tokens away. */
function surroundings(tokens: Token[], { first, last }: TokenSpan, reach: number): string[] {
  const features: string[] = []
  for (let distance = 1; distance <= reach; distance++) {
    const far = distance > NEARBY ? 'far ' : ''
    features.push(
      `${far}preceded by ${wordAt(tokens, first - distance)}`,
      `${far}followed by ${wordAt(tokens, last + distance)}`,
    )
  }
  return features
}

/** What surrounds the other places of a span's last words, which says as much as what surrounds the span. */
function sharedSurroundings({ tokens, occurrences }: WordIndex, { first, last }: TokenSpan): string[] {
  return (occurrences.get(wordAt(tokens, last)) ?? [])
    .filter((at) => at < first || at > last)
    .slice(0, MAX_MENTIONS)
    .flatMap((at) => {
      let extra = 0
      while (extra < last - first && wordAt(tokens, at - extra - 1) === wordAt(tokens, last - extra - 1))
        extra++
      return surroundings(tokens, { first: at - extra, last: at }, NEAR_MENTION)
    })
}

/** What the rest of the text says: a repeat (`echo` in saved models) is the same words again, a mention only the last of them. */
function repeatFeatures({ tokens, occurrences, heads }: WordIndex, { first, last }: TokenSpan): string[] {
  const inside = tokens.slice(first, last + 1)
  const word = (at: number): string => wordAt(tokens, at)
  const elsewhere = (sought: string): number[] =>
    (occurrences.get(sought) ?? []).filter((at) => at < first || at > last)
  const repeats = elsewhere(word(first))
    .filter((at) => inside.every((token, offset) => word(at + offset) === token.word))
    .slice(0, MAX_REPEATS)
  const strays = (at: number): number => Math.min(2, Math.max(0, elsewhere(word(at)).length - repeats.length))
  const alsoInLowerCase = inside.filter(
    (token) =>
      coarseShape(token) === 'A' &&
      elsewhere(token.word).some((at) => coarseShape(tokens[at] as Token) === 'a'),
  )
  return [
    `echoes ${Math.min(3, repeats.length)}`,
    `earlier echo ${(repeats[0] ?? first) < first}`,
    `end words elsewhere ${strays(first)} ${strays(last)}`,
    `also in lower case ${Math.min(2, alsoInLowerCase.length)}`,
    ...repeats.flatMap((at) => [
      `echo in line ${heads[at]}`,
      `echo after ${word(at - 1)}`,
      `echo before ${word(at + inside.length)}`,
      `echo edges ${describeEdges(tokens, { first: at, last: at + last - first })}`,
    ]),
    ...elsewhere(word(last))
      .slice(0, MAX_REPEATS)
      .flatMap((at) => [
        `mention in line ${heads[at]}`,
        `mention after ${word(at - 1) === word(last - 1) ? 'the same' : word(at - 1)}`,
        `mention before ${word(at + 1)}`,
      ]),
  ]
}

/** Gives a function that says what is true of a span as a whole. Saved models name these traits. */
export function compileSpanFeatures(tokens: Token[]): (span: TokenSpan) => string[] {
  const text: WordIndex = { tokens, occurrences: new Map(), heads: [] }
  tokens.forEach((token, at) => {
    const positions = text.occurrences.get(token.word)
    if (!positions) text.occurrences.set(token.word, [at])
    else if (positions.length < MAX_OCCURRENCES) positions.push(at)
    text.heads.push(startsLine(token) ? token.word : (text.heads[at - 1] as string))
  })
  return (span) => [
    ...new Set([
      ...localFeatures(text, span),
      ...surroundings(tokens, span, MAX_DISTANCE),
      ...repeatFeatures(text, span),
      ...sharedSurroundings(text, span),
    ]),
  ]
}
