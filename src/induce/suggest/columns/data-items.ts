import { sumBy } from 'es-toolkit'
import { isBlock } from '../../../document/display.ts'
import { findImageUrl } from '../../../extract/image/url.ts'
import { fractionWhere, largestGroup, median } from '../../arrays.ts'
import { TEXT } from '../../dom/shape.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import type { Slot } from '../../records/depta.ts'
import { COLUMN_SHARE } from '../../weights.ts'

/** Something that aligned records have in one place. */
export type DataItem =
  | { kind: 'element'; slot: Slot }
  | { kind: 'attribute'; slot: Slot; attribute: string }
  /** Similar elements, of which each record has its own number. */
  | { kind: 'list'; slot: Slot; items: Slot[] }
  /** The text among the children of `slot` from one index up to another. */
  | { kind: 'loose'; slot: Slot; from: number; to: number; texts: Set<Slot> }

/** A slot that fewer records fill is an accident, not a column. */
const MIN_FILL = 0.08
const MAX_LIST_ITEM_LENGTH = 60
const VALUE_ATTRIBUTES = ['datetime', 'content', 'title', 'aria-label', 'alt', 'data-rating', 'data-value']

export const filledNodes = ({ nodes: parts }: Slot): TreeNode[] => parts.filter((part) => part !== undefined)
const withText = (slot: Slot): TreeNode[] => filledNodes(slot).filter(({ chars }) => chars > 0)

export function isUrlItem(dataItem: DataItem): boolean {
  return dataItem.kind === 'attribute' && /href|src/.test(dataItem.attribute)
}

function findAttributeItems(slot: Slot): DataItem[] {
  const elements = filledNodes(slot).flatMap(({ element }) => element ?? [])
  const has = (name: string, test = /\S/): boolean =>
    fractionWhere(elements, ({ attribs }) => test.test(attribs[name] ?? '')) > 0.5
  const attributes: (string | undefined)[] = []
  if (slot.tag === 'a' && has('href', /^\s*(?!#|javascript:|mailto:|tel:)\S/i)) attributes.push('href')
  if (slot.tag === 'img' && fractionWhere(elements, findImageUrl) > 0.5) attributes.push('src')
  // Its text may be `3 days ago`.
  if (slot.tag === 'time' && has('datetime')) attributes.push('datetime')
  else if (withText(slot).length === 0) attributes.push(VALUE_ATTRIBUTES.find((name) => has(name)))
  // Stars are often drawn from a class alone.
  if (withText(slot).length === 0 && !attributes.some(Boolean) && has('class', /star|rating/i))
    attributes.push('class')
  return attributes.flatMap((attribute) => (attribute ? { kind: 'attribute', slot, attribute } : []))
}

function countPerRecord(slot: Slot, children: Slot[]): number[] {
  return slot.nodes.flatMap((part, record) =>
    part ? sumBy(children, ({ nodes: parts }) => (parts[record]?.chars ? 1 : 0)) : [],
  )
}

/** Elements that every record has keep their places, though some may be empty. */
function areCells(slot: Slot, items: Slot[]): boolean {
  return items.every((item) => item.tag !== TEXT && filledNodes(item).length === filledNodes(slot).length)
}

/** The children, if they are all of one kind and their number differs from record to record. */
function findRepeatedChildren(slot: Slot): Slot[] | undefined {
  const items = slot.children.filter((child) => withText(child).length > 0)
  const shapes = items.flatMap(withText).map(({ shape }) => shape)
  const isOneKind =
    largestGroup(shapes, ({ tag, signature: marks }) => `${tag} ${marks}`).length === shapes.length
  if (items.length < 2 || !isOneKind || areCells(slot, items) || /^t[dhr]$/.test(items[0]?.tag ?? ''))
    return undefined
  const counts = countPerRecord(slot, items)
  const isPlain = items.flatMap(withText).every(({ runs }) => runs === 1)
  const isLoose = items[0]?.tag === TEXT || items[0]?.tag === 'p'
  return new Set(counts).size > (isPlain && !isLoose ? 1 : 2) && (isPlain || isLoose) ? items : undefined
}

/** Similar links or named elements that follow one another from this child on, in varying numbers. */
function findListAt(slot: Slot, start: number): Slot[] {
  const getKind = (child: Slot): string => `${child.tag} ${filledNodes(child)[0]?.shape.signature}`
  const first = slot.children[start] as Slot
  const [part] = withText(first)
  if (
    !part?.element ||
    part.runs !== 1 ||
    (first.tag !== 'a' && part.shape.signature === '') ||
    /^t[dhr]$/.test(first.tag)
  )
    return []
  const later = slot.children.slice(start).filter((child) => withText(child).length > 0)
  const end = later.findIndex((child) => getKind(child) !== getKind(first))
  const items = end < 0 ? later : later.slice(0, end)
  const counts = new Set(countPerRecord(slot, items).filter(Boolean))
  return counts.size > (part.shape.signature === '' ? 2 : 1) && !areCells(slot, items) ? items : []
}

/** Whether a child is a field of its own, rather than a link or a stressed word within its parent's text. */
function isOwnField(child: Slot, parent: Slot): boolean {
  const [part] = filledNodes(child)
  if (!part?.element) return false
  if (isBlock(part.element) || part.shape.signature !== '' || child.tag === 'img') return true
  const inSentence = ({ parent: around, index }: TreeNode): boolean =>
    /[\p{L},]$/u.test(around?.children[index - 1]?.text.slice(-1) ?? '')
  const fill = filledNodes(child).length / filledNodes(parent).length
  return (
    fill >= COLUMN_SHARE.ownField ||
    fractionWhere(filledNodes(child), inSentence) < COLUMN_SHARE.maxInSentence
  )
}

/** Groups the texts between those children that nearly every record has. */
function findChildItems(slot: Slot, minRecords: number): DataItem[] {
  const dataItems: DataItem[] = []
  const apart = new Set(
    slot.children.filter((child) => filledNodes(child).length >= minRecords && isOwnField(child, slot)),
  )
  const isDelimiter = (child: Slot): boolean =>
    apart.has(child) && filledNodes(child).length >= filledNodes(slot).length * COLUMN_SHARE.delimiter
  let open: (DataItem & { kind: 'loose' }) | undefined
  let from = 0
  const listed = new Set<Slot>()
  for (const [index, child] of slot.children.entries()) {
    const items = listed.has(child) ? [] : findListAt(slot, index)
    if (items.length > 0) dataItems.push({ kind: 'list', slot, items })
    for (const item of items) listed.add(item)
    if (listed.has(child)) continue
    if (apart.has(child)) {
      dataItems.push(...findItems(child, minRecords))
      if (!isDelimiter(child)) continue
      if (open) open.to = index
      open = undefined
      from = index + 1
    } else if (open) open.texts.add(child)
    else if (withText(child).length > 0) {
      open = { kind: 'loose', slot, from, to: slot.children.length, texts: new Set([child]) }
      dataItems.push(open)
    }
  }
  return dataItems.filter(
    (dataItem) =>
      dataItem.kind !== 'loose' ||
      dataItem.slot !== slot ||
      countPerRecord(slot, [...dataItem.texts]).filter(Boolean).length >= minRecords,
  )
}

function findItems(slot: Slot, minRecords: number): DataItem[] {
  const attributes = findAttributeItems(slot)
  const whole: DataItem[] =
    withText(slot).length > 0 ? [{ kind: 'element', slot }, ...attributes] : attributes
  const items = findRepeatedChildren(slot)
  if (items) {
    const lengths = items.flatMap(withText).map(({ chars }) => chars)
    const isList = items[0]?.tag !== TEXT && items[0]?.tag !== 'p' && median(lengths) <= MAX_LIST_ITEM_LENGTH
    if (isList) return [{ kind: 'list', slot, items }]
    if (filledNodes(slot).some(({ parent }) => parent)) return whole
  }
  const inner = findChildItems(slot, minRecords)
  const [only, ...others] = inner.filter(({ kind }) => kind !== 'attribute')
  const isOneText = others.length === 0 && (!only || (only.kind === 'loose' && only.slot === slot))
  // `<a><b>Title</b></a>` is read at the link, but `<td><span class="price">` at the span.
  const isOnlyStyled =
    others.length === 0 &&
    only?.kind === 'element' &&
    only.slot.tag !== 'a' &&
    !/^h\d$/.test(only.slot.tag) &&
    filledNodes(only.slot)[0]?.shape.signature === ''
  if (isOneText || isOnlyStyled) return [...whole, ...inner.filter(({ kind }) => kind === 'attribute')]
  return [...inner, ...attributes]
}

/** The data items of aligned records, in reading order. */
export function findDataItems(seed: Slot): DataItem[] {
  return findItems(seed, Math.max(seed.nodes.length > 3 ? 2 : 1, Math.round(seed.nodes.length * MIN_FILL)))
}
