/** How many characters are compared. */
const DEPTH = 4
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

/** False only if a piece of source, as clean text, is blank or differs from `wanted` in its first characters. */
export function mayBeginAs(wanted: string, source: string, start: number, end: number): boolean {
  let at = start
  while (at < end) {
    const code = source.charCodeAt(at)
    if (fold(code) === SPACE) at++
    else if (code === 0x26 && source.startsWith('&nbsp;', at)) at += '&nbsp;'.length
    else break
  }
  if (at >= end) return false
  for (let index = 0; index < DEPTH && index < wanted.length && at + index < end; index++) {
    const found = fold(source.charCodeAt(at + index))
    const expected = fold(wanted.charCodeAt(index))
    if (found <= SPACE || expected <= SPACE) break
    if (found !== expected) return false
  }
  return true
}
