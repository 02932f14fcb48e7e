import { errorFromIssues, GleaneryError, type Issue } from '../../errors.ts'
import {
  computeFeatures,
  type Familiarity,
  Lexicon,
  type TokenizedText,
} from '../../extract/text-model/features.ts'
import { MAX_VALUE_TOKENS, type TextModel } from '../../extract/text-model/schema.ts'
import { spanText, type Token, type TokenSpan, tokenize } from '../../extract/text-model/tokens.ts'
import type { Span as Label } from '../examples/shapes.ts'
import { rounded } from './serialize.ts'

const MAX_TOKENS = 1_000_000
const MAX_LISTED_WORDS = 4000
const MAX_WORD_LENGTH = 24
const KNOWN_IN_TEXTS = 3
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2

export interface LabelledText {
  text: string
  spans: Label[]
  /** Fields of which this text says nothing. Any other field without a span is absent from it. */
  unlabelled?: string[]
}

/** A text with the spans and the distinct texts of one field's values. */
export interface TextExample {
  tokenized: TokenizedText
  spans: TokenSpan[]
  values: Set<string>
}

/** What a learner is given for one field. */
export interface TextTrainingSet {
  examples: TextExample[]
  lexicon: Lexicon
  /** Whether a text may hold several values that are all wanted. */
  several: boolean
}

interface TokenizedCorpus {
  tokenizedTexts: TokenizedText[]
  lexicon: Lexicon
  words: TextModel['words']
}

export function countInto<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount)
}

function collectWords(tokens: Token[]): { all: Set<string>; lower: Set<string> } {
  const words = tokens.filter(({ word }) => word.length <= MAX_WORD_LENGTH && /^\p{L}\S*$/u.test(word))
  return {
    all: new Set(words.map(({ word }) => word)),
    lower: new Set(words.filter(({ text }) => !/^\p{Lu}/u.test(text)).map(({ word }) => word)),
  }
}

function mostFrequent(counts: Map<string, number>, minCount: number): Set<string> {
  const often = [...counts].filter(([, count]) => count >= minCount).sort((a, b) => b[1] - a[1])
  return new Set(often.slice(0, MAX_LISTED_WORDS).map(([word]) => word))
}

export function tokenizeCorpus(texts: LabelledText[]): TokenizedCorpus {
  let size = 0
  const withWords = texts.map(({ text }) => {
    const tokens = tokenize(text)
    size += tokens.length
    if (size > MAX_TOKENS) {
      throw new GleaneryError('too_large', `the texts hold over ${MAX_TOKENS} words and marks; use fewer`)
    }
    return { tokens, ...collectWords(tokens) }
  })
  const [anyCase, lowerCase] = [new Map<string, number>(), new Map<string, number>()]
  for (const { all, lower } of withWords) {
    for (const word of all) countInto(anyCase, word)
    for (const word of lower) countInto(lowerCase, word)
  }
  const [everyday, known] = [mostFrequent(lowerCase, 1), mostFrequent(anyCase, KNOWN_IN_TEXTS)]
  const lexicon = new Lexicon()
  const tokenizedTexts = withWords.map(({ tokens, lower }) => {
    // A text's own words are left out of the counts, as those of an unseen text will be.
    const getFamiliarity = (word: string): Familiarity => {
      if (everyday.has(word) && (lowerCase.get(word) ?? 0) > Number(lower.has(word))) return 'everyday'
      return known.has(word) && (anyCase.get(word) ?? 0) > KNOWN_IN_TEXTS ? 'known' : 'new'
    }
    return computeFeatures(tokens, { lexicon, familiarityOf: getFamiliarity, grows: true })
  })
  const words = {
    everyday: [...everyday].join(' '),
    known: [...known].filter((word) => !everyday.has(word)).join(' '),
  }
  return { tokenizedTexts, lexicon, words }
}

/** The tokens that a label touches. */
function tokensUnder(tokens: Token[], { start, end }: Label): TokenSpan {
  return {
    first: tokens.findIndex((token) => token.end > start),
    last: tokens.findLastIndex((token) => token.start < end),
  }
}

function labelError(label: Label, text: string, tokens: Token[]): string | undefined {
  const { start, end } = label
  if (start < 0 || start >= end || end > text.length) {
    return `${start} to ${end} is not a stretch of the text, which has ${text.length} characters`
  }
  if (text.slice(start, end).trim() === '') return `${start} to ${end} holds only white space`
  const { first, last } = tokensUnder(tokens, label)
  if (last - first < MAX_VALUE_TOKENS) return undefined
  return `this value of ${label.field} has ${last - first + 1} words and marks, and the limit is ${MAX_VALUE_TOKENS}`
}

export function checkLabels(texts: LabelledText[], tokenizedTexts: TokenizedText[]): void {
  const issues = texts.flatMap(({ text, spans }, index) =>
    spans.flatMap((label, at): Issue[] => {
      const message = labelError(label, text, (tokenizedTexts[index] as TokenizedText).tokens)
      return message ? [{ path: `examples[${index}].spans[${at}]`, message }] : []
    }),
  )
  if (issues.length > 0) throw errorFromIssues('examples_invalid', issues.slice(0, 20))
}

export function buildExamples(
  field: string,
  texts: LabelledText[],
  tokenizedTexts: TokenizedText[],
): TextExample[] {
  // A copy of a text teaches nothing, and would flatter the validation.
  const seen = new Set<string>()
  return texts.flatMap(({ text, spans: labels, unlabelled }, index) => {
    if (unlabelled?.includes(field) || seen.has(text)) return []
    seen.add(text)
    const tokenized = tokenizedTexts[index] as TokenizedText
    const own = labels
      .filter((label) => label.field === field)
      .sort((a, b) => a.start - b.start || b.end - a.end)
    const spans: TokenSpan[] = []
    for (const label of own) {
      const span = tokensUnder(tokenized.tokens, label)
      if (span.first > (spans.at(-1)?.last ?? -1)) spans.push(span)
    }
    // As labelled, so that a label that cuts a word in two counts against the expected F1.
    const values = own.map(({ start, end }) => tokenize(text.slice(start, end)))
    return {
      tokenized,
      spans,
      values: new Set(values.map((tokens) => spanText(tokens, { first: 0, last: tokens.length - 1 }))),
    }
  })
}

/** The longest value to look for: a little past the longest seen. */
export function maxValueLength(examples: TextExample[]): number {
  const longest = examples
    .flatMap(({ spans }) => spans)
    .reduce((most, { first, last }) => Math.max(most, last - first + 1), 1)
  return Math.min(MAX_VALUE_TOKENS, longest + 1)
}

/** How usual each length is, as a share of the most usual. */
export function lengthHistogram(examples: TextExample[]): number[] {
  const counts = new Map<number, number>()
  for (const { spans } of examples) for (const { first, last } of spans) countInto(counts, last - first)
  const most = Math.max(1, ...counts.values())
  return Array.from({ length: maxValueLength(examples) }, (_, extra) =>
    rounded(((counts.get(extra) ?? 0) + 0.1) / (most + 0.1)),
  )
}

/** Spreads whole numbers evenly from 0 to 1. It replaces random numbers, so that training is repeatable. */
export function quasiRandom(step: number): number {
  return (step * GOLDEN_RATIO) % 1
}

/** At most `size` of the items, evenly spread. */
export function evenSample<Item>(items: Item[], size: number): Item[] {
  const stride = Math.max(1, items.length / size)
  return Array.from(
    { length: Math.min(size, items.length) },
    (_, index) => items[Math.floor(index * stride)] as Item,
  )
}
