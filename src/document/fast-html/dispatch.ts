// Hands each token to the rules of the current insertion mode. The usual cases come first.
import { decodeHTML } from 'entities'
import { AMPERSAND, decodeRange, skipSpace } from '../bytes.ts'
import { COMMENT, RAW_TEXT, TEXT } from './flat-tree.ts'
import { reopenFormatting } from './formatting.ts'
import { endInBody, HTML_LEVEL, startInBody } from './in-body.ts'
import { endInForeign, endInTemplate, startInForeign, startInTemplate } from './in-foreign.ts'
import { advance, endBeforeBody, startBeforeBody } from './in-head.ts'
import { endInSelect, startInSelect } from './in-select.ts'
import { closePart, endInTable, startInTable, startPart } from './in-table.ts'
import { FOSTERS, INTEGRATION_POINT, OWN_END, TABLE_PART, Tag, tagFlags } from './tags.ts'
import { Mode, type TreeBuilder } from './tree-builder.ts'
import { bailOut } from './unsupported.ts'

const { Body, Caption, Row, Select } = Mode
const MAX_SPACE_ENTITY_LENGTH = 40

/** Returns false if the tag changed the mode and is still to be handled. */
function startInOtherMode(builder: TreeBuilder, tag: number): boolean {
  const { mode } = builder
  if (mode === Select) return startInSelect(builder, tag)
  if (mode >= Mode.BeforeHead) return startBeforeBody(builder, tag)
  if (mode === Mode.Foreign) startInForeign(builder, tag)
  else if (mode === Mode.Template) startInTemplate(builder, tag)
  else if (tag === Tag.html || tag === Tag.template) {
    if (tag === Tag.template && mode === Mode.AfterBody) builder.mode = Body
    startInBody(builder, tag)
  } else if (tag === Tag.col && mode === Mode.ColumnGroup) builder.append(tag)
  else {
    leaveMode(builder)
    return false
  }
  return true
}

/** Returns false if the tag changed the mode and is still to be handled. */
function endInOtherMode(builder: TreeBuilder, tag: number): boolean {
  const { mode } = builder
  if (mode === Select) return endInSelect(builder, tag)
  if (mode >= Mode.BeforeHead) return endBeforeBody(builder, tag)
  if (mode === Mode.Foreign) endInForeign(builder, tag)
  else if (mode === Mode.Template) endInTemplate(builder, tag)
  else if (mode !== Mode.ColumnGroup || (tag !== Tag.col && tag !== Tag.template)) {
    leaveMode(builder)
    return false
  }
  return true
}

/** Leaves a mode that takes no ordinary content. */
function leaveMode(builder: TreeBuilder): void {
  if (builder.mode === Mode.ColumnGroup) closePart(builder)
  else if (builder.mode === Mode.AfterBody) builder.mode = Body
  else advance(builder)
}

export function startTag(builder: TreeBuilder, tag: number): void {
  const { mode } = builder
  if (mode <= Caption) {
    if (mode !== Body && tagFlags(tag) & TABLE_PART) startPart(builder, tag)
    else startInBody(builder, tag)
  } else if (mode <= Row) startInTable(builder, tag)
  else if (!startInOtherMode(builder, tag)) startTag(builder, tag)
}

export function endTag(builder: TreeBuilder, tag: number): void {
  const { mode, open, formatting } = builder
  if (tag === open.currentTag && mode <= Select) {
    if (!(tagFlags(tag) & OWN_END)) {
      open.depth--
      return
    }
    if (formatting.length > 0 && formatting[formatting.length - 1] === open.current) {
      formatting.pop()
      open.depth--
      return
    }
  }
  if (mode === Body) endInBody(builder, tag)
  else if (mode <= Row) endInTable(builder, tag)
  else if (!endInOtherMode(builder, tag)) endTag(builder, tag)
}

/** Where the white space at the start of a text ends. */
function findContentStart({ source }: TreeBuilder, start: number, end: number): number {
  const at = skipSpace(source, start, end)
  if (
    at < end &&
    source[at] === AMPERSAND &&
    /^(?:[\t\n\f\r ]|&#)/.test(decodeHTML(decodeRange(source, at, at + MAX_SPACE_ENTITY_LENGTH)))
  ) {
    bailOut('white space written as an entity')
  }
  return at
}

function placeText(builder: TreeBuilder, start: number, end: number): void {
  reopenFormatting(builder)
  builder.place(builder.tree.create(TEXT, start, end))
}

function textInOtherMode(builder: TreeBuilder, start: number, end: number): void {
  const { mode } = builder
  if (mode === Select || mode === Mode.Foreign) builder.appendText(TEXT, start, end)
  else if (mode !== Mode.Template) {
    const content = findContentStart(builder, start, end)
    if (mode <= Row || mode === Mode.AfterBody) {
      if (content < end && mode === Mode.AfterBody) leaveMode(builder)
      if (content === end && tagFlags(builder.open.currentTag) & FOSTERS) builder.appendText(TEXT, start, end)
      else placeText(builder, start, end)
      return
    }
    if (mode !== Mode.BeforeHead) builder.appendText(TEXT, start, content)
    if (content === end) return
    leaveMode(builder)
    text(builder, content, end)
  }
}

export function text(builder: TreeBuilder, start: number, end: number): void {
  if (builder.mode <= Caption) placeText(builder, start, end)
  else textInOtherMode(builder, start, end)
}

/** Comments outside the head and the body are dropped, here as in cheerio's tree. */
export function comment(builder: TreeBuilder, start: number, end: number): void {
  const { mode, open, tree } = builder
  if (mode === Mode.AfterBody || mode === Mode.Template || open.depth === HTML_LEVEL) return
  tree.append(open.current, tree.create(COMMENT, start, end))
}

/** Returns false where `<![CDATA[` only begins a comment. */
export function characterData(builder: TreeBuilder, start: number): boolean {
  const { mode, open } = builder
  if (mode !== Mode.Foreign && mode !== Mode.Template) return false
  const end = builder.source.indexOf(']]>', start)
  if (mode === Mode.Template || end < 0 || tagFlags(open.currentTag) & INTEGRATION_POINT)
    bailOut('a CDATA section')
  builder.appendText(RAW_TEXT, start, end)
  return true
}

export function endOfPage(builder: TreeBuilder): void {
  if (builder.mode === Mode.Template) endInTemplate(builder, Tag.template)
  while (builder.mode >= Mode.BeforeHead) advance(builder)
}
