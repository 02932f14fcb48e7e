import { escapeUTF8 } from 'entities'
import { distance } from 'fastest-levenshtein'
import { foldWords } from './letters.ts'
import { buildTermRegex } from './patterns.ts'
import type { Term } from './terms.ts'

type Span = [start: number, end: number]

/** Plain ASCII, which folds letter for letter, or else one character with its accents. */
const PIECE = /([ -~]{1,1000})(?!\p{M})|.[\p{M}\uff9e\uff9f]{0,100}/gsu

/** Folded text, with the span of the original that each of its characters came from. */
function foldWithSources(text: string): { folded: string; starts: number[]; ends: number[] } {
  let folded = ''
  const starts: number[] = []
  const ends: number[] = []
  for (const { 0: piece, 1: ascii, index } of text.matchAll(PIECE)) {
    const plain = foldWords(piece)
    folded += plain
    for (let offset = 0; offset < plain.length; offset++) {
      starts.push(ascii ? index + offset : index)
      ends.push(ascii ? index + offset + 1 : index + piece.length)
    }
  }
  return { folded, starts, ends }
}

/** As Meilisearch has it: one typo from five letters, two from nine, and a swap of neighbours is one. */
function isTypoOf({ text, isPrefix }: Term, word: string): boolean {
  const allowed = text.length >= 9 ? 2 : 1
  const sorted = (letters: string): string => [...letters].sort().join('')
  const lengths = isPrefix ? [text.length - 1, text.length, text.length + 1, word.length] : [word.length]
  return lengths.some((length) => {
    const start = word.slice(0, length)
    const edits = distance(text, start)
    return edits <= allowed || (edits === allowed + 1 && sorted(text) === sorted(start))
  })
}

function createSpanFinder(term: Term): (folded: string) => Span[] {
  const pattern = new RegExp(buildTermRegex(term), 'gu')
  return (folded) => {
    const spans = [...folded.matchAll(pattern)].map(
      ({ 0: match, index }): Span => [index, index + match.length],
    )
    if (spans.length > 0 || term.kind !== 'plain' || term.text.length < 5) return spans
    return [...folded.matchAll(/\p{L}{4,100}/gu)]
      .filter(([word]) => word[0] === term.text[0] && isTypoOf(term, word))
      .map(({ 0: word, index }) => [index, index + word.length])
  }
}

/** Gives the function that turns text into escaped HTML with its matches marked, or undefined if it has none. */
export function createHighlighter(terms: Term[]): (text: string) => string | undefined {
  const finders = terms.map(createSpanFinder)
  return (text) => {
    // Most values hold no match, and tracing a long one's characters takes much memory.
    const plain = foldWords(text)
    if (finders.every((find) => find(plain).length === 0)) return undefined
    const { folded, starts, ends } = foldWithSources(text)
    const spans = finders.flatMap((find) => find(folded)).sort(([a], [b]) => a - b)
    if (spans.length === 0) return undefined
    let html = ''
    let done = 0
    for (const [first, afterLast] of spans) {
      const start = Math.max(done, starts[first] as number)
      const end = ends[afterLast - 1] as number
      if (end <= done) continue
      html += `${escapeUTF8(text.slice(done, start))}<mark>${escapeUTF8(text.slice(start, end))}</mark>`
      done = end
    }
    return html.replaceAll('</mark><mark>', '') + escapeUTF8(text.slice(done))
  }
}
