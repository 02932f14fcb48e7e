// Runs selectors with cheerio. Where cheerio 1.2 departs from both CSS and jQuery, a selector is rewritten first;
// test/document/select.test.ts shows each such case.
import { type Cheerio, type CheerioAPI, type CheerioOptions, load } from 'cheerio'
import { isTraversal, type PseudoSelector, SelectorType, type Selector as Token } from 'css-what'
import { type AnyNode, Document, Element, isTag, type ParentNode } from 'domhandler'
import { uniqueSort } from 'domutils'
import { buildAllNodes, closest } from '../nodes.ts'
import {
  compileContains,
  type ElementTest,
  getInnerSelectors,
  getName,
  getScopeElement,
  isPositional,
  isScope,
  isSiblingCombinator,
  type Query,
  SCOPE,
} from '../selector-syntax.ts'

const SIBLING_METHODS: Record<string, 'next' | 'nextAll'> = { adjacent: 'next', sibling: 'nextAll' }
const COMBINATORS: Record<string, string> = { descendant: ' ', child: '>', adjacent: '+', sibling: '~' }
// biome-ignore format: one line
const OPERATORS = { exists: '', equals: '=', element: '~=', start: '^=', end: '$=', any: '*=', not: '!=', hyphen: '|=' }

/**
 * cheerio confines the arguments of `:not` and `:is` to the scope, so that `+ dd:not(.a)` matches every `dd`.
 * It does not when a node of its context has no parent.
 */
const PARENTLESS = new Document([])

let $: CheerioAPI | undefined

/** css-what's own `stringify` leaves characters such as the slash of `.w-1\/2` unescaped. */
function escapeCss(text: string): string {
  return text.replace(/[^\w\u00b0-\uffff-]/g, (character) => `\\${character.charCodeAt(0).toString(16)} `)
}

/** cheerio miscounts from the end: its `:eq(-1)` misses the only element of a list. */
function writeFromEnd(name: string, index: number): string {
  if (name === 'gt') return index === -1 ? ':lt(0)' : `:gt(${index})`
  if (name === 'lt') return `:not(:gt(${index - 1}))`
  return index === -1 ? ':last' : `:not(:gt(${index})):last`
}

/** A selector as cheerio is given it, with the pseudo-classes that are supplied as functions. */
class CheerioSelector {
  readonly #xml: boolean
  readonly #tests: ElementTest[] = []
  readonly #options: CheerioOptions
  /** What the user's `:scope` refers to. */
  scope: ParentNode = PARENTLESS
  /** The nodes from which cheerio searches, and what the `:scope` that it is given refers to. */
  #context = new Set<AnyNode>()

  constructor(xml: boolean) {
    this.#xml = xml
    this.#options = {
      xmlMode: xml,
      pseudos: {
        scope: (element) => this.#context.has(element),
        '-test': (element, index) => (this.#tests[Number(index)] as ElementTest)(element),
      },
    }
  }

  wrap(nodes: AnyNode[]): Cheerio<AnyNode> {
    $ ??= load('')
    buildAllNodes(this.scope)
    this.#context = new Set(nodes)
    return $([...nodes, PARENTLESS], undefined, undefined, this.#options)
  }

  write(tokens: Token[]): string {
    return tokens.map((token) => this.#writeToken(token)).join('')
  }

  /** A pseudo-class for the scope and all inside it. */
  writeWithinScope(): string {
    return this.#writeTest(
      (element) => !isTag(this.scope) || closest(element, (above) => above === this.scope) !== undefined,
    )
  }

  #writeTest(test: ElementTest): string {
    return `:-test(${this.#tests.push(test) - 1})`
  }

  #writeToken(token: Token): string {
    if (token.type === SelectorType.Tag) return escapeCss(getName(token, this.#xml))
    if (token.type === SelectorType.Pseudo) return this.#writePseudo(token)
    if (token.type !== SelectorType.Attribute) return COMBINATORS[token.type] ?? '*'
    const flag = token.ignoreCase === true ? 'i' : token.ignoreCase === false ? 's' : ''
    const comparison =
      OPERATORS[token.action] && `${OPERATORS[token.action]}"${escapeCss(token.value)}"${flag}`
    return `[${escapeCss(getName(token, this.#xml))}${comparison}]`
  }

  #writePseudo(token: PseudoSelector): string {
    const { name, data } = token
    if (isScope(token)) return this.#writeTest((element) => element === getScopeElement(this.scope))
    const contains = compileContains(token)
    if (contains) return this.#writeTest(contains)
    const inner = getInnerSelectors(token)
    if (name === 'has') {
      // As jQuery defines it. cheerio's own lets the element itself be the `a` of `:has(a b)`.
      const queries = inner.map((tokens) => compileQuery(startAtScope(tokens), this.#xml))
      return this.#writeTest((element) => queries.some((query) => query(element, 1).length > 0))
    }
    if (inner.length > 0) return `:${name}(${inner.map((tokens) => this.write(tokens)).join()})`
    if (isPositional(token) && Number(data) < 0) return writeFromEnd(name, Number(data))
    return data === null ? `:${name}` : `:${name}(${data})`
  }
}

function startAtScope(tokens: Token[]): Token[] {
  if (isScope(tokens[0])) return tokens
  return isTraversal(tokens[0] as Token)
    ? [SCOPE, ...tokens]
    : [SCOPE, { type: SelectorType.Descendant }, ...tokens]
}

/**
 * Splits a selector before each combinator that leads away from a position, and each sibling combinator that leads
 * away from `:scope`. cheerio would go on from the wrong elements there: it adds their later siblings, so that
 * `dt:first + dd` matches every `dd`, and drops those that lie inside one another.
 */
function splitIntoSteps(tokens: Token[]): Token[][] {
  const parts: Token[][] = [[]]
  let isAtContext = isScope(tokens[0])
  let followsPosition = false
  for (const token of tokens) {
    if (isTraversal(token)) {
      const splits: boolean = followsPosition || (isAtContext && isSiblingCombinator(token))
      if (splits) parts.push([])
      isAtContext = splits && isSiblingCombinator(token)
    }
    followsPosition = !isTraversal(token) && (followsPosition || isPositional(token))
    parts.at(-1)?.push(token)
  }
  return parts
}

function compileQuery(tokens: Token[], xml: boolean): Query {
  const selector = new CheerioSelector(xml)
  // A tag cannot follow `:scope` directly, and with nothing in between cheerio's `:scope a` matches the scope too.
  const writeFromContext = (part: Token[]): string => {
    const start = part[0]?.type === SelectorType.Tag || part[0]?.type === SelectorType.Universal ? 1 : 0
    return `:scope:is(${selector.write(part.slice(0, start)) || '*'})${selector.write(part.slice(start))}`
  }
  const [first = [], ...later] = splitIntoSteps(tokens)
  const isAnchored = isScope(first[0])
  const split = first.findIndex((token) => isTraversal(token) || isPositional(token))
  const [head, rest] = split < 0 ? [first, []] : [first.slice(0, split), first.slice(split)]
  const firstCss = isAnchored
    ? writeFromContext(first)
    : selector.write(head) + selector.writeWithinScope() + selector.write(rest)
  const steps = later.map((part) => {
    const method = SIBLING_METHODS[(part[0] as Token).type]
    return { method, css: writeFromContext(method ? part.slice(1) : part) }
  })
  return (scope) => {
    selector.scope = scope
    const start = isAnchored ? (getScopeElement(scope) ?? scope) : scope
    let found = selector.wrap([start]).find(firstCss).toArray()
    for (const { method, css } of steps) {
      const context = method ? selector.wrap(found)[method]().toArray() : found
      found = selector
        .wrap(method && found.length > 1 ? uniqueSort(context) : context)
        .find(css)
        .toArray()
    }
    return found
  }
}

/** Throws for a pseudo-class that cheerio does not know. */
export function compileCheerioTest(list: Token[][], xml: boolean): ElementTest {
  const selector = new CheerioSelector(xml)
  const css = list.map((tokens) => selector.write(tokens)).join()
  const test: ElementTest = (element) => {
    selector.scope = element
    return selector.wrap([element]).is(css)
  }
  test(new Element('html', {}))
  return test
}

/** cheerio compiles the parts of a selector only as it reaches them, so each token is tried here first. */
function checkTokens(tokens: Token[], xml: boolean): void {
  for (const token of tokens) {
    const inner = getInnerSelectors(token).flat()
    if (inner.length > 0) checkTokens(inner, xml)
    else if (token.type === SelectorType.Pseudo) compileCheerioTest([[token]], xml)
  }
}

/** Throws for a pseudo-class that cheerio does not know. */
export function compileCheerioQuery(list: Token[][], xml: boolean): Query {
  checkTokens(list.flat(), xml)
  // One by one, as cheerio takes the first selector's word for whether all of a list begin at `:scope`.
  const queries = list.map((tokens) => compileQuery(tokens, xml))
  return (scope, limit) => {
    const found = queries.flatMap((query) => query(scope, limit))
    return list.length > 1 ? uniqueSort(found) : found
  }
}
