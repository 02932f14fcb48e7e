// What both routes share about selectors: parsing, the errors that users see, and the meaning of `:contains`.
import { isTraversal, type PseudoSelector, parse, SelectorType, type Selector as Token } from 'css-what'
import { type Element, isTag, type ParentNode } from 'domhandler'
import { rawText, visibleText } from './text.ts'

export type ElementTest = (element: Element) => boolean

/** Finds matches in document order. It may stop once it has `limit` of them. */
export type Query = (scope: ParentNode, limit: number) => Element[]

export const SCOPE: Token = { type: SelectorType.Pseudo, name: 'scope', data: null }

const INDEXED = new Set(['eq', 'nth', 'lt', 'gt'])
const POSITIONAL = new Set([...INDEXED, 'first', 'last', 'even', 'odd'])
const HOLDS_SELECTORS = new Set(['has', 'not', 'is', 'where', 'matches'])

export function isScope(token: Token | undefined): boolean {
  return token?.type === SelectorType.Pseudo && token.name === 'scope'
}

/** What `:scope` means: the element itself, or a document's root element. */
export function getScopeElement(scope: ParentNode): Element | undefined {
  return isTag(scope) ? scope : scope.children.find(isTag)
}

export function isSiblingCombinator(token: Token | undefined): boolean {
  return token?.type === SelectorType.Adjacent || token?.type === SelectorType.Sibling
}

/** The arguments of `:has`, `:not` or `:is`. */
export function getInnerSelectors(token: Token): Token[][] {
  return token.type === SelectorType.Pseudo && Array.isArray(token.data) ? token.data : []
}

/** jQuery's pseudo-classes that choose by position among the matches so far, and `:not` of them. */
export function isPositional(token: Token): boolean {
  if (token.type !== SelectorType.Pseudo) return false
  if (token.name === 'not') return getInnerSelectors(token).flat().some(isPositional)
  return POSITIONAL.has(token.name)
}

/** A tag or attribute name as the tree spells it. In XML, `a|b` is another way to write `a\:b`. */
export function getName(token: { name: string; namespace: string | null }, xml: boolean): string {
  const name = token.namespace ? `${token.namespace}:${token.name}` : token.name
  return xml ? name : name.toLowerCase()
}

/** Matches the characters as they stand, as jQuery does, or else the visible text. */
export function compileContains({ name, data }: PseudoSelector): ElementTest | undefined {
  if (name !== 'contains' && name !== 'icontains') return undefined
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

function checkToken(token: Token): void {
  if (token.type === SelectorType.Parent || token.type === SelectorType.ColumnCombinator)
    throw new Error('The combinators are the space, >, + and ~')
  if (token.type === SelectorType.PseudoElement) {
    throw new Error(
      `::${token.name} selects no element; text is read by default, and \`attr\` reads an attribute`,
    )
  }
  if (token.type !== SelectorType.Pseudo) return
  if (INDEXED.has(token.name) && !/^\s*-?\d+\s*$/.test(String(token.data)))
    throw new Error(`:${token.name} needs a whole number`)
  const inner = getInnerSelectors(token)
  if (inner.length > 0 && !HOLDS_SELECTORS.has(token.name))
    throw new Error(`Unknown pseudo-class :${token.name}`)
  const negatesPosition = token.name === 'not' && inner.flat().length === 1
  for (const tokens of inner)
    checkSelector(tokens, { relative: token.name === 'has', positional: negatesPosition })
}

interface Allowed {
  /** The selector may begin with a combinator. */
  relative: boolean
  positional: boolean
}

function checkSelector(tokens: Token[], allowed: Allowed): void {
  for (const [index, token] of tokens.entries()) {
    checkToken(token)
    if (isTraversal(token) && (index === tokens.length - 1 || (index === 0 && !allowed.relative)))
      throw new Error('A combinator needs a selector on both sides')
    if (!allowed.positional && isPositional(token))
      throw new Error('Positions such as :first and :eq(n) cannot be used here; try :nth-child(n)')
  }
}

/** `use` tells whether the selectors search a scope or test one element. A leading combinator gets `:scope`. */
export function parseSelectorList(css: string, use: 'search' | 'test'): Token[][] {
  if (/^\s*\.?\//.test(css)) throw new Error('This is XPath; write a CSS selector')
  const list = parse(css)
  if (list.length === 0) throw new Error('The selector is empty')
  return list.map((tokens) => {
    checkSelector(tokens, { relative: use === 'search', positional: use === 'search' })
    return tokens[0] && isTraversal(tokens[0]) ? [SCOPE, ...tokens] : tokens
  })
}
