import { endsName, GREATER, hasAt, hasLettersAt, LESS, SLASH } from './bytes.ts'
import type { PaddedPage } from './padded-page.ts'
import { TAG_NAMES, Tag } from './tags.ts'

function hasNameAt({ codes }: PaddedPage, at: number, name: string): boolean {
  return hasLettersAt(codes, at, name) && endsName(codes[at + name.length] as number)
}

function isEndTag(page: PaddedPage, at: number, name: string): boolean {
  return page.codes[at + 1] === SLASH && hasNameAt(page, at + 2, name)
}

/**
 * Where a `<!--` in a script, or the script, ends. Until then a `<script>` hides the next `</script>`:
 * HTML standard, 13.2.5.20 on.
 */
function endOfEscape(page: PaddedPage, start: number): number {
  let nested = false
  let less = page.find(LESS, start + 1)
  let greater = page.find(GREATER, start)
  while (Math.min(less, greater) < page.length) {
    if (greater < less) {
      if (hasAt(page.codes, greater - 2, '--')) return greater
      greater = page.find(GREATER, greater + 1)
      continue
    }
    if (!isEndTag(page, less, 'script')) nested ||= hasNameAt(page, less + 1, 'script')
    else if (nested) nested = false
    else return less
    less = page.find(LESS, less + 1)
  }
  return page.length
}

/** Where the end tag of a script, a style or the like begins, or else the page's end. */
export function endOfRawText(page: PaddedPage, tag: number, start: number): number {
  const name = TAG_NAMES[tag] as string
  let at = page.find(LESS, start)
  while (at < page.length && !isEndTag(page, at, name)) {
    const isEscape = tag === Tag.script && hasAt(page.codes, at, '<!--')
    at = page.find(LESS, isEscape ? endOfEscape(page, at) : at + 1)
  }
  return at
}
