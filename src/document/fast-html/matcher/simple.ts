import { compile } from 'css-select'
import {
  AttributeAction,
  type AttributeSelector,
  type PseudoSelector,
  SelectorType,
  type Selector as Token,
} from 'css-what'
import { type AnyNode, type Element, isTag } from 'domhandler'
import * as domutils from 'domutils'
import nthCheck from 'nth-check'
import { searchElements, showsClass, toNodes } from '../../nodes.ts'
import { compileContains, type ElementTest, getName } from '../../selector-syntax.ts'
import { ordinals } from '../../sibling-positions.ts'
import { rawText } from '../../text.ts'
import { isPlainWord } from '../lookahead.ts'

// domutils looks for an own `children` property, which nodes that are built on demand do not have.
const adapter = {
  ...domutils,
  getChildren: (node: AnyNode): AnyNode[] => (isTag(node) ? node.children : []),
  getSiblings: (node: AnyNode): AnyNode[] => (node.parent ? toNodes(node.parent) : [node]),
  getText: rawText,
  existsOne: (test: ElementTest, nodes: AnyNode[]): boolean => searchElements(nodes, {}, test),
}

/** css-select counts an element's siblings anew for each element, which is quadratic in a long table. */
function compileNth(token: PseudoSelector): ElementTest | undefined {
  const end = /^(first|last)-of-type$/.exec(token.name)?.[1]
  const ordinal = ordinals.get(end ? `nth-${end === 'last' ? 'last-' : ''}of-type` : token.name)
  if (!ordinal) return undefined
  const check = nthCheck(end ? '1' : String(token.data))
  return (element) => check(ordinal(element))
}

function isPlainClass(token: Token): token is AttributeSelector {
  return (
    token.type === SelectorType.Attribute &&
    token.name === 'class' &&
    token.action === AttributeAction.Element &&
    isPlainWord(token.value)
  )
}

/** A tag, an attribute, or a pseudo-class that holds no selector. Most go to css-select, as they do in cheerio. */
export function compileSimple(token: Token, xml: boolean): ElementTest {
  if (token.type === SelectorType.Tag) {
    const name = getName(token, xml)
    return (element) => element.name === name
  }
  const own = token.type === SelectorType.Pseudo && (compileContains(token) ?? compileNth(token))
  if (own) return own
  const plain =
    token.type === SelectorType.Attribute ? { ...token, name: getName(token, xml), namespace: null } : token
  const test = compile<AnyNode, Element>([[plain]], { adapter, xmlMode: xml, cacheResults: false })
  return isPlainClass(plain) ? (element) => showsClass(element, plain.value) || test(element) : test
}
