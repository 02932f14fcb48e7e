// Formatting elements that are left open or closed out of order: HTML standard, 13.2.4.3 and 13.2.6.4.7.
import { readAttributes } from './attributes.ts'
import { NONE } from './flat-tree.ts'
import { FOSTERS, SPECIAL, Tag, tagFlags } from './tags.ts'
import type { TreeBuilder } from './tree-builder.ts'

/** The list keeps only this many equal elements (the "Noah's Ark clause"). */
const MAX_EQUAL = 3
const ADOPTION_ROUNDS = 8
const ADOPTED_ANCESTORS = 3

/** Whether the list's entry is a marker or still open. */
function isMarkerOrOpen({ formatting, open }: TreeBuilder, index: number): boolean {
  const node = formatting[index] as number
  return node === NONE || open.findLevel(node) > 0
}

function reopenAll(builder: TreeBuilder): void {
  const { formatting, tree, open } = builder
  let index = formatting.length - 1
  while (index > 0 && !isMarkerOrOpen(builder, index - 1)) index--
  for (; index < formatting.length; index++) {
    const clone = tree.clone(formatting[index] as number)
    builder.place(clone)
    open.push(clone, tree.tag(clone))
    formatting[index] = clone
  }
}

/** Opens anew the formatting that a closing block cut short. */
export function reopenFormatting(builder: TreeBuilder): void {
  const count = builder.formatting.length
  if (count > 0 && !isMarkerOrOpen(builder, count - 1)) reopenAll(builder)
}

function getSignature({ signatures, source, tree }: TreeBuilder, node: number): string {
  const start = tree.start(node)
  const signature =
    signatures.get(start) ?? JSON.stringify(Object.entries(readAttributes(source, start)).sort())
  signatures.set(start, signature)
  return signature
}

function removeEarliestEqual(builder: TreeBuilder, node: number): void {
  const { formatting, tree } = builder
  const alike: number[] = []
  for (let index = formatting.length - 1; index >= 0 && formatting[index] !== NONE; index--) {
    if (tree.tag(formatting[index] as number) === tree.tag(node)) alike.push(index)
  }
  if (alike.length < MAX_EQUAL) return
  const signature = getSignature(builder, node)
  const equal = alike.filter((index) => getSignature(builder, formatting[index] as number) === signature)
  for (const index of equal.slice(MAX_EQUAL - 1)) formatting.splice(index, 1)
}

export function openFormatting(builder: TreeBuilder, tag: number): void {
  const { formatting } = builder
  reopenFormatting(builder)
  builder.insert(tag)
  const count = formatting.length
  if (count >= MAX_EQUAL && formatting[count - 1] !== NONE && formatting[count - 2] !== NONE) {
    removeEarliestEqual(builder, builder.inserted)
  }
  formatting.push(builder.inserted)
}

export function clearToMarker({ formatting }: TreeBuilder): void {
  while (formatting.length > 0 && formatting.pop() !== NONE);
}

/** The last element with a tag since the last marker. */
export function findActiveElement({ formatting, tree }: TreeBuilder, tag: number): number {
  for (let index = formatting.length - 1; index >= 0; index--) {
    const node = formatting[index] as number
    if (node === NONE || tree.tag(node) === tag) return node
  }
  return NONE
}

export function removeFormatting({ formatting }: TreeBuilder, node: number): void {
  const index = formatting.lastIndexOf(node)
  if (index >= 0) formatting.splice(index, 1)
}

/** Moves a block out of the formatting element around it, and repeats the formatting inside the block. */
function adopt(builder: TreeBuilder, level: number, blockLevel: number): void {
  const { formatting, open, tree } = builder
  const element = open.nodeAt(level)
  const block = open.nodeAt(blockLevel)
  const clones: number[] = []
  let moved = block
  tree.detach(block)
  for (let between = blockLevel - 1; between > level; between--) {
    const index = formatting.lastIndexOf(open.nodeAt(between))
    if (index < 0) continue
    if (blockLevel - between > ADOPTED_ANCESTORS) {
      formatting.splice(index, 1)
      continue
    }
    const clone = tree.clone(open.nodeAt(between))
    formatting[index] = clone
    tree.append(clone, moved)
    clones.unshift(clone)
    moved = clone
  }
  if (tagFlags(open.tagAt(level - 1)) & FOSTERS)
    tree.insertBefore(open.nodeAt(open.inTableScope(Tag.table)), moved)
  else tree.append(open.nodeAt(level - 1), moved)

  const inner = tree.clone(element)
  tree.moveChildren(block, inner)
  tree.append(block, inner)
  formatting.splice(formatting.lastIndexOf(clones.at(-1) ?? element) + 1, 0, inner)
  removeFormatting(builder, element)
  open.splice(level, blockLevel - level + 1, ...clones, block, inner)
}

/** The "adoption agency algorithm". */
export function closeFormatting(builder: TreeBuilder, tag: number): void {
  const { open } = builder
  for (let round = 0; round < ADOPTION_ROUNDS; round++) {
    const element = findActiveElement(builder, tag)
    if (element === NONE) {
      open.closeFrom(open.inScope(tag, SPECIAL))
      return
    }
    const level = open.findLevel(element)
    if (level > 0 && !open.inScope(tag)) return
    let blockLevel = level + 1
    while (blockLevel <= open.depth && !(tagFlags(open.tagAt(blockLevel)) & SPECIAL)) blockLevel++
    if (level === 0 || blockLevel > open.depth) {
      open.closeFrom(level)
      removeFormatting(builder, element)
      return
    }
    adopt(builder, level, blockLevel)
  }
}
