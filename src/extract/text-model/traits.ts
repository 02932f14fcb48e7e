import type { Passage } from './features.ts'
import { type Span, startsLine, type Token } from './tokens.ts'

// These bound the work for a span in a text that repeats itself.
const MAX_SIGHTINGS = 24
const MAX_ECHOES = 6

const outlineOf = ({ text }: Token): string =>
  /^\p{Lu}/u.test(text) ? 'A' : /^\p{L}/u.test(text) ? 'a' : /^\p{Nd}/u.test(text) ? '9' : text

/** Gives a function that says what is true of a span as a whole, and of its echoes elsewhere in the text. */
export function traitsIn({ tokens }: Passage): (span: Span) => string[] {
  const sightings = new Map<string, number[]>()
  const heads: string[] = []
  tokens.forEach((token, at) => {
    const places = sightings.get(token.word) ?? []
    if (places.length < MAX_SIGHTINGS) places.push(at)
    sightings.set(token.word, places)
    heads.push(startsLine(token) ? token.word : (heads[at - 1] as string))
  })
  const wordAt = (at: number): string => tokens[at]?.word ?? ''
  const edgeAt = (at: number, neighbour: number): string => {
    const token = tokens[at]
    return !token || startsLine(token)
      ? 'line'
      : token.gap === 'wide'
        ? 'wide'
        : outlineOf(tokens[neighbour] as Token)
  }

  return ({ first, last }) => {
    const inside = tokens.slice(first, last + 1)
    const elsewhere = (word: string): number[] =>
      (sightings.get(word) ?? []).filter((at) => at < first || at > last)
    const echoes = elsewhere(wordAt(first))
      .filter((at) => inside.every(({ word }, offset) => wordAt(at + offset) === word))
      .slice(0, MAX_ECHOES)
    const outline = inside.map(outlineOf).join('')
    const brief = outline.replace(/(.)\1+/g, '$1+')
    const edges = `${edgeAt(first, first - 1)} ${edgeAt(last + 1, last + 1)}`
    const count = (mark: string): number => inside.filter(({ word }) => word === mark).length
    const lone = (at: number): number =>
      Math.min(2, Math.max(0, elsewhere(wordAt(at)).length - echoes.length))
    const traits = [
      'any span',
      `text ${inside
        .map(({ word }) => word)
        .join(' ')
        .slice(0, 60)}`,
      `outline ${outline}`,
      `brief outline ${brief}`,
      `edges ${edges}`,
      `outline and edges ${brief} ${edges}`,
      `line breaks ${inside.slice(1).filter(startsLine).length}`,
      `open brackets ${count('(') - count(')')}`,
      `echoes ${Math.min(3, echoes.length)}`,
      `earlier echo ${(echoes[0] ?? first) < first}`,
      `end words elsewhere ${lone(first)} ${lone(last)}`,
    ]
    for (const at of echoes) {
      const end = at + inside.length
      traits.push(
        `echo in line ${heads[at]}`,
        `echo after ${wordAt(at - 1)}`,
        `echo before ${wordAt(end)}`,
        `echo edges ${edgeAt(at, at - 1)} ${edgeAt(end, end)}`,
      )
    }
    return [...new Set(traits)]
  }
}
