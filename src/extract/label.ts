import { type AnyNode, type Element, type ParentNode, Text } from 'domhandler'
import { isInvisible, isUnrendered } from '../document/display.ts'
import { closest, parentElement, searchTexts } from '../document/nodes.ts'
import { cleanText, hasMoreTextThan, normalizeLabel, visibleText } from '../document/text.ts'
import { findLabelValue, LEADING_COLON, restOfLine } from './label/value.ts'

/** Calls `visit` with the nodes of the value beside each occurrence of a label, until it returns true. */
export type LabelSearch = (scope: ParentNode, visit: (value: AnyNode[]) => boolean) => void

/** How many elements may hold a label's first words without the rest. */
const MAX_LABEL_NESTING = 3

/** The same words in a menu, on a button or in a hidden part are seldom the label. */
function isUnlikely(element: Element): boolean {
  return element.name === 'a' || element.name === 'button' || element.name === 'nav' || isInvisible(element)
}

/**
 * A label is a whole text or element, or the start of a text up to a colon. Its value is the rest of the
 * line, the next block, the next cell, or the cell below a header.
 */
export function compileLabel(label: string): LabelSearch {
  const wanted = normalizeLabel(label)

  function findValue(node: Text, scope: ParentNode): AnyNode[] | undefined {
    const text = cleanText(node.data)
    const folded = normalizeLabel(text)
    if (folded === wanted) return findLabelValue(node, scope)
    if (folded.startsWith(wanted)) {
      const rest = text.slice(wanted.length)
      if (!LEADING_COLON.test(rest)) return undefined
      const tail = new Text(rest.replace(LEADING_COLON, '') + (/\s$/.test(node.data) ? ' ' : ''))
      return [tail, ...restOfLine(node.next, node)]
    }
    if (!folded || !wanted.startsWith(folded)) return undefined
    let ancestor = parentElement(node)
    for (let level = 0; ancestor && level < MAX_LABEL_NESTING && ancestor !== scope; level++) {
      if (hasMoreTextThan(ancestor, wanted.length + ':'.length)) break
      const whole = normalizeLabel(visibleText(ancestor))
      if (whole === wanted) return findLabelValue(ancestor, scope)
      ancestor = wanted.startsWith(whole) ? parentElement(ancestor) : undefined
    }
    return undefined
  }

  return (scope, visit) => {
    const unlikely: AnyNode[][] = []
    let foundLikely = false
    searchTexts(scope, wanted, (node) => {
      const parent = parentElement(node)
      const value =
        parent && (isUnrendered(parent) || parent.name === 'option') ? undefined : findValue(node, scope)
      if (!value) return false
      const unlikelyAncestor = closest(node, (element) => element === scope || isUnlikely(element))
      if (unlikelyAncestor && unlikelyAncestor !== scope) {
        if (value.length > 0) unlikely.push(value)
        return false
      }
      foundLikely = true
      return value.length > 0 && visit(value)
    })
    if (!foundLikely) unlikely.some(visit)
  }
}
