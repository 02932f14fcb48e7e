// A number of four digits is too short to be joined across any separator, but 1,000 is still 1000.
import type { Word } from './words.ts'

const MARKS = ".,' "
/** A regex for what stands between the first digit of such a number and the others. */
export const THOUSANDS_MARK = `[${MARKS}](?=[0-9]{3}(?![0-9]))`

/** Whether two words in a row begin such a number. */
export function areThousands(first: Word | undefined, second: Word | undefined): boolean {
  if (!first || !second?.separator || !MARKS.includes(second.separator)) return false
  return /^\d$/.test(first.text) && /^\d{3}(?!\d)/.test(second.text)
}
