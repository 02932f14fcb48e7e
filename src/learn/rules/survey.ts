import { type Element, isTag, isText, type ParentNode, type Text } from 'domhandler'
import { isUnrendered } from '../../extract/layout.ts'
import { getScopeNode, type Scope } from '../../extract/records/scope.ts'
import { revealText } from '../../extract/text/protected-email.ts'
import { cleanText } from '../../extract/text.ts'
import { squeeze } from '../values/wanted.ts'

/** A text between tags. */
export interface Piece {
  node: Text
  text: string
  /** Where it begins in the survey's `squeezed`. */
  start: number
}

/** What a page or a record holds, in document order, for searching. */
export interface Survey {
  root: ParentNode
  pieces: Piece[]
  /** All the pieces, squeezed and joined. */
  squeezed: string
  elements: Element[]
}

const surveys = new WeakMap<ParentNode, Survey>()

function addContent(parent: ParentNode, survey: Survey): void {
  for (const node of parent.children) {
    if (isTag(node)) {
      survey.elements.push(node)
      if (node.name === 'title' || !isUnrendered(node)) addContent(node, survey)
    } else if (isText(node) && /\S/.test(node.data)) {
      const text = cleanText(revealText(node))
      if (text) survey.pieces.push({ node, text, start: survey.squeezed.length })
      survey.squeezed += squeeze(text)
    }
  }
}

export function surveyOf(scope: Scope): Survey {
  const root = getScopeNode(scope)
  let survey = surveys.get(root)
  if (!survey) {
    survey = { root, pieces: [], squeezed: '', elements: isTag(root) ? [root] : [] }
    addContent(root, survey)
    surveys.set(root, survey)
  }
  return survey
}

/** Index of the piece that holds an offset of the squeezed text. */
export function pieceAt({ pieces }: Survey, offset: number): number {
  let [low, high] = [0, pieces.length - 1]
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if ((pieces[middle] as Piece).start <= offset) low = middle
    else high = middle - 1
  }
  return low
}
