import { startsLine, type Token } from './tokens.ts'

/** `everyday`: the training texts have it in lower case. `known`: several have it, but only with a capital. */
export type Familiarity = 'everyday' | 'known' | 'new'

/** A token with what surrounds it. */
interface TokenContext {
  token: Token
  shape: string
  previous?: TokenContext
  next?: TokenContext
  line: Line
  /** The nearest word or number before the token. */
  cue: string
  familiarity: Familiarity
}

interface Line {
  number: number
  /** Its first word. */
  head: string
  length: number
  above?: Line
  below?: Line
}

const SHAPES: [RegExp, string][] = [
  [/^\p{Ll}[\p{Ll}\p{M}]*$/u, 'aa'],
  [/^\p{Lu}\p{M}*$/u, 'A'],
  [/^\p{Lu}[\p{Lu}\p{M}]+$/u, 'AA'],
  [/^\p{Lu}/u, 'Aa'],
  [/^\p{Ll}/u, 'aA'],
  [/^\p{L}/u, 'caseless'],
]

function wordShape({ text, word }: Token): string {
  for (const [pattern, shape] of SHAPES) if (pattern.test(text)) return shape
  return word.replace(/\p{Nd}/gu, '9').slice(0, 8)
}

function classifyToken(shape: string): string {
  if (/^[Aac]/.test(shape)) return 'word'
  return shape.startsWith('9') ? 'number' : 'punctuation'
}

function classifyCase(shape: string): string {
  if (shape.startsWith('A')) return 'capital'
  return shape.startsWith('a') ? 'lower' : 'none'
}

const gapAfter = ({ next }: TokenContext): string => next?.token.gap ?? 'paragraph'
const magnitude = (count: number): string => String(Math.round(1.5 * Math.log2(count)))

/** Every feature of a token. Saved models name these, so a change of meaning needs a new model version. */
const FEATURE_FUNCTIONS = {
  word: ({ token }) => token.word,
  kind: ({ shape }) => classifyToken(shape),
  case: ({ shape }) => classifyCase(shape),
  shape: ({ shape }) => shape,
  gapBefore: ({ token }) => token.gap,
  gapAfter,
  lineHead: ({ line }) => line.head,
  familiarity: ({ shape, familiarity }) => `${familiarity} ${classifyCase(shape)}`,
  lineEdge: ({ token, next }) =>
    `${startsLine(token) ? 'first' : 'later'} ${!next || startsLine(next.token) ? 'last' : 'earlier'}`,
  cue: ({ cue }) => cue,
  beginning: ({ token }) => token.word.slice(0, 3),
  ending: ({ token }) => token.word.slice(-2),
  spacedShape: (at) => `${at.token.gap} ${at.shape} ${gapAfter(at)}`,
  shapePair: ({ previous, token, shape }) => `${previous?.shape ?? ''} ${token.gap} ${shape}`,
  wordPair: ({ previous, token }) => `${previous?.token.word ?? ''} ${token.word}`,
  lineNumber: ({ line }) => magnitude(line.number),
  lineLength: ({ line }) => magnitude(line.length),
  headAbove: ({ line }) => line.above?.head ?? '',
  headBelow: ({ line }) => line.below?.head ?? '',
} satisfies Record<string, (context: TokenContext) => string>

export type Feature = keyof typeof FEATURE_FUNCTIONS
export const FEATURES = Object.keys(FEATURE_FUNCTIONS) as Feature[]

interface FeatureValue {
  feature: Feature
  value: string
}

/** Numbers the values of features from 1. */
export class Lexicon {
  private readonly entries: FeatureValue[] = [{ feature: 'word', value: '' }]
  private readonly ids = new Map<Feature, Map<string, number>>()

  add(feature: Feature, value: string): number {
    let ids = this.ids.get(feature)
    if (!ids) {
      ids = new Map()
      this.ids.set(feature, ids)
    }
    const id = ids.get(value) ?? this.entries.push({ feature, value }) - 1
    ids.set(value, id)
    return id
  }

  /** One more than the highest id. */
  get size(): number {
    return this.entries.length
  }

  entryOf(id: number): FeatureValue {
    return this.entries[id] as FeatureValue
  }

  idsOf(feature: Feature): ReadonlyMap<string, number> | undefined {
    return this.ids.get(feature)
  }
}

/** For each feature, the lexicon's id of its value at each token; 0 where the lexicon lacks it. */
export type FeatureColumns = Record<Feature, Int32Array>

export interface TokenizedText {
  tokens: Token[]
  columns: FeatureColumns
}

interface Vocabulary {
  lexicon: Lexicon
  familiarityOf(word: string): Familiarity
  /** Whether unseen values join the lexicon, as they do in training. */
  grows: boolean
}

function buildContexts(tokens: Token[], vocabulary: Vocabulary): TokenContext[] {
  let line: Line = { number: 0, head: '', length: 0 }
  let previous: TokenContext | undefined
  let cue = ''
  return tokens.map((token) => {
    if (startsLine(token)) {
      line.below = { number: line.number + 1, head: '', length: 0, above: line }
      line = line.below
    }
    const shape = wordShape(token)
    const familiarity = vocabulary.familiarityOf(token.word)
    const context: TokenContext = { token, shape, previous, next: undefined, line, cue, familiarity }
    const kind = classifyToken(shape)
    if (kind !== 'punctuation') {
      cue = kind === 'word' ? token.word : shape
      line.head ||= cue
    }
    line.length++
    if (previous) previous.next = context
    previous = context
    return context
  })
}

export function computeFeatures(tokens: Token[], vocabulary: Vocabulary): TokenizedText {
  const { lexicon, grows } = vocabulary
  const contexts = buildContexts(tokens, vocabulary)
  const columns = {} as FeatureColumns
  for (const feature of FEATURES) {
    const column = new Int32Array(tokens.length)
    columns[feature] = column
    const ids = lexicon.idsOf(feature)
    if (!ids && !grows) continue
    const read = FEATURE_FUNCTIONS[feature]
    contexts.forEach((context, at) => {
      const value = read(context)
      column[at] = ids?.get(value) ?? (grows ? lexicon.add(feature, value) : 0)
    })
  }
  return { tokens, columns }
}
