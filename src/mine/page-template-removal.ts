// Page-template removal (Lerman, Knoblock and Minton, 2001): runs of three or more tokens that all pages
// share are the site's template, and what lies between them is data.
import type { Part } from './tree/outline.ts'

/** A text of a page. */
export interface Passage {
  run: Part
  /** How many of its words, from the first, belong to the template. */
  fixedWords: number
  words: string[]
}

const SHORTEST_RUN = 3

interface Tokens {
  codes: number[]
  /** Each text, and where its words begin among the codes. */
  texts: { run: Part; words: string[]; start: number }[]
}

/** Tags and words in reading order. A tag stands for its whole path, so `<b>` in a menu is not `<b>` in the data. */
function tokensOf(root: Part, vocabulary: Map<string, number>): Tokens {
  const tokens: Tokens = { codes: [], texts: [] }
  function visit(part: Part): void {
    if (part.hidden || part.letters === 0) return
    if (part.text === '') {
      tokens.codes.push(-2 * part.path - 4)
      part.children.forEach(visit)
      tokens.codes.push(-2 * part.path - 5)
      return
    }
    // A label and its value may have no space between them.
    const words = part.text.split(/\s|(?<=：)/)
    tokens.texts.push({ run: part, words, start: tokens.codes.length })
    for (const word of words) {
      if (!vocabulary.has(word)) vocabulary.set(word, vocabulary.size)
      tokens.codes.push(vocabulary.get(word) as number)
    }
  }
  visit(root)
  return tokens
}

function runAt({ codes }: Tokens, start: number): string {
  return `${codes[start]} ${codes[start + 1]} ${codes[start + 2]}`
}

/** The texts of each page, marked by how far the template reaches into them. */
export function passagesOf(roots: Part[]): Passage[][] {
  const vocabulary = new Map<string, number>()
  const pages = roots.map((root) => tokensOf(root, vocabulary))
  const runs =
    pages.length > 1 ? pages.map((page) => new Set(page.codes.map((_, start) => runAt(page, start)))) : []
  const isShared = (run: string): boolean => runs.length > 0 && runs.every((onPage) => onPage.has(run))

  return pages.map((page) =>
    page.texts.map(({ run, words, start }) => {
      const isCovered = (at: number): boolean =>
        Array.from({ length: SHORTEST_RUN }).some((_, back) => at >= back && isShared(runAt(page, at - back)))
      const firstFree = words.findIndex((_, index) => !isCovered(start + index))
      return { run, words, fixedWords: firstFree < 0 ? words.length : firstFree }
    }),
  )
}
