// Where the value of a label stands: the rest of its line, the next block, the next cell or the cell below.
import { type AnyNode, type Element, isTag, isText, type ParentNode, Text } from 'domhandler'
import { isBlock, isUnseen } from '../layout.ts'
import { parentElement, searchElements, siblingElement } from '../nodes.ts'
import { showsMoreThan, textOf } from '../text.ts'

export const LEADING_COLON = /^\s*[:：]/

const TRAILING_COLON = /.[:：]$/
const BEGINS_WITH_LABEL = /^[^\d:：]{1,40}(?::(?!\/\/)|：)/
const LABEL_TAGS = new Set(['dt', 'th', 'label', 'b', 'strong', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'])
const LABEL_CLASS = /label|key|term|caption/i
const LONGEST_LABEL = 60
/** Cells further from a label say nothing about it. */
const WIDEST_ROW = 40
const MEDIA = { names: ['img', 'input', 'a', 'meta', 'time', 'data'] }

const isCell = ({ name }: Element): boolean => name === 'td' || name === 'th'
const isBlockNode = (node: AnyNode): node is Element => isTag(node) && isBlock(node)
const classOf = (node: AnyNode): string | undefined => (isTag(node) ? node.attribs.class : undefined)
const isBlank = (node: AnyNode): boolean => !showsMoreThan([node], 1) && /^[:：]?$/.test(textOf([node]))

function holdsValue(node: AnyNode): boolean {
  if (!isBlank(node)) return true
  return (
    isTag(node) && !isUnseen(node) && searchElements([node], MEDIA, ({ name }) => MEDIA.names.includes(name))
  )
}

function hasColon(element: Element): boolean {
  if (showsMoreThan(element, LONGEST_LABEL)) return false
  const { next } = element
  const text = textOf(element)
  return (
    TRAILING_COLON.test(text) ||
    (text !== '' && next !== null && isText(next) && LEADING_COLON.test(next.data))
  )
}

/** Whether a node is the label of the next value, which shows that this one is absent or has ended. */
function isAnotherLabel(node: AnyNode, label: AnyNode): boolean {
  if (!isTag(node)) return false
  if (hasColon(node)) return true
  const isAlike = isTag(label) && node.name === label.name && node.attribs.class === label.attribs.class
  if (!isAlike) return false
  return (
    LABEL_CLASS.test(node.attribs.class ?? '') ||
    (LABEL_TAGS.has(node.name) && (isBlock(label) || !hasColon(label)))
  )
}

/** The rest of a line from `first` on, up to the next label. */
export function lineFrom(first: AnyNode | null, label: AnyNode): AnyNode[] {
  const line: AnyNode[] = []
  const labelClass = classOf(label)
  let hasValue = false
  for (let node = first; node && !isBlockNode(node) && !isAnotherLabel(node, label); node = node.next) {
    // After a value that looks different, the label's own class marks the next label.
    if (labelClass && classOf(node) === labelClass) {
      if (hasValue) break
    } else if (labelClass) hasValue ||= node.type === label.type && /[\p{L}\d]/u.test(textOf([node]))
    line.push(node)
  }
  return line
}

function cellsFrom(cell: Element, side: 'prev' | 'next'): Element[] {
  const cells: Element[] = []
  let other = siblingElement(cell, side)
  for (; other && cells.length < WIDEST_ROW; other = siblingElement(other, side))
    if (isCell(other)) cells.push(other)
  return cells
}

/** A hidden cell takes no column, except for a label that is hidden too. */
const takesColumn = (cell: Element, label: Element): boolean => !isUnseen(cell) || isUnseen(label)

function cellBelow(cell: Element, column: number, width: number): AnyNode[] {
  const row = cell.parent as Element
  const nextGroup = row.parent && siblingElement(row.parent, 'next')
  const first = (siblingElement(row, 'next') ?? nextGroup?.children.find(isTag))?.children.find(isTag)
  const below = first ? [first, ...cellsFrom(first, 'next')].filter((other) => takesColumn(other, cell)) : []
  const value = below.length === width ? below[column] : undefined
  return value?.name === 'td' && !isAnotherLabel(value, cell) ? [value] : []
}

function besideCell(cell: Element): AnyNode[] {
  const before = cellsFrom(cell, 'prev').filter((other) => takesColumn(other, cell))
  const following = cellsFrom(cell, 'next')
  const shown = following.filter((other) => takesColumn(other, cell))
  // A hidden cell that is all there is beside a label is a value that a click reveals.
  const after = shown.length > 0 || following.every(({ name }) => name === 'th') ? shown : following
  const others = [...before, ...after]
  const isHeaderRow = others.length < WIDEST_ROW && others.every((other) => isAnotherLabel(other, cell))
  if (isHeaderRow) return cellBelow(cell, before.length, others.length + 1)
  // An empty cell is a spacer when a single value follows it, and otherwise the absent value itself.
  const filled = after.filter((other) => !isBlank(other))
  const value =
    filled.length === 1 ? filled[0] : after.find((other) => !isBlank(other) || textOf(other) === '')
  return value && !isAnotherLabel(value, cell) ? [value] : []
}

function definitionsAfter(term: Element): AnyNode[] {
  const definitions: Element[] = []
  for (let next = siblingElement(term, 'next'); next?.name === 'dd'; next = siblingElement(next, 'next')) {
    definitions.push(next)
  }
  return definitions
}

function withoutColon(line: AnyNode[]): AnyNode[] {
  const [first, ...rest] = line
  return first && isText(first) ? [new Text(first.data.replace(LEADING_COLON, '')), ...rest] : line
}

/** Undefined where nothing follows the label in its parent. */
function amongSiblings(label: AnyNode): AnyNode[] | undefined {
  let breaks = 0
  for (let node = label.next; node; node = node.next) {
    if (isTag(node) && node.name === 'br') breaks++
    if (!holdsValue(node)) {
      const isEmptyValue = isBlockNode(node) && isBlockNode(label) && node.name === label.name
      if (breaks > 1 || isEmptyValue) return []
      continue
    }
    if (isAnotherLabel(node, label)) return []
    const value = isBlockNode(node) ? [node] : withoutColon(lineFrom(node, label))
    // On a line of its own, text that begins as `Other label:` belongs to that label.
    const isNewLine = breaks > 0 || (isBlockNode(node) && !isBlockNode(label))
    return isNewLine && BEGINS_WITH_LABEL.test(textOf(value)) ? [] : value
  }
  return undefined
}

/** Climbs from a label until something stands beside it. */
export function valueBeside(label: AnyNode, scope: ParentNode): AnyNode[] {
  if (isTag(label) && isCell(label)) return besideCell(label)
  if (isTag(label) && label.name === 'dt' && siblingElement(label, 'next')) return definitionsAfter(label)
  const beside = amongSiblings(label)
  const parent = parentElement(label)
  if (beside || !parent || parent === scope) return beside ?? []
  if (isBlock(parent) && parent.children.some((child) => child !== label && !isBlank(child))) return []
  const value = valueBeside(parent, scope)
  const isSameKind =
    isBlock(parent) && !isCell(parent) && value.some((node) => isTag(node) && node.name === parent.name)
  return isSameKind && (parent.name === 'li' || BEGINS_WITH_LABEL.test(textOf(value))) ? [] : value
}
