import { decodeRange, skipSpace } from '../bytes.ts'

/** How many characters are compared. */
const PREFIX_LENGTH = 4
const UNKNOWN = 0
/** White space, marks and the like, which cleaning a text may drop or merge. */
const UNCERTAIN = 1
const SPACE = 2
const UNCERTAIN_CHARACTER = /[&:：\p{M}\p{C}\u1160-\u11ff]/u

const folded = new Uint16Array(0x10000)

/** A character without letter case and accents. */
function fold(code: number): number {
  if (folded[code] === UNKNOWN) {
    const character = String.fromCharCode(code)
    const base = character.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD')
    folded[code] = /\s/.test(character)
      ? SPACE
      : UNCERTAIN_CHARACTER.test(character)
        ? UNCERTAIN
        : base.charCodeAt(0)
  }
  return folded[code] as number
}

/** Undefined where either character leaves it open. */
function isSame(found: number, wanted: number): boolean | undefined {
  return fold(found) <= SPACE || fold(wanted) <= SPACE ? undefined : fold(found) === fold(wanted)
}

/** False only if a piece of source, as clean text, is blank or differs from `wanted` in its first characters. */
export function mayShareTextPrefix(wanted: string, source: string): boolean {
  let at = 0
  while (at < source.length) {
    if (fold(source.charCodeAt(at)) === SPACE) at++
    else if (source.startsWith('&nbsp;', at)) at += '&nbsp;'.length
    else break
  }
  if (at >= source.length) return false
  for (let index = 0; index < PREFIX_LENGTH && index < wanted.length && at + index < source.length; index++) {
    const same = isSame(source.charCodeAt(at + index), wanted.charCodeAt(index))
    if (!same) return same === undefined
  }
  return true
}

/** The same for UTF-8. Most texts are blank or differ in their first letter, and are never decoded. */
export function bytesMayShareTextPrefix(wanted: string, bytes: Buffer, start: number, end: number): boolean {
  const at = skipSpace(bytes, start, end)
  if (at === end) return false
  const first = bytes[at] as number
  if (first < 0x80 && wanted !== '' && isSame(first, wanted.charCodeAt(0)) === false) return false
  return mayShareTextPrefix(wanted, decodeRange(bytes, at, end))
}
