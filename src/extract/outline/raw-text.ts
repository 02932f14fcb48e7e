import { endsName, GREATER, hasAt, hasLettersAt, LESS, SLASH } from './bytes.ts'
import { codes, find } from './padded-page.ts'
import { TAG_NAMES, Tag } from './tags.ts'

function hasNameAt(at: number, name: string): boolean {
  return hasLettersAt(codes, at, name) && endsName(codes[at + name.length] as number)
}

function isEndTag(at: number, name: string): boolean {
  return codes[at + 1] === SLASH && hasNameAt(at + 2, name)
}

/**
 * Where a `<!--` in a script, or the script, ends. Until then a `<script>` hides the next `</script>`:
 * HTML standard, 13.2.5.20 on.
 */
function endOfEscape(start: number, pageEnd: number): number {
  let nested = false
  let less = find(LESS, start + 1)
  let greater = find(GREATER, start)
  while (Math.min(less, greater) < pageEnd) {
    if (greater < less) {
      if (hasAt(codes, greater - 2, '--')) return greater
      greater = find(GREATER, greater + 1)
      continue
    }
    if (!isEndTag(less, 'script')) nested ||= hasNameAt(less + 1, 'script')
    else if (nested) nested = false
    else return less
    less = find(LESS, less + 1)
  }
  return pageEnd
}

/** Where the end tag of a script, a style or the like begins, or else the page's end. */
export function endOfRawText(tag: number, start: number, pageEnd: number): number {
  const name = TAG_NAMES[tag] as string
  let at = find(LESS, start)
  while (at < pageEnd && !isEndTag(at, name)) {
    const isEscape = tag === Tag.script && hasAt(codes, at, '<!--')
    at = find(LESS, isEscape ? endOfEscape(at, pageEnd) : at + 1)
  }
  return at
}
