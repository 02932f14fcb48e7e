import { shareOf } from '../../mine/collections.ts'
import { wordsOfName } from '../../mine/draft/names.ts'

/** What is known of a field and its page when rules are priced. */
export interface Hints {
  /** Words of the field's name. */
  words: string[]
  /** The words of each value of the record: a name or a label made of them will differ in the next one. */
  data: string[][]
}

const SHORTEST_STEM = 4
export const NAME_BONUS = 0.8

function isSameWord(a: string, b: string): boolean {
  return a === b || (Math.min(a.length, b.length) >= SHORTEST_STEM && (a.startsWith(b) || b.startsWith(a)))
}

/** Whether a label, a class or a key says what the field's name says. */
export function names(text: string, words: string[]): boolean {
  return wordsOfName(text).some((word) => words.some((other) => word.length > 1 && isSameWord(word, other)))
}

export function echoesData(text: string, { words, data }: Hints): boolean {
  return wordsOfName(text).some(
    (word) => word.length > 2 && data.some((value) => value.includes(word)) && !words.includes(word),
  )
}

/** Stricter, for names: `.team-boston-celtics` spells its value, but `.hotel-name` only echoes "Grand Hotel". */
export function spellsData(name: string, { words, data }: Hints): boolean {
  const own = wordsOfName(name).filter((word) => word.length > 2 && !words.includes(word))
  return data.some((value) => shareOf(value, (word) => own.includes(word)) > 0.5)
}
