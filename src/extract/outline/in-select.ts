// The "in select" insertion modes: HTML standard, as parse5 implements them.
import { type Builder, Mode } from './builder.ts'
import { HTML_LEVEL } from './in-body.ts'
import { FOSTERS, kindOf, MARKER, TABLE_PART, Tag } from './tags.ts'
import { giveUp } from './unsure.ts'

function leave(builder: Builder): void {
  builder.open.closeFrom(builder.open.inScope(Tag.select))
  builder.mode = builder.outerMode
}

function belongsToTable(builder: Builder, tag: number): boolean {
  const kind = kindOf(tag)
  return builder.outerMode !== Mode.Body && (kind & FOSTERS || (kind & TABLE_PART && kind & MARKER)) !== 0
}

/** Returns false if the tag closed the `<select>` and is still to be handled. */
export function startInSelect(builder: Builder, tag: number): boolean {
  const { open } = builder
  if (tag === Tag.option || tag === Tag.optgroup || tag === Tag.hr) {
    open.closeIf(Tag.option)
    if (tag !== Tag.option) open.closeIf(Tag.optgroup)
    builder.insert(tag)
  } else if (
    tag === Tag.input ||
    tag === Tag.keygen ||
    tag === Tag.textarea ||
    belongsToTable(builder, tag)
  ) {
    leave(builder)
    return false
  } else if (tag === Tag.select) leave(builder)
  else if (tag === Tag.script) builder.append(tag)
  else if (tag === Tag.html) builder.addRootAttributes(HTML_LEVEL)
  else if (tag === Tag.template) giveUp('a template inside a select')
  return true
}

/** Returns false if the tag closed the `<select>` and is still to be handled. */
export function endInSelect(builder: Builder, tag: number): boolean {
  const { open } = builder
  if (tag === Tag.option) open.closeIf(tag)
  else if (tag === Tag.optgroup) {
    if (open.tagAt(open.depth - 1) === tag) open.closeIf(Tag.option)
    open.closeIf(tag)
  } else if (tag === Tag.select) leave(builder)
  else if (belongsToTable(builder, tag) && open.inTableScope(tag)) {
    leave(builder)
    return false
  }
  return true
}
