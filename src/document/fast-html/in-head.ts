// The insertion modes before the body: HTML standard, 13.2.6.4.2 to 13.2.6.4.6.

import { HTML_LEVEL } from './in-body.ts'
import { enterTemplate } from './in-foreign.ts'
import { HEAD_CONTENT, Tag, tagFlags } from './tags.ts'
import { Mode, type TreeBuilder } from './tree-builder.ts'
import { bailOut } from './unsupported.ts'

/** Goes one step towards the body. */
export function advance(builder: TreeBuilder): void {
  if (builder.mode === Mode.BeforeHead) {
    builder.insertImplied(Tag.head)
    builder.head = builder.open.current
    builder.mode = Mode.Head
  } else if (builder.mode === Mode.Head) {
    builder.open.depth--
    builder.mode = Mode.AfterHead
  } else {
    builder.insertImplied(Tag.body)
    builder.mode = Mode.Body
  }
}

function returnToHead(builder: TreeBuilder, tag: number): void {
  if (tag === Tag.template) bailOut('a template between the head and the body')
  const { open, tree, head } = builder
  tree.ordered &&= tree.lastChild(open.current) === head
  open.push(head, Tag.head)
  builder.append(tag)
  open.depth--
}

/** Returns false if the tag moved on to the next mode and is still to be handled. */
export function startBeforeBody(builder: TreeBuilder, tag: number): boolean {
  const { mode } = builder
  const suitsHead = tagFlags(tag) & HEAD_CONTENT || (tag === Tag.noscript && mode === Mode.Head)
  if (tag === Tag.html) builder.addRootAttributes(HTML_LEVEL)
  else if (tag === Tag.head) {
    if (mode !== Mode.BeforeHead) return true
    builder.insert(tag)
    builder.head = builder.inserted
    builder.mode = Mode.Head
  } else if (suitsHead && mode === Mode.Head) {
    if (tag === Tag.template) enterTemplate(builder)
    else builder.append(tag)
  } else if (suitsHead && mode === Mode.AfterHead) returnToHead(builder, tag)
  else {
    advance(builder)
    return false
  }
  return true
}

/** Returns false if the tag moved on to the next mode and is still to be handled. */
export function endBeforeBody(builder: TreeBuilder, tag: number): boolean {
  const advances =
    tag === Tag.head
      ? builder.mode !== Mode.AfterHead
      : tag === Tag.body || tag === Tag.html || tag === Tag.br
  if (advances) advance(builder)
  return !advances
}
