export interface Token {
  text: string
  /** The text in lower case and compatibility form, so that spellings of one word compare equal. */
  word: string
  start: number
  end: number
  /** The white space before the token. */
  gap: Gap
}

export type Gap = 'none' | 'space' | 'wide' | 'line' | 'paragraph'

/** A run of tokens, from `first` to `last` inclusive. */
export interface TokenSpan {
  first: number
  last: number
}

// A number keeps its separators, so that no model can take `1` out of `1,280`. Runs are
// capped, since the segmenter's time grows with the square of its input.
const PIECE = /\p{Nd}{1,64}(?:[.,:．：]\p{Nd}{1,64}|[\u00a0\u202f]\p{Nd}{3}){0,16}|[\p{L}\p{M}]{1,256}|\S/gu
const BEYOND_ASCII = /[^ -~]/
const LINE_BREAK = /\r\n?|\n/g
const segmenter = new Intl.Segmenter('und', { granularity: 'word' })

function classifyGap(space: string): Gap {
  if (space === '') return 'none'
  if (space === ' ') return 'space'
  const breaks = space.match(LINE_BREAK)?.length ?? 0
  if (breaks > 0) return breaks > 1 ? 'paragraph' : 'line'
  return space.length > 1 || space === '\t' ? 'wide' : 'space'
}

/** Splits a text into words, numbers and single marks. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = []
  const add = (text: string, word: string, start: number): void => {
    const previous = tokens.at(-1)
    const gap = previous ? classifyGap(source.slice(previous.end, start)) : 'paragraph'
    tokens.push({ text, word: word.toLowerCase(), start, end: start + text.length, gap })
  }
  for (const { 0: piece, index } of source.matchAll(PIECE)) {
    if (!BEYOND_ASCII.test(piece)) add(piece, piece, index)
    else if (!/^\p{L}./su.test(piece)) add(piece, piece.normalize('NFKC'), index)
    else {
      for (const part of segmenter.segment(piece)) {
        add(part.segment, part.segment.normalize('NFKC'), index + part.index)
      }
    }
  }
  return tokens
}

export function startsLine({ gap }: Token): boolean {
  return gap === 'line' || gap === 'paragraph'
}

/** A span's text as a reader sees it. */
export function spanText(tokens: Token[], { first, last }: TokenSpan): string {
  let text = ''
  for (let at = first; at <= last; at++) {
    const token = tokens[at] as Token
    text += at > first && token.gap !== 'none' ? ` ${token.text}` : token.text
  }
  return text.normalize()
}

export function overlap(a: TokenSpan, b: TokenSpan): boolean {
  return a.first <= b.last && b.first <= a.last
}
