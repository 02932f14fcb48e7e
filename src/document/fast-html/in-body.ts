// The "in body" insertion mode: HTML standard, 13.2.6.4.7.

import { NO_ATTRIBUTES, NONE } from './flat-tree.ts'
import {
  clearToMarker,
  closeFormatting,
  findActiveElement,
  openFormatting,
  removeFormatting,
  reopenFormatting,
} from './formatting.ts'
import { enterForeign, enterTemplate } from './in-foreign.ts'
import {
  BOUNDARY,
  CLOSES_P,
  FORMATTING,
  HEADING,
  IMPLIED_END,
  MARKER,
  OWN_START,
  RAW,
  SPECIAL,
  TABLE_PART,
  Tag,
  tagFlags,
  VOID,
} from './tags.ts'
import { Mode, type TreeBuilder } from './tree-builder.ts'
import { bailOut } from './unsupported.ts'

export const HTML_LEVEL = 1
const BODY_LEVEL = 2

function insertBlock(builder: TreeBuilder, tag: number): void {
  builder.open.closeFrom(builder.open.paragraph)
  builder.insert(tag)
}

function insertInline(builder: TreeBuilder, tag: number): void {
  reopenFormatting(builder)
  builder.insert(tag)
}

function closeImplied({ open }: TreeBuilder, except = 0): void {
  while (tagFlags(open.currentTag) & IMPLIED_END && open.currentTag !== except) open.depth--
}

function removeFromStack({ open }: TreeBuilder, node: number): void {
  const level = open.findLevel(node)
  if (level > 0) open.splice(level, 1)
}

function closePreviousItem({ open }: TreeBuilder, tag: number): void {
  for (let level = open.depth; level > 0; level--) {
    const other = open.tagAt(level)
    const isItem = tag === Tag.li ? other === tag : other === Tag.dd || other === Tag.dt
    if (isItem) open.closeFrom(level)
    if (tagFlags(other) & SPECIAL && other !== Tag.address && other !== Tag.div && other !== Tag.p) return
  }
}

function closePreviousLink(builder: TreeBuilder): void {
  const link = findActiveElement(builder, Tag.a)
  if (link === NONE) return
  closeFormatting(builder, Tag.a)
  removeFromStack(builder, link)
  removeFormatting(builder, link)
}

function startWithOwnRule(builder: TreeBuilder, tag: number): void {
  const { open } = builder
  switch (tag) {
    case Tag.li:
    case Tag.dd:
    case Tag.dt:
      closePreviousItem(builder, tag)
      insertBlock(builder, tag)
      break
    case Tag.table:
      if (open.paragraph && !builder.quirks) open.closeFrom(open.paragraph)
      builder.insert(tag)
      builder.mode = Mode.Table
      break
    case Tag.hr:
    case Tag.pre:
    case Tag.listing:
      insertBlock(builder, tag)
      break
    case Tag.form:
      if (builder.form !== NONE) break
      insertBlock(builder, tag)
      builder.form = builder.inserted
      break
    case Tag.button:
      open.closeFrom(open.inScope(tag))
      insertInline(builder, tag)
      break
    case Tag.select:
      insertInline(builder, tag)
      builder.outerMode = builder.mode
      builder.mode = Mode.Select
      break
    case Tag.option:
    case Tag.optgroup:
      open.closeIf(Tag.option)
      insertInline(builder, tag)
      break
    case Tag.nobr:
      reopenFormatting(builder)
      if (open.inScope(tag)) closeFormatting(builder, tag)
      openFormatting(builder, tag)
      break
    case Tag.image:
      insertInline(builder, Tag.img)
      break
    case Tag.svg:
    case Tag.math:
      reopenFormatting(builder)
      enterForeign(builder, tag)
      break
    case Tag.template:
      enterTemplate(builder)
      break
    case Tag.html:
    case Tag.body:
      builder.addRootAttributes(tag === Tag.html ? HTML_LEVEL : BODY_LEVEL)
      break
    case Tag.head:
    case Tag.frame:
      break
    case Tag.frameset:
    case Tag.plaintext:
    case Tag.xmp:
      bailOut('an obsolete element')
      break
    default:
      startByKind(builder, tag)
  }
}

function startByKind(builder: TreeBuilder, tag: number): void {
  const { open } = builder
  const kind = tagFlags(tag)
  if (kind & TABLE_PART) return
  if (kind & HEADING) {
    open.closeFrom(open.paragraph)
    if (tagFlags(open.currentTag) & HEADING) open.depth--
  } else if (kind & MARKER) {
    reopenFormatting(builder)
    builder.formatting.push(NONE)
  } else if (!(kind & (VOID | RAW)) && open.inScope(Tag.ruby)) {
    closeImplied(builder, tag === Tag.rt || tag === Tag.rp ? Tag.rtc : 0)
  }
  builder.insert(tag)
}

export function startInBody(builder: TreeBuilder, tag: number): void {
  const kind = tagFlags(tag)
  if (kind & OWN_START) startWithOwnRule(builder, tag)
  else if (kind & CLOSES_P) insertBlock(builder, tag)
  else if (kind & FORMATTING) {
    if (tag === Tag.a) closePreviousLink(builder)
    openFormatting(builder, tag)
  } else insertInline(builder, tag)
}

/** `</p>` with no open paragraph, and `</br>`, make an empty element. */
function insertEmpty(builder: TreeBuilder, tag: number): void {
  builder.place(builder.tree.create(tag, NO_ATTRIBUTES, 0))
}

function endForm(builder: TreeBuilder): void {
  const { form } = builder
  builder.form = NONE
  if (form === NONE || !builder.open.inScope(Tag.form)) return
  closeImplied(builder)
  removeFromStack(builder, form)
}

export function endInBody(builder: TreeBuilder, tag: number): void {
  const { open } = builder
  const kind = tagFlags(tag)
  if (kind & FORMATTING) closeFormatting(builder, tag)
  else if (tag === Tag.p) {
    if (open.paragraph) open.closeFrom(open.paragraph)
    else insertEmpty(builder, tag)
  } else if (tag === Tag.li) {
    const level = open.inScope(tag)
    if (level > Math.max(open.inScope(Tag.ul), open.inScope(Tag.ol))) open.closeFrom(level)
  } else if (kind & HEADING) {
    const level = open.innermost(HEADING | BOUNDARY)
    if (tagFlags(open.tagAt(level)) & HEADING) open.closeFrom(level)
  } else if (kind & CLOSES_P || tag === Tag.button || tag === Tag.dd || tag === Tag.dt) {
    open.closeFrom(open.inScope(tag))
  } else if (kind & MARKER && !(kind & TABLE_PART)) {
    if (open.inScope(tag)) clearToMarker(builder)
    open.closeFrom(open.inScope(tag))
  } else if (tag === Tag.form) endForm(builder)
  else if (tag === Tag.br) {
    reopenFormatting(builder)
    insertEmpty(builder, tag)
  } else if (tag === Tag.body || tag === Tag.html) {
    if (open.inScope(Tag.body)) builder.mode = Mode.AfterBody
  } else open.closeFrom(open.inScope(tag, SPECIAL))
}
