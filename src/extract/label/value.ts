// Where the value of a label stands: the rest of its line, the next block, the next cell or the cell below.
import { type AnyNode, type Element, isTag, isText, type ParentNode, Text } from 'domhandler'
import { isBlock, isInvisible } from '../../document/display.ts'
import { parentElement, searchElements, siblingElement } from '../../document/nodes.ts'
import { hasMoreTextThan, visibleText } from '../../document/text.ts'

export const LEADING_COLON = /^\s*[:：]/

const TRAILING_COLON = /.[:：]$/
const BEGINS_WITH_LABEL = /^[^\d:：]{1,40}(?::(?!\/\/)|：)/
const LABEL_TAGS = new Set(['dt', 'th', 'label', 'b', 'strong', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'])
const LABEL_CLASS = /label|key|term|caption/i
const MAX_LABEL_LENGTH = 60
/** Cells further from a label say nothing about it. */
const MAX_ROW_CELLS = 40
const MEDIA = { names: ['img', 'input', 'a', 'meta', 'time', 'data'] }

const isCell = ({ name }: Element): boolean => name === 'td' || name === 'th'
const isBlockNode = (node: AnyNode): node is Element => isTag(node) && isBlock(node)
const getClass = (node: AnyNode): string | undefined => (isTag(node) ? node.attribs.class : undefined)
const isBlank = (node: AnyNode): boolean =>
  !hasMoreTextThan([node], 1) && /^[:：]?$/.test(visibleText([node]))

function holdsValue(node: AnyNode): boolean {
  if (!isBlank(node)) return true
  return (
    isTag(node) &&
    !isInvisible(node) &&
    searchElements([node], MEDIA, ({ name }) => MEDIA.names.includes(name))
  )
}

function hasColon(element: Element): boolean {
  if (hasMoreTextThan(element, MAX_LABEL_LENGTH)) return false
  const { next } = element
  const text = visibleText(element)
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
export function restOfLine(first: AnyNode | null, label: AnyNode): AnyNode[] {
  const line: AnyNode[] = []
  const labelClass = getClass(label)
  let hasValue = false
  for (let node = first; node && !isBlockNode(node) && !isAnotherLabel(node, label); node = node.next) {
    // After a value that looks different, the label's own class marks the next label.
    if (labelClass && getClass(node) === labelClass) {
      if (hasValue) break
    } else if (labelClass) hasValue ||= node.type === label.type && /[\p{L}\d]/u.test(visibleText([node]))
    line.push(node)
  }
  return line
}

function siblingCells(cell: Element, side: 'prev' | 'next'): Element[] {
  const cells: Element[] = []
  let other = siblingElement(cell, side)
  for (; other && cells.length < MAX_ROW_CELLS; other = siblingElement(other, side))
    if (isCell(other)) cells.push(other)
  return cells
}

/** A hidden cell takes no column, except for a label that is hidden too. */
const takesColumn = (cell: Element, label: Element): boolean => !isInvisible(cell) || isInvisible(label)

function cellBelow(cell: Element, column: number, width: number): AnyNode[] {
  const row = cell.parent as Element
  const nextGroup = row.parent && siblingElement(row.parent, 'next')
  const first = (siblingElement(row, 'next') ?? nextGroup?.children.find(isTag))?.children.find(isTag)
  const below = first
    ? [first, ...siblingCells(first, 'next')].filter((other) => takesColumn(other, cell))
    : []
  const value = below.length === width ? below[column] : undefined
  return value?.name === 'td' && !isAnotherLabel(value, cell) ? [value] : []
}

function findCellValue(cell: Element): AnyNode[] {
  const before = siblingCells(cell, 'prev').filter((other) => takesColumn(other, cell))
  const following = siblingCells(cell, 'next')
  const shown = following.filter((other) => takesColumn(other, cell))
  // A hidden cell that is all there is beside a label is a value that a click reveals.
  const after = shown.length > 0 || following.every(({ name }) => name === 'th') ? shown : following
  const others = [...before, ...after]
  const isHeaderRow = others.length < MAX_ROW_CELLS && others.every((other) => isAnotherLabel(other, cell))
  if (isHeaderRow) return cellBelow(cell, before.length, others.length + 1)
  // An empty cell is a spacer when a single value follows it, and otherwise the absent value itself.
  const filled = after.filter((other) => !isBlank(other))
  const value =
    filled.length === 1 ? filled[0] : after.find((other) => !isBlank(other) || visibleText(other) === '')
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
function findSiblingValue(label: AnyNode): AnyNode[] | undefined {
  let breaks = 0
  for (let node = label.next; node; node = node.next) {
    if (isTag(node) && node.name === 'br') breaks++
    if (!holdsValue(node)) {
      const isEmptyValue = isBlockNode(node) && isBlockNode(label) && node.name === label.name
      if (breaks > 1 || isEmptyValue) return []
      continue
    }
    if (isAnotherLabel(node, label)) return []
    const value = isBlockNode(node) ? [node] : withoutColon(restOfLine(node, label))
    // On a line of its own, text that begins as `Other label:` belongs to that label.
    const isNewLine = breaks > 0 || (isBlockNode(node) && !isBlockNode(label))
    return isNewLine && BEGINS_WITH_LABEL.test(visibleText(value)) ? [] : value
  }
  return undefined
}

/** Climbs from a label until something stands beside it. */
export function findLabelValue(label: AnyNode, scope: ParentNode): AnyNode[] {
  if (isTag(label) && isCell(label)) return findCellValue(label)
  if (isTag(label) && label.name === 'dt' && siblingElement(label, 'next')) return definitionsAfter(label)
  const beside = findSiblingValue(label)
  const parent = parentElement(label)
  if (beside || !parent || parent === scope) return beside ?? []
  if (isBlock(parent) && parent.children.some((child) => child !== label && !isBlank(child))) return []
  const value = findLabelValue(parent, scope)
  const isSameKind =
    isBlock(parent) && !isCell(parent) && value.some((node) => isTag(node) && node.name === parent.name)
  return isSameKind && (parent.name === 'li' || BEGINS_WITH_LABEL.test(visibleText(value))) ? [] : value
}
