import { type Term, wordsOf } from '../../store/query/words.ts'

// Meilisearch's own handling of Chinese and Japanese misses words inside names, and takes 800 MB for its
// dictionaries. So it is given tokens that look like Latin words.

/** Later words of a query are silently ignored. */
export const MOST_TERMS = 10
/** Later words of an attribute are too, from the 65,536th on. Beyond this many, repeats are left out. */
const LONG_TEXT_WORDS = 1000
/** A letter that is out of use, so that no typed word is the beginning of such a token. */
const SPACELESS_MARK = 'ĸ'
/** Words that a full stop parts are not neighbours, which Meilisearch would join and index as pairs. */
export const APART = '. '

function tokenOf(characters: string[]): string {
  return (
    SPACELESS_MARK +
    characters.map((character) => character.codePointAt(0)?.toString(36).padStart(4, '0')).join('')
  )
}

/** Words that take typos, and codes that take none. */
export interface Tokens {
  words: string
  codes: string[]
}

export function tokensOf(text: string): Tokens {
  const words: string[] = []
  const codes = new Set<string>()
  for (const word of wordsOf(text)) {
    if (word.kind === 'plain') words.push(word.text)
    else if (word.kind === 'code')
      for (const part of [word.text, ...(word.text.match(/\d+|\D+/g) ?? [])]) codes.add(part)
    else {
      const characters = [...word.text]
      for (const [place, character] of characters.entries())
        codes.add(tokenOf([character])).add(tokenOf(characters.slice(place, place + 2)))
    }
  }
  return {
    words: (words.length > LONG_TEXT_WORDS ? [...new Set(words)] : words).join(' '),
    codes: [...codes],
  }
}

export function joinApart(first: string, second: string): string {
  return first && second ? first + APART + second : first || second
}

/** In quotes, a word is matched whole and without typos. */
export function queryOf(terms: Term[]): string {
  return terms
    .map(({ kind, text, isPrefix }) => {
      if (kind === 'spaceless') return `"${tokenOf([...text])}"`
      return kind === 'code' && !isPrefix ? `"${text}"` : text
    })
    .join(' ')
}
