import { type AnyNode, type Element, isTag, isText, type ParentNode, Text } from 'domhandler'
import { isBlock, isUnrendered, isUnseen } from './layout.ts'
import { parentElement, searchElements, searchTexts, siblingElement } from './nodes.ts'
import { cleanText, foldLabel, textOf } from './text.ts'

/** Calls `visit` with the nodes of the value beside each occurrence of a label, until it returns true. */
export type LabelSearch = (scope: ParentNode, visit: (value: AnyNode[]) => boolean) => void

const LEADING_COLON = /^\s*[:：]/
const ENDS_AS_LABEL = /[:：]$/
const OTHER_LABEL = /^[^\d:：]{1,40}(?::(?!\/\/)|：)/
const LABEL_TAGS = new Set(['dt', 'th', 'label', 'b', 'strong', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'])
const MEDIA = new Set(['img', 'input', 'a', 'meta', 'time', 'data'])
/** How many elements may hold a label's first words without the rest. */
const MAX_LABEL_NESTING = 3

const isCell = ({ name }: Element): boolean => name === 'td' || name === 'th'
const isMedia = ({ name }: Element): boolean => MEDIA.has(name)
const isBlank = (node: AnyNode): boolean => /^[:：]?$/.test(textOf([node]))

function holdsValue(node: AnyNode): boolean {
  return !isBlank(node) || (isTag(node) && !isUnseen(node) && searchElements([node], {}, isMedia))
}

/** Whether a node is the label of the next value, which shows that this one is absent or has ended. */
function isAnotherLabel(node: AnyNode, label: AnyNode): boolean {
  if (!isTag(node)) return false
  if (isTag(label) && node.name === label.name && node.attribs.class === label.attribs.class) {
    if (LABEL_TAGS.has(node.name) || /label|key|term|caption/i.test(node.attribs.class ?? '')) return true
  }
  const text = textOf(node)
  if (text.length > 1 && ENDS_AS_LABEL.test(text)) return true
  return text !== '' && node.next !== null && isText(node.next) && LEADING_COLON.test(node.next.data)
}

/** The rest of a line from `first` on, up to the next label. */
function lineFrom(first: AnyNode | null, label: AnyNode): AnyNode[] {
  const line: AnyNode[] = []
  for (let node = first; node; node = node.next) {
    if ((isTag(node) && isBlock(node)) || isAnotherLabel(node, label)) break
    line.push(node)
  }
  return line
}

function cellBelow(cell: Element): AnyNode[] {
  const row = cell.parent as Element
  const nextGroup = row.parent && siblingElement(row.parent, 'next')
  const below = siblingElement(row, 'next') ?? nextGroup?.children.find(isTag)
  const [upper, lower = []] = [row, below].map((each) => each?.children.filter(isTag))
  const value = upper?.length === lower.length ? lower[upper.indexOf(cell)] : undefined
  return value?.name === 'td' && !isAnotherLabel(value, cell) ? [value] : []
}

function besideCell(cell: Element): AnyNode[] {
  const cells = (cell.parent as Element).children.filter(isTag).filter(isCell)
  const after = cells
    .slice(cells.indexOf(cell) + 1)
    .filter((other) => !ENDS_AS_LABEL.test(textOf(other)) || !isBlank(other))
  const isHeaderRow = cells.every((other) => other === cell || isAnotherLabel(other, cell))
  if (isHeaderRow && (cells.length === 1 || cell.name === 'th')) return cellBelow(cell)
  // An empty cell is a spacer when a single value follows it, and otherwise the absent value itself.
  const filled = after.filter((other) => !isBlank(other))
  const value = filled.length === 1 ? filled[0] : after[0]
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

/** Climbs from a label until something stands beside it. */
function valueBeside(label: AnyNode, scope: ParentNode): AnyNode[] {
  if (isTag(label) && isCell(label)) return besideCell(label)
  if (isTag(label) && label.name === 'dt' && siblingElement(label, 'next')) return definitionsAfter(label)
  let breaks = 0
  for (let node = label.next; node; node = node.next) {
    if (isTag(node) && node.name === 'br') breaks++
    const isEmptyBlock =
      isTag(node) && isBlock(node) && isTag(label) && isBlock(label) && node.name === label.name
    if (!holdsValue(node)) {
      if (breaks > 1 || isEmptyBlock) return []
      continue
    }
    if (isAnotherLabel(node, label)) return []
    const value = isTag(node) && isBlock(node) ? [node] : withoutColon(lineFrom(node, label))
    // On a line of its own, text that begins as `Other label:` belongs to that label.
    const isNewLine =
      breaks > 0 || (value[0] === node && isTag(node) && isBlock(node) && !(isTag(label) && isBlock(label)))
    return isNewLine && OTHER_LABEL.test(textOf(value)) ? [] : value
  }
  const parent = parentElement(label)
  if (!parent || parent === scope) return []
  if (isBlock(parent) && parent.children.some((child) => child !== label && !isBlank(child))) return []
  const value = valueBeside(parent, scope)
  const isSameKind =
    isBlock(parent) && !isCell(parent) && value.some((node) => isTag(node) && node.name === parent.name)
  return isSameKind && (parent.name === 'li' || OTHER_LABEL.test(textOf(value))) ? [] : value
}

/**
 * A label is a whole text or element, or the start of a text up to a colon. Its value is the rest of the
 * line, the next block, the next cell, or the cell below a header.
 */
export function compileLabel(label: string): LabelSearch {
  const wanted = foldLabel(label)

  function valueAt(node: Text, scope: ParentNode): AnyNode[] | undefined {
    const text = cleanText(node.data)
    const folded = foldLabel(text)
    if (folded === wanted) return valueBeside(node, scope)
    if (folded.startsWith(wanted)) {
      const rest = text.slice(wanted.length)
      if (!LEADING_COLON.test(rest)) return undefined
      const tail = new Text(rest.replace(LEADING_COLON, '') + (/\s$/.test(node.data) ? ' ' : ''))
      return [tail, ...lineFrom(node.next, node)]
    }
    if (!folded || !wanted.startsWith(folded)) return undefined
    let holder = parentElement(node)
    for (let level = 0; holder && level < MAX_LABEL_NESTING && holder !== scope; level++) {
      const whole = foldLabel(textOf(holder))
      if (whole === wanted) return valueBeside(holder, scope)
      holder = wanted.startsWith(whole) ? parentElement(holder) : undefined
    }
    return undefined
  }

  return (scope, visit) => {
    searchTexts(scope, wanted, (node) => {
      const parent = parentElement(node)
      if (parent && (isUnrendered(parent) || parent.name === 'option')) return false
      const value = valueAt(node, scope)
      return value !== undefined && value.length > 0 && visit(value)
    })
  }
}
