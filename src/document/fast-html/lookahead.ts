// Tells from the bytes alone what the unscanned rest of a page cannot contain. A match in a comment or a script
// counts too, which only costs time.
import { decodeHTMLAttribute } from 'entities'
import { decodeRange, LESS_THAN, startsWithLettersAt } from '../bytes.ts'
import { codes, find } from './scan-buffer.ts'

const MAX_ENTITY_LENGTH = 12
/** The only named entities that give characters of a plain word. */
const NAMED_ESCAPES = [
  ['_', '&lowbar;'],
  ['_', '&UnderBar;'],
  ['fj', '&fjlig;'],
] as const
/** Two letters in either case. One alone would not rule out the commonest tags, such as `td` and `br`. */
const hashLetters = (first: number, second: number): number => ((first & 31) << 5) | (second & 31)
const RETROACTIVE_TAGS = Array.from({ length: 1024 }, (_, hash) =>
  ['body', 'html', 'frameset', 'template'].find(
    (name) => hashLetters(name.charCodeAt(0), name.charCodeAt(1)) === hash,
  ),
)

export function isPlainWord(text: string): boolean {
  return /^[\w-]+$/.test(text)
}

/** Whether a character of a plain word may be written as an entity. */
function mayBeEscaped(word: string, source: Buffer, from: number): boolean {
  if (NAMED_ESCAPES.some(([part, entity]) => word.includes(part) && source.includes(entity, from)))
    return true
  for (let at = source.indexOf('&#', from); at >= 0; at = source.indexOf('&#', at + 1)) {
    const entity = decodeRange(source, at, at + MAX_ENTITY_LENGTH)
    if (/^&#x?0{4}/i.test(entity) || word.includes(decodeHTMLAttribute(entity).charAt(0))) return true
  }
  return false
}

/** Where a plain word stands next, or the page's end if it may be escaped somewhere, or else -1. */
export function findPossibleWord(word: string, source: Buffer, from: number): number {
  const at = source.indexOf(word, from)
  return at < 0 && mayBeEscaped(word, source, from) ? source.length : at
}

/**
 * Whether a tag follows that changes earlier nodes: one that gives attributes to the root or the body, replaces the
 * body, or declares a shadow root.
 */
export function hasRetroactiveTag(source: Buffer, from: number): boolean {
  for (let at = find(LESS_THAN, from); at < source.length; at = find(LESS_THAN, at + 1)) {
    const name = RETROACTIVE_TAGS[hashLetters(codes[at + 1] as number, codes[at + 2] as number)]
    if (name === undefined || !startsWithLettersAt(codes, at + 1, name)) continue
    if (name !== 'template') return true
    return /shadowrootmode|<(?:body|html|frameset)/i.test(source.toString('latin1', at))
  }
  return false
}
