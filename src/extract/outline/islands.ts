// SVG, MathML and templates, as far as their content cannot reach the HTML around them.
import { type Builder, Mode } from './builder.ts'
import { hasAt, LESS } from './bytes.ts'
import { NONE } from './flat-tree.ts'
import {
  FOSTERS,
  HOLDS_HTML,
  kindOf,
  LEAVES_SVG,
  MARKER,
  RAW,
  SPECIAL,
  TABLE_PART,
  TAG_NAMES,
  Tag,
} from './tags.ts'
import { giveUp } from './unsure.ts'

export function enterForeign(builder: Builder, tag: number): void {
  builder.insert(tag)
  if (builder.selfClosing) {
    builder.open.depth--
    return
  }
  builder.outerMode = builder.mode
  builder.foreignLevel = builder.open.depth
  builder.mode = Mode.Foreign
}

export function startInForeign(builder: Builder, tag: number): void {
  const isShared = tag === Tag.title || tag === Tag.style || tag === Tag.script
  const mayBeHtml = kindOf(tag) & (SPECIAL | LEAVES_SVG) && !isShared
  if (mayBeHtml || kindOf(builder.open.currentTag) & HOLDS_HTML) giveUp('HTML inside SVG or MathML')
  const node = builder.append(tag)
  if (!builder.selfClosing) builder.open.push(node, tag)
  // Here a style or a script holds markup, not raw text.
  builder.made = NONE
}

export function endInForeign(builder: Builder, tag: number): void {
  const { open, foreignLevel } = builder
  const level = open.inScope(tag, 0)
  if (level < foreignLevel) giveUp('an end tag that leaves SVG or MathML')
  open.closeFrom(level)
  if (level === foreignLevel) builder.mode = builder.outerMode
}

/** What a template holds is left out of the tree, so it only matters where the template ends. */
export function enterTemplate(builder: Builder): void {
  builder.open.push(builder.append(Tag.template), Tag.template)
  builder.outerMode = builder.mode
  builder.mode = Mode.Template
}

function endsAtNextTag(source: Buffer, tag: number, from: number): boolean {
  return hasAt(source, source.indexOf(LESS, from), `</${TAG_NAMES[tag]}>`)
}

export function startInTemplate(builder: Builder, tag: number): void {
  const kind = kindOf(tag)
  if (kind & (TABLE_PART | FOSTERS | MARKER) || tag === Tag.template || tag === Tag.plaintext) {
    giveUp('a table, an object or a template inside a template')
  }
  // Text with no `<` in it reads the same whether it is raw or not.
  if (kind & RAW && !endsAtNextTag(builder.source, tag, builder.contentStart))
    giveUp('raw text inside a template')
}

export function endInTemplate(builder: Builder, tag: number): void {
  if (tag !== Tag.template) return
  builder.open.depth--
  builder.mode = builder.outerMode
}
