// The "in select" insertion modes: HTML standard, as parse5 implements them.

import { HTML_LEVEL } from './in-body.ts'
import { FOSTERS, MARKER, TABLE_PART, Tag, tagFlags } from './tags.ts'
import { Mode, type TreeBuilder } from './tree-builder.ts'
import { bailOut } from './unsupported.ts'

function leave(builder: TreeBuilder): void {
  builder.open.closeFrom(builder.open.inScope(Tag.select))
  builder.mode = builder.outerMode
}

function belongsToTable(builder: TreeBuilder, tag: number): boolean {
  const kind = tagFlags(tag)
  return builder.outerMode !== Mode.Body && (kind & FOSTERS || (kind & TABLE_PART && kind & MARKER)) !== 0
}

/** Returns false if the tag closed the `<select>` and is still to be handled. */
export function startInSelect(builder: TreeBuilder, tag: number): boolean {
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
  else if (tag === Tag.template) bailOut('a template inside a select')
  return true
}

/** Returns false if the tag closed the `<select>` and is still to be handled. */
export function endInSelect(builder: TreeBuilder, tag: number): boolean {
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
