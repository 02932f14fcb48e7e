import { type Element, isTag, isText, type ParentNode, type Text } from 'domhandler'
import { isUnrendered } from '../../document/display.ts'
import { decodeProtectedText } from '../../document/text/protected-email.ts'
import { cleanText } from '../../document/text.ts'
import { getScopeNode, type Scope } from '../../extract/records/scope.ts'
import { memoizeWeakly } from '../arrays.ts'
import { normalizeText } from '../values/expected.ts'

/** A text between tags. */
export interface IndexedText {
  node: Text
  text: string
  /** Where it begins in the index's `normalizedText`. */
  start: number
}

/** What a page or a record holds, in document order, for searching. */
export interface TextIndex {
  root: ParentNode
  textNodes: IndexedText[]
  /** All the texts, normalized and joined. */
  normalizedText: string
  elements: Element[]
}

function addContent(parent: ParentNode, index: TextIndex): void {
  for (const node of parent.children) {
    if (isTag(node)) {
      index.elements.push(node)
      if (node.name === 'title' || !isUnrendered(node)) addContent(node, index)
    } else if (isText(node) && /\S/.test(node.data)) {
      const text = cleanText(decodeProtectedText(node))
      if (text) index.textNodes.push({ node, text, start: index.normalizedText.length })
      index.normalizedText += normalizeText(text)
    }
  }
}

const indexTexts = memoizeWeakly((root: ParentNode): TextIndex => {
  const index: TextIndex = { root, textNodes: [], normalizedText: '', elements: isTag(root) ? [root] : [] }
  addContent(root, index)
  return index
})

export const getTextIndex = (scope: Scope): TextIndex => indexTexts(getScopeNode(scope))

/** The position of the text node that holds an offset of `normalizedText`. */
export function textPositionAt({ textNodes }: TextIndex, offset: number): number {
  let [low, high] = [0, textNodes.length - 1]
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if ((textNodes[middle] as IndexedText).start <= offset) low = middle
    else high = middle - 1
  }
  return low
}
