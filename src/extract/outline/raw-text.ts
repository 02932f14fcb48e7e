import { TAG_NAMES, Tag } from './tags.ts'

const SCRIPT_MARK = /<(?:!--|\/script[\t\n\f\r />])/gi
const ESCAPED_MARK = /-->|<\/?script[\t\n\f\r />]/gi
const endTags = new Map<number, RegExp>()

function find(pattern: RegExp, source: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from
  return pattern.exec(source)
}

/** After `<!--`, a `<script>` inside a script hides the next `</script>`: HTML standard, 13.2.5.18 on. */
function endOfScript(source: string, start: number): number {
  let escaped = false
  let nested = false
  for (let at = start; ; ) {
    // A plain search for `<` is several times faster than any expression.
    const from: number = escaped ? at : source.indexOf('<', at)
    const mark: RegExpExecArray | null =
      from < 0 ? null : find(escaped ? ESCAPED_MARK : SCRIPT_MARK, source, from)
    if (!mark) return source.length
    const second: string | undefined = mark[0][1]
    if (second === '/' && !nested) return mark.index
    escaped = second !== '-'
    nested = second === 's' || second === 'S'
    at = mark.index + 2
  }
}

/** Where the end tag of a script, a style or the like begins, or else the source's end. */
export function endOfRawText(source: string, tag: number, start: number): number {
  if (tag === Tag.script) return endOfScript(source, start)
  const endTag = endTags.get(tag) ?? new RegExp(String.raw`</${TAG_NAMES[tag]}[\t\n\f\r />]`, 'gi')
  endTags.set(tag, endTag)
  const from = source.indexOf('<', start)
  return (from < 0 ? undefined : find(endTag, source, from)?.index) ?? source.length
}
