import { type Element, isTag, isText, type ParentNode, type Text } from 'domhandler'
import { isUnrendered } from '../../document/display.ts'
import { decodeProtectedText } from '../../document/text/protected-email.ts'
import { cleanText } from '../../document/text.ts'
import { getScopeNode, type Scope } from '../../extract/records/scope.ts'
import { normalizeText } from '../values/expected.ts'

/** A text between tags. */
export interface IndexedText {
  node: Text
  text: string
  /** Where it begins in the survey's `squeezed`. */
  start: number
}

/** What a page or a record holds, in document order, for searching. */
export interface TextIndex {
  root: ParentNode
  textNodes: IndexedText[]
  /** All the pieces, squeezed and joined. */
  normalizedText: string
  elements: Element[]
}

const indexes = new WeakMap<ParentNode, TextIndex>()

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

export function getTextIndex(scope: Scope): TextIndex {
  const root = getScopeNode(scope)
  let index = indexes.get(root)
  if (!index) {
    index = { root, textNodes: [], normalizedText: '', elements: isTag(root) ? [root] : [] }
    addContent(root, index)
    indexes.set(root, index)
  }
  return index
}

/** Index of the piece that holds an offset of the squeezed text. */
export function textPositionAt({ textNodes }: TextIndex, offset: number): number {
  let [low, high] = [0, textNodes.length - 1]
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if ((textNodes[middle] as IndexedText).start <= offset) low = middle
    else high = middle - 1
  }
  return low
}
