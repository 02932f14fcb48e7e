import { type AnyNode, Element, isTag, isText, type ParentNode, Text } from 'domhandler'
import { appendChild } from 'domutils'
import { isInvisible } from '../../document/display.ts'
import { siblingElement } from '../../document/nodes.ts'
import type { ElementTest } from '../../document/select.ts'

const WRAPPER = '#record'

export function isWrapper(node: ParentNode): boolean {
  return isTag(node) && node.name === WRAPPER
}

function copyInto(parent: ParentNode, nodes: AnyNode[]): void {
  for (const node of nodes) {
    if (isText(node)) appendChild(parent, new Text(node.data))
    if (!isTag(node)) continue
    const copy = new Element(node.name, node.attribs)
    copy.namespace = node.namespace
    copyInto(copy, node.children)
    appendChild(parent, copy)
  }
}

/** Copies nodes into an element of their own, so that a record of several parts is read like any other. */
export function wrapNodes(nodes: AnyNode[], lead?: Element): Element {
  const wrapper = new Element(WRAPPER, lead?.attribs ?? {})
  wrapper.namespace = lead?.namespace
  copyInto(wrapper, nodes)
  return wrapper
}

export interface RunBounds {
  since?: ElementTest
  until?: ElementTest
}

/** For each match, the siblings that belong to its record. Those that lead a record go to it, not to the one before. */
export function collectSiblingRuns(matches: Element[], { since, until }: RunBounds): AnyNode[][] {
  const taken = new Set<AnyNode>(matches)
  const gather = (match: Element, side: 'prev' | 'next', stops: ElementTest | undefined): AnyNode[] => {
    const run: AnyNode[] = []
    for (let node = match[side]; stops && node && !taken.has(node); node = node[side]) {
      if (isTag(node) && stops(node)) break
      run.push(node)
      taken.add(node)
    }
    return run
  }
  const leads = matches.map((match) => gather(match, 'prev', since).reverse())
  return matches.map((match, index) => [...(leads[index] ?? []), match, ...gather(match, 'next', until)])
}

/** For each match, itself and the element at the same position in each of the next rows. */
export function collectStacks(matches: Element[], height: number): Element[][] {
  const cellsByRow = new Map<ParentNode, Element[]>()
  // A hidden cell takes no column, unless it is the hidden ones that are asked for.
  const readsHidden = matches.some(isInvisible)
  const isCell = (cell: Element): boolean => readsHidden || !isInvisible(cell)
  const getCells = (row: ParentNode): Element[] => {
    const cells = cellsByRow.get(row) ?? row.children.filter(isTag).filter(isCell)
    cellsByRow.set(row, cells)
    return cells
  }
  return matches.map((match) => {
    let row: ParentNode | undefined = match.parent as ParentNode
    const column = getCells(row).indexOf(match)
    const stack: Element[] = []
    for (let level = 0; row && level < height; level++, row = siblingElement(row, 'next')) {
      const cell = getCells(row)[column]
      if (cell) stack.push(cell)
    }
    return stack
  })
}
