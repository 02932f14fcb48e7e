import { readText, rejectQuery } from '../input.ts'
import { MAX_QUERY_LENGTH } from '../limits.ts'
import { STOP_WORDS } from './grammar.ts'
import { foldWords } from './letters.ts'
import { areThousands } from './thousands.ts'
import {
  areInitials,
  isDigit,
  MAX_JOINED_LENGTH,
  MIN_JOINED_DIGITS,
  shortenWord,
  splitCode,
  splitWords,
  type Word,
} from './words.ts'

/** A word that a record must hold. */
export interface Term {
  /** A `symbol` is a word with its signs, as C++. A `spaceless` term is one or two characters, anywhere in a run. */
  kind: Word['kind'] | 'symbol'
  text: string
  /** The last word may not have been typed to its end. */
  isPrefix: boolean
  /** For a part of a word such as wi-fi, the whole of it, which will do instead. */
  compound?: { text: string; isPrefix: boolean }
}

/** The variants of `q`. A search uses only one of them, so that hits, total and facets agree. */
export interface TextQuery {
  terms: Term[]
  /** With a code's spaces left out. Used if it matches more of the collection. */
  joinedTerms?: Term[]
  /** With codes in parts, and no stop words. Used if nothing in the collection matches otherwise. */
  looseTerms?: Term[]
}

/** Meilisearch tries so many neighbours as one word. */
const MAX_COMPOUND_PARTS = 3
/** From this length on, letters are a word rather than a piece of a code. */
const MIN_WORD_LENGTH = 4

/** Words that were typed with no space between them, or that are read as if they had been. */
type WordGroup = Word[]

function groupWords(words: Word[], joins: (word: Word, before: Word) => boolean): WordGroup[] {
  const groups: WordGroup[] = []
  for (const [position, word] of words.entries()) {
    const before = words[position - 1]
    if (before && word.separator && joins(word, before)) groups.at(-1)?.push(word)
    else groups.push([word])
  }
  return groups
}

function isRealWord({ kind, text }: Word): boolean {
  return kind === 'plain' && text.length >= MIN_WORD_LENGTH
}

/** Whether its words, each by itself, already find it written as one, as `iphone` and `15` find iPhone15. */
function isFoundByParts(group: WordGroup): boolean {
  return splitCode(group.map(({ text }) => text).join('')).join() === group.map(({ text }) => text).join()
}

/** Pairs that cover a run. They overlap as little as they can, so that 北京饭店 finds 北京国际饭店. */
function toBigrams(run: string): string[] {
  const characters = [...run]
  const pairs: string[] = []
  for (let end = 2; end < characters.length; end += 2) pairs.push(characters.slice(end - 2, end).join(''))
  return [...pairs, characters.slice(-2).join('')]
}

class TermBuilder {
  readonly #folded: string
  readonly #last: Word | undefined

  constructor(folded: string, last: Word | undefined) {
    this.#folded = folded
    this.#last = last
  }

  /** A term for each word. */
  split(group: WordGroup, isLoose = false): Term[] {
    return group.flatMap((word): Term[] => {
      const { kind, start, suffix } = word
      if (kind === 'spaceless') return toBigrams(word.text).map((text) => ({ kind, text, isPrefix: false }))
      const text = shortenWord(word.text)
      const isPrefix = word === this.#last
      if (suffix && !(isLoose && isRealWord(word)))
        return [{ kind: 'symbol', text: text + suffix, isPrefix: false }]
      if (kind === 'plain' && /(?:^|[\s(",])\.$/.test(this.#folded.slice(0, start)))
        return [{ kind: 'symbol', text: `.${text}`, isPrefix }]
      return [{ kind, text, isPrefix }]
    })
  }

  /** One term for all the words, where a record's words would be joined too. */
  join(group: WordGroup): Term[] | undefined {
    const text = group.map((word) => word.text).join('')
    const isShortNumber =
      text.length < MIN_JOINED_DIGITS && [...text].every(isDigit) && !areThousands(group[0], group[1])
    if (group.length < 2 || isShortNumber || text.length > MAX_JOINED_LENGTH || group.at(-1)?.suffix)
      return undefined
    return [{ kind: /\d/.test(text) ? 'code' : 'plain', text, isPrefix: group.at(-1) === this.#last }]
  }

  asTyped(group: WordGroup): Term[] {
    const texts = group.map(({ text }) => text)
    if (group.length === 2 && areInitials(group[0], group[1]))
      return [{ kind: 'symbol', text: texts.join('&'), isPrefix: false }]
    const parts = this.split(group)
    const joined = this.join(group)
    if (!joined) return parts
    if (group.some(({ kind }) => kind === 'code'))
      return group.some(isRealWord) && isFoundByParts(group) ? parts : joined
    const isCompound = parts.length <= MAX_COMPOUND_PARTS && parts.every(({ kind }) => kind === 'plain')
    return isCompound ? parts.map((part) => ({ ...part, compound: joined[0] })) : parts
  }
}

/** The stop words of a query: `all` of them, and those that only link others and so are never required. */
function findStopWords(query: string, groups: WordGroup[]): { all: Set<Word>; linking: Set<Word> } {
  // Among small letters, IN is a state and not a preposition.
  const capitals = /\p{Ll}/u.test(query) ? (query.match(/\b[A-Z]{2,}\b/g) ?? []) : []
  const abbreviations = new Set(capitals.map(foldWords))
  const all = new Set<Word>()
  for (const [position, [word, ...more]] of groups.entries()) {
    if (!word || more.length > 0 || word.suffix || abbreviations.has(word.text)) continue
    // The a of "with a view", but not of "vitamin a".
    const isArticle = word.text === 'a' && (position === 0 || all.has(groups[position - 1]?.[0] as Word))
    if (isArticle || STOP_WORDS.has(word.text)) all.add(word)
  }
  const others = groups.flat().filter((word) => !all.has(word))
  const [first, last] = [others[0], others.at(-1)]
  if (!first || !last) return { all: new Set(), linking: new Set() }
  // Before a single word it may be part of a name, as in The Who.
  const mayLead = (word: Word): boolean => others.length > 1 && word.text !== 'a'
  const isLinking = (word: Word): boolean =>
    word.start < last.start && (word.start > first.start || mayLead(word))
  return { all, linking: new Set([...all].filter(isLinking)) }
}

export function parseTextQuery(query: string): TextQuery {
  const folded = foldWords(query)
  const words = splitWords(folded)
  const builder = new TermBuilder(folded, words.at(-1))
  const isUnspaced = ({ separator }: Word): boolean => separator !== ' '
  const groups = groupWords(words, isUnspaced)
  const stopWords = findStopWords(query, groups)
  const writeTyped = (some: WordGroup[]): Term[] =>
    some.flatMap((group) => (stopWords.linking.has(group[0] as Word) ? [] : builder.asTyped(group)))

  const terms = writeTyped(groups)
  const isPiece = (word: Word): boolean => !isRealWord(word) && !stopWords.linking.has(word)
  const joinedTerms = groupWords(
    words,
    (word, before) => isUnspaced(word) || (isPiece(word) && isPiece(before)),
  ).flatMap((run) => {
    const typed = writeTyped(groupWords(run, isUnspaced))
    const isCovered = isFoundByParts(run) && typed.length === run.length
    return (typed.length > 1 && !typed[0]?.compound && !isCovered && builder.join(run)) || typed
  })
  const looseTerms = builder.split(
    words.filter((word) => !stopWords.all.has(word)),
    true,
  )
  const describe = (some: Term[]): string => some.map(({ text }) => text).join(' ')
  const ifOther = (some: Term[]): Term[] | undefined =>
    describe(some) === describe(terms) ? undefined : some
  return { terms, joinedTerms: ifOther(joinedTerms), looseTerms: ifOther(looseTerms) }
}

/** As `parseTextQuery`, for what stands at `path` in a request. */
export function parseTerms(words: unknown, path = 'q'): TextQuery {
  const text = readText(words ?? '', path)
  if (text.length > MAX_QUERY_LENGTH) rejectQuery(path, `is longer than ${MAX_QUERY_LENGTH} characters`)
  return parseTextQuery(text)
}
