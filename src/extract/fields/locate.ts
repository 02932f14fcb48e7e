import { type AnyNode, type Element, isTag, type ParentNode } from 'domhandler'
import { findAlternateLink, isAtomLink, isBareLinkSelector } from '../../document/feed.ts'
import { searchElements } from '../../document/nodes.ts'
import type { ElementTest } from '../../document/select.ts'
import { compileMatcher, compileSelector, type Selector } from '../../document/select.ts'
import { visibleText } from '../../document/text.ts'
import type { Rule } from '../../template/format/field.ts'
import type { IssueCollector } from '../issue-collector.ts'
import { compileLabel } from '../label.ts'
import { getScopeNode, type Scope } from '../records/scope.ts'
import { findColumns } from '../table/columns.ts'

/** An element with its content, or some nodes. */
export type Part = ParentNode | AnyNode[]

/** Finds the parts of a page's tree that hold a rule's values. */
export type Locate = (scope: Scope) => Part[]

const ITEMS = [compileSelector('li, dd'), compileSelector('a')]

function select(selector: Selector, node: ParentNode, all: boolean): Element[] {
  if (all) return selector.all(node)
  const first = selector.first(node)
  return first ? [first] : []
}

/** The entries of a value that is a list: its items, or else its links. */
function splitListItems(value: AnyNode[]): Part[] {
  const elements = value.filter(isTag)
  for (const [rank, selector] of ITEMS.entries()) {
    const isItem = ({ name }: Element): boolean =>
      rank === 0 ? name === 'li' || name === 'dd' : name === 'a'
    const items = elements.flatMap((element) => {
      const inner = selector.all(element)
      return inner.length === 0 && isItem(element) ? [element] : inner
    })
    if (items.length > 1 || (items[0] && visibleText(items[0]) === visibleText(value))) return items
  }
  return [value]
}

function compileAfterLabel(label: string, inside: Selector | undefined, list: boolean): Locate {
  const search = compileLabel(label)
  return (scope) => {
    const values: AnyNode[][] = []
    for (const node of inside?.all(getScopeNode(scope)) ?? [getScopeNode(scope)]) {
      search(node, (value) => values.push(value) > 0 && !list)
      if (values.length > 0 && !list) break
    }
    return list ? values.flatMap(splitListItems) : values
  }
}

function compileColumn(column: string | number): (scope: Scope) => Element | undefined {
  if (typeof column === 'number') return ({ row }) => row?.cells[column]
  const known = new WeakMap<object, number[]>()
  return ({ row, open }) => {
    if (!row) return undefined
    const positions = known.get(row.columns) ?? findColumns(row.columns, column)
    if (!known.has(row.columns)) {
      known.set(row.columns, positions)
      const headers = new Set(positions.map((x) => row.columns[x]?.header))
      const areApart = positions.some((x, index) => index > 0 && x - 1 !== positions[index - 1])
      if (headers.size > 1 || areApart) {
        const choices = headers.size > 1 ? [...headers] : positions.map((x) => `column ${x}`)
        open.problems.push({ message: `The column "${column}" may be any of: ${choices.join('; ')}` })
        positions.length = 0
      }
    }
    // One header may span several cells, such as a flag and a name.
    const cells = positions.map((x) => row.cells[x])
    return cells.length > 1 ? (cells.find((cell) => cell && visibleText(cell)) ?? cells[0]) : cells[0]
  }
}

function findOwnCell({ row }: Scope): Element | undefined {
  return row?.cells[row.position ?? -1]
}

function compileHeading(selector: Selector): Locate {
  return ({ open, anchor }) => {
    const headingBefore = open.memo(selector, () => {
      const headings = new Set(selector.all(open.document))
      const before = new Map<Element | undefined, Element>()
      let latest: Element | undefined
      searchElements(open.document, {}, (element) => {
        if (latest) before.set(element, latest)
        if (headings.has(element)) latest = element
        return false
      })
      return before
    })
    const heading = headingBefore.get(anchor)
    return heading ? [heading] : []
  }
}

function siblingsUntil(first: AnyNode | null | undefined, stops: ElementTest | undefined): AnyNode[] {
  const nodes: AnyNode[] = []
  for (let node = first; node && !(isTag(node) && stops?.(node)); node = node.next) nodes.push(node)
  return nodes
}

function truncateAt(part: Part, stops: ElementTest): Part {
  const [only] = Array.isArray(part) && part.length === 1 ? part : []
  const nodes = only && isTag(only) ? only.children : Array.isArray(part) ? part : part.children
  const end = nodes.findIndex((node) => isTag(node) && stops(node))
  return end < 0 ? part : nodes.slice(0, end)
}

function compileParts(rule: Rule, list: boolean, issues: IssueCollector): Locate {
  const css = issues.compile(rule, 'css', compileSelector)
  const heading = issues.compile(rule, 'heading', compileSelector)
  if (heading) return compileHeading(heading)
  if (rule.afterLabel !== undefined) return compileAfterLabel(rule.afterLabel, css, list)
  const all = list || rule.json !== undefined
  if (rule.cell === 'header') {
    return ({ row }) => {
      const cells = row?.columns[row.position ?? -1]?.cells ?? []
      if (css) return cells.flatMap((cell) => select(css, cell, all))
      return cells.length > 1 ? [cells] : cells
    }
  }
  if ((rule.column ?? rule.cell) !== undefined) {
    const findCell = rule.column === undefined ? findOwnCell : compileColumn(rule.column)
    return (scope) => {
      const cell = findCell(scope)
      return cell ? (css ? select(css, cell, all) : [cell]) : []
    }
  }
  if (css && !all && isBareLinkSelector(rule.css)) {
    return (scope) => {
      const first = css.first(getScopeNode(scope))
      const link = first && isAtomLink(first) ? findAlternateLink(css.all(getScopeNode(scope))) : first
      return link ? [link] : []
    }
  }
  return css ? (scope) => select(css, getScopeNode(scope), all) : (scope) => [getScopeNode(scope)]
}

export function compileLocator(rule: Rule, list: boolean, issues: IssueCollector): Locate {
  const after = issues.compile(rule, 'after', compileSelector)
  const until = issues.compile(rule, 'until', compileMatcher)
  if (after) {
    return (scope) => {
      const marks = select(after, getScopeNode(scope), list)
      const isMark = new Set(marks)
      return marks.map((mark) =>
        siblingsUntil(mark.next, (node) => isMark.has(node) || (until?.(node) ?? false)),
      )
    }
  }
  const locate = compileParts(rule, list, issues)
  return until ? (scope) => locate(scope).map((part) => truncateAt(part, until)) : locate
}
