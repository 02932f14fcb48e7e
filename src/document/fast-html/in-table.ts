// The insertion modes inside a table: HTML standard, 13.2.6.4.9 to 13.2.6.4.15.
import { readAttribute } from './attributes.ts'
import { NONE } from './flat-tree.ts'
import { clearToMarker } from './formatting.ts'
import { endInBody, startInBody } from './in-body.ts'
import { CELL, FOSTERS, ROW_GROUP, TABLE_PART, Tag, tagFlags } from './tags.ts'
import { Mode, type TreeBuilder } from './tree-builder.ts'
import { bailOut } from './unsupported.ts'

function modeInside(tag: number): number {
  if (tagFlags(tag) & CELL) return Mode.Cell
  if (tag === Tag.tr) return Mode.Row
  if (tagFlags(tag) & ROW_GROUP) return Mode.RowGroup
  if (tag === Tag.caption) return Mode.Caption
  if (tag === Tag.colgroup) return Mode.ColumnGroup
  return tag === Tag.table ? Mode.Table : Mode.Body
}

/** Closes the innermost part of a table, or the table, with all that is open in it. */
export function closePart(builder: TreeBuilder): void {
  const { open, mode } = builder
  if (mode === Mode.Cell || mode === Mode.Caption) clearToMarker(builder)
  open.closeFrom(open.innermost(TABLE_PART | FOSTERS))
  builder.mode = modeInside(open.tagAt(open.innermost(TABLE_PART | FOSTERS)))
}

function openPart(builder: TreeBuilder, tag: number, implied: boolean): void {
  const { open } = builder
  open.depth = open.innermost(TABLE_PART | FOSTERS)
  if (implied) builder.insertImplied(tag)
  else open.push(builder.append(tag), tag)
  builder.mode = modeInside(tag)
  if (builder.mode <= Mode.Caption) builder.formatting.push(NONE)
}

/** Closes and implies parts until there is a place for this one. */
export function startPart(builder: TreeBuilder, tag: number): void {
  const isCell = tagFlags(tag) & CELL
  const home = isCell
    ? Mode.Row
    : tag === Tag.tr
      ? Mode.RowGroup
      : tag === Tag.col
        ? Mode.ColumnGroup
        : Mode.Table
  while (builder.mode !== home) {
    if (builder.mode === Mode.Table) openPart(builder, tag === Tag.col ? Tag.colgroup : Tag.tbody, true)
    else if (builder.mode === Mode.RowGroup && isCell) openPart(builder, Tag.tr, true)
    else closePart(builder)
  }
  if (tag === Tag.col) builder.append(tag)
  else openPart(builder, tag, false)
}

function endPart(builder: TreeBuilder, tag: number): void {
  const { open } = builder
  const level = open.inTableScope(tag)
  // parse5 closes the row at the end of any row group, even of one that is not open.
  if (level === 0 && builder.mode === Mode.Row && tagFlags(tag) & ROW_GROUP) closePart(builder)
  while (level > 0 && open.depth >= level) closePart(builder)
}

function isHiddenInput({ source, attributes }: TreeBuilder): boolean {
  return readAttribute(source, attributes, 'type')?.toLowerCase() === 'hidden'
}

/** In a table, a row group or a row, but outside any cell. */
export function startInTable(builder: TreeBuilder, tag: number): void {
  if (tagFlags(tag) & TABLE_PART) startPart(builder, tag)
  else if (tag === Tag.table) {
    endPart(builder, tag)
    if (builder.mode > Mode.Caption) bailOut('a table outside a cell')
    startInBody(builder, tag)
  } else if (tag === Tag.script || tag === Tag.style || (tag === Tag.input && isHiddenInput(builder))) {
    builder.append(tag)
  } else if (tag === Tag.form) {
    if (builder.form === NONE) builder.form = builder.append(tag)
  } else startInBody(builder, tag)
}

/** Anywhere in a table, cells and captions included. */
export function endInTable(builder: TreeBuilder, tag: number): void {
  if (tagFlags(tag) & (TABLE_PART | FOSTERS)) endPart(builder, tag)
  else if (tag !== Tag.body && tag !== Tag.html) endInBody(builder, tag)
}
