import { fractionWhere } from '../arrays.ts'
import { NAME_BONUS } from '../weights.ts'
import { splitWords } from './names.ts'

/** What is known of a field and its page when rules are scored. */
export interface FieldHints {
  /** Words of the field's name. */
  words: string[]
  /** The words of each value of the record: a name or a label made of them will differ in the next one. */
  data: string[][]
}

const MIN_STEM_LENGTH = 4

function isSameWord(a: string, b: string): boolean {
  return a === b || (Math.min(a.length, b.length) >= MIN_STEM_LENGTH && (a.startsWith(b) || b.startsWith(a)))
}

/** Whether a label, a class or a key says what the field's name says. */
export function mentionsField(text: string, words: string[]): boolean {
  return splitWords(text).some((word) => words.some((other) => word.length > 1 && isSameWord(word, other)))
}

export function sharesWordWithData(text: string, { words, data }: FieldHints): boolean {
  return splitWords(text).some(
    (word) => word.length > 2 && data.some((value) => value.includes(word)) && !words.includes(word),
  )
}

/** Stricter, for names: `.team-boston-celtics` spells its value, but `.hotel-name` only echoes "Grand Hotel". */
export function spellsData(name: string, { words, data }: FieldHints): boolean {
  const own = splitWords(name).filter((word) => word.length > 2 && !words.includes(word))
  return data.some((value) => fractionWhere(value, (word) => own.includes(word)) > 0.5)
}

/** What a rule saves by resting on a text that mentions the field. */
export const nameBonus = (text: string, { words }: FieldHints): number =>
  mentionsField(text, words) ? NAME_BONUS : 0
