import { endsName, GREATER_THAN, LESS_THAN, SLASH, startsWithAt, startsWithLettersAt } from '../bytes.ts'
import { codes, find } from './scan-buffer.ts'
import { TAG_NAMES, Tag } from './tags.ts'

function hasNameAt(at: number, name: string): boolean {
  return startsWithLettersAt(codes, at, name) && endsName(codes[at + name.length] as number)
}

function isEndTag(at: number, name: string): boolean {
  return codes[at + 1] === SLASH && hasNameAt(at + 2, name)
}

/**
 * Where a `<!--` in a script, or the script, ends. Until then a `<script>` hides the next `</script>`:
 * HTML standard, 13.2.5.20 on.
 */
function findEscapeEnd(start: number, pageEnd: number): number {
  let nested = false
  let less = find(LESS_THAN, start + 1)
  let greater = find(GREATER_THAN, start)
  while (Math.min(less, greater) < pageEnd) {
    if (greater < less) {
      if (startsWithAt(codes, greater - 2, '--')) return greater
      greater = find(GREATER_THAN, greater + 1)
      continue
    }
    if (!isEndTag(less, 'script')) nested ||= hasNameAt(less + 1, 'script')
    else if (nested) nested = false
    else return less
    less = find(LESS_THAN, less + 1)
  }
  return pageEnd
}

/** Where the end tag of a script, a style or the like begins, or else the page's end. */
export function findRawTextEnd(tag: number, start: number, pageEnd: number): number {
  const name = TAG_NAMES[tag] as string
  let at = find(LESS_THAN, start)
  while (at < pageEnd && !isEndTag(at, name)) {
    const isEscape = tag === Tag.script && startsWithAt(codes, at, '<!--')
    at = find(LESS_THAN, isEscape ? findEscapeEnd(at, pageEnd) : at + 1)
  }
  return at
}
