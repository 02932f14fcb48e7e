// Hands each token to the rules of the current insertion mode. The usual cases come first.
import { decodeHTML } from 'entities'
import { type Builder, Mode } from './builder.ts'
import { AMPERSAND, skipSpace, textIn } from './bytes.ts'
import { COMMENT, RAW_TEXT, TEXT } from './flat-tree.ts'
import { reopenFormatting } from './formatting.ts'
import { endInBody, HTML_LEVEL, startInBody } from './in-body.ts'
import { advance, endBeforeBody, startBeforeBody } from './in-head.ts'
import { endInSelect, startInSelect } from './in-select.ts'
import { closePart, endInTable, startInTable, startPart } from './in-table.ts'
import { endInForeign, endInTemplate, startInForeign, startInTemplate } from './islands.ts'
import { FOSTERS, HOLDS_HTML, kindOf, OWN_END, TABLE_PART, Tag } from './tags.ts'
import { giveUp } from './unsure.ts'

const { Body, Caption, Row, Select } = Mode
const LONGEST_SPACE_ENTITY = 40

/** Returns false if the tag changed the mode and is still to be handled. */
function startElsewhere(builder: Builder, tag: number): boolean {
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
function endElsewhere(builder: Builder, tag: number): boolean {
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
function leaveMode(builder: Builder): void {
  if (builder.mode === Mode.ColumnGroup) closePart(builder)
  else if (builder.mode === Mode.AfterBody) builder.mode = Body
  else advance(builder)
}

export function startTag(builder: Builder, tag: number): void {
  const { mode } = builder
  if (mode <= Caption) {
    if (mode !== Body && kindOf(tag) & TABLE_PART) startPart(builder, tag)
    else startInBody(builder, tag)
  } else if (mode <= Row) startInTable(builder, tag)
  else if (!startElsewhere(builder, tag)) startTag(builder, tag)
}

export function endTag(builder: Builder, tag: number): void {
  const { mode, open, formatting } = builder
  if (tag === open.currentTag && mode <= Select) {
    if (!(kindOf(tag) & OWN_END)) {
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
  else if (!endElsewhere(builder, tag)) endTag(builder, tag)
}

/** Where the white space at the start of a text ends. */
function startOfContent({ source }: Builder, start: number, end: number): number {
  const at = skipSpace(source, start, end)
  if (
    at < end &&
    source[at] === AMPERSAND &&
    /^(?:[\t\n\f\r ]|&#)/.test(decodeHTML(textIn(source, at, at + LONGEST_SPACE_ENTITY)))
  ) {
    giveUp('white space written as an entity')
  }
  return at
}

function placeText(builder: Builder, start: number, end: number): void {
  reopenFormatting(builder)
  builder.place(builder.tree.create(TEXT, start, end))
}

function textElsewhere(builder: Builder, start: number, end: number): void {
  const { mode } = builder
  if (mode === Select || mode === Mode.Foreign) builder.appendText(TEXT, start, end)
  else if (mode !== Mode.Template) {
    const content = startOfContent(builder, start, end)
    if (mode <= Row || mode === Mode.AfterBody) {
      if (content < end && mode === Mode.AfterBody) leaveMode(builder)
      if (content === end && kindOf(builder.open.currentTag) & FOSTERS) builder.appendText(TEXT, start, end)
      else placeText(builder, start, end)
      return
    }
    if (mode !== Mode.BeforeHead) builder.appendText(TEXT, start, content)
    if (content === end) return
    leaveMode(builder)
    text(builder, content, end)
  }
}

export function text(builder: Builder, start: number, end: number): void {
  if (builder.mode <= Caption) placeText(builder, start, end)
  else textElsewhere(builder, start, end)
}

/** Comments outside the head and the body are dropped, here as in the full parse. */
export function comment(builder: Builder, start: number, end: number): void {
  const { mode, open, tree } = builder
  if (mode === Mode.AfterBody || mode === Mode.Template || open.depth === HTML_LEVEL) return
  tree.append(open.current, tree.create(COMMENT, start, end))
}

/** Returns false where `<![CDATA[` only begins a comment. */
export function characterData(builder: Builder, start: number): boolean {
  const { mode, open } = builder
  if (mode !== Mode.Foreign && mode !== Mode.Template) return false
  const end = builder.source.indexOf(']]>', start)
  if (mode === Mode.Template || end < 0 || kindOf(open.currentTag) & HOLDS_HTML) giveUp('a CDATA section')
  builder.appendText(RAW_TEXT, start, end)
  return true
}

export function endOfPage(builder: Builder): void {
  if (builder.mode === Mode.Template) endInTemplate(builder, Tag.template)
  while (builder.mode >= Mode.BeforeHead) advance(builder)
}
