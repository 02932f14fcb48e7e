import { compile } from 'css-select'
import { type PseudoSelector, SelectorType, type Selector as Token } from 'css-what'
import { type AnyNode, type Element, isTag } from 'domhandler'
import * as domutils from 'domutils'
import nthCheck from 'nth-check'
import { searchElements, toNodes } from '../../nodes.ts'
import { ordinals } from '../../sibling-positions.ts'
import { rawText, visibleText } from '../../text.ts'

export type ElementTest = (element: Element) => boolean

// domutils looks for an own `children` property, which nodes that are built on demand do not have.
const adapter = {
  ...domutils,
  getChildren: (node: AnyNode): AnyNode[] => (isTag(node) ? node.children : []),
  getSiblings: (node: AnyNode): AnyNode[] => (node.parent ? toNodes(node.parent) : [node]),
  getText: rawText,
  existsOne: (test: ElementTest, nodes: AnyNode[]): boolean => searchElements(nodes, {}, test),
}

/** Matches the characters as they stand, as jQuery does, or else the text as a reader sees it. */
function compileContains({ name, data }: PseudoSelector): ElementTest {
  if (typeof data !== 'string') throw new Error(`:${name} needs a text`)
  const fold = (text: string): string => (name === 'icontains' ? text.toLowerCase() : text)
  const wanted = fold(data)
  const wantedClean = wanted.replace(/\s+/g, ' ').normalize()
  const words = wantedClean.split(' ')
  return (element) => {
    const raw = fold(rawText(element))
    if (raw.includes(wanted)) return true
    const composed = raw.normalize()
    return words.every((word) => composed.includes(word)) && fold(visibleText(element)).includes(wantedClean)
  }
}

function compilePseudo(token: PseudoSelector): ElementTest | undefined {
  if (token.name === 'contains' || token.name === 'icontains') return compileContains(token)
  const end = /^(first|last)-of-type$/.exec(token.name)?.[1]
  const ordinal = ordinals.get(end ? `nth-${end === 'last' ? 'last-' : ''}of-type` : token.name)
  if (!ordinal) return undefined
  const check = nthCheck(end ? '1' : String(token.data))
  return (element) => check(ordinal(element))
}

/** A name as the tree spells it. In XML, `a|b` is another way to write `a\:b`. */
export function nameOf(token: { name: string; namespace: string | null }, xml: boolean): string {
  const name = token.namespace ? `${token.namespace}:${token.name}` : token.name
  return xml ? name : name.toLowerCase()
}

/** A tag, an attribute, or a pseudo-class that holds no selector. */
export function compileSimple(token: Token, xml: boolean): ElementTest {
  if (token.type === SelectorType.Tag) {
    const name = nameOf(token, xml)
    return (element) => element.name === name
  }
  if (token.type === SelectorType.PseudoElement) {
    throw new Error(
      `::${token.name} selects no element; text is read by default, and \`attr\` reads an attribute`,
    )
  }
  const own = token.type === SelectorType.Pseudo && compilePseudo(token)
  if (own) return own
  const plain =
    token.type === SelectorType.Attribute ? { ...token, name: nameOf(token, xml), namespace: null } : token
  return compile<AnyNode, Element>([[plain]], { adapter, xmlMode: xml, cacheResults: false })
}
