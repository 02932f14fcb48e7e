// Foreign content (SVG and MathML) and templates. Only content that cannot affect the HTML around it is supported.

import { LESS_THAN, startsWithAt } from '../bytes.ts'
import { readAttribute } from './attributes.ts'
import { NONE } from './flat-tree.ts'
import {
  EXITS_FOREIGN,
  FOSTERS,
  INTEGRATION_POINT,
  MARKER,
  RAW,
  SPECIAL,
  TABLE_PART,
  TAG_NAMES,
  Tag,
  tagFlags,
} from './tags.ts'
import { Mode, type TreeBuilder } from './tree-builder.ts'
import { bailOut } from './unsupported.ts'

export function enterForeign(builder: TreeBuilder, tag: number): void {
  builder.insert(tag)
  if (builder.selfClosing) {
    builder.open.depth--
    return
  }
  builder.outerMode = builder.mode
  builder.foreignLevel = builder.open.depth
  builder.mode = Mode.Foreign
}

export function startInForeign(builder: TreeBuilder, tag: number): void {
  const isShared = tag === Tag.title || tag === Tag.style || tag === Tag.script
  const mayBeHtml = tagFlags(tag) & (SPECIAL | EXITS_FOREIGN) && !isShared
  if (mayBeHtml || tagFlags(builder.open.currentTag) & INTEGRATION_POINT) bailOut('HTML inside SVG or MathML')
  const node = builder.append(tag)
  if (!builder.selfClosing) builder.open.push(node, tag)
  // Here a style or a script holds markup, not raw text.
  builder.inserted = NONE
}

export function endInForeign(builder: TreeBuilder, tag: number): void {
  const { open, foreignLevel } = builder
  const level = open.inScope(tag, 0)
  if (level < foreignLevel) bailOut('an end tag that leaves SVG or MathML')
  open.closeFrom(level)
  if (level === foreignLevel) builder.mode = builder.outerMode
}

/** What a template holds is left out of the tree, so it only matters where the template ends. */
export function enterTemplate(builder: TreeBuilder): void {
  if (readAttribute(builder.source, builder.attributes, 'shadowrootmode')) bailOut('a shadow root')
  builder.open.push(builder.append(Tag.template), Tag.template)
  builder.outerMode = builder.mode
  builder.mode = Mode.Template
}

function endsAtNextTag(source: Buffer, tag: number, from: number): boolean {
  return startsWithAt(source, source.indexOf(LESS_THAN, from), `</${TAG_NAMES[tag]}>`)
}

export function startInTemplate(builder: TreeBuilder, tag: number): void {
  const kind = tagFlags(tag)
  if (kind & (TABLE_PART | FOSTERS | MARKER) || tag === Tag.template || tag === Tag.plaintext) {
    bailOut('a table, an object or a template inside a template')
  }
  // Text with no `<` in it reads the same whether it is raw or not.
  if (kind & RAW && !endsAtNextTag(builder.source, tag, builder.contentStart))
    bailOut('raw text inside a template')
}

export function endInTemplate(builder: TreeBuilder, tag: number): void {
  if (tag !== Tag.template) return
  builder.open.depth--
  builder.mode = builder.outerMode
}
