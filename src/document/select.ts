import { isTraversal, parse, SelectorType, type Selector as Token } from 'css-what'
import { type Element, isTag, type ParentNode } from 'domhandler'
import {
  anyOf,
  compileComplex,
  isScope,
  isSiblingCombinator,
  MatchContext,
  type Matcher,
  SCOPE,
  searchFrom,
} from './fast-html/matcher/complex.ts'
import { compilePick } from './fast-html/matcher/positional.ts'
import { mergePrefilters } from './fast-html/matcher/prefilter.ts'
import { type Content, searchElements } from './nodes.ts'
import { isXml } from './xml.ts'

/** CSS with jQuery's additions, relative to a scope as cheerio's `find` is. Matches come in document order. */
export interface Selector {
  all(scope: ParentNode): Element[]
  first(scope: ParentNode): Element | undefined
}

type Search = (scope: ParentNode, limit: number) => Element[]

const ANY: Token = { type: SelectorType.Universal, namespace: null }

const inScope: Matcher = (element, context) => context.contains(element)

function collect(
  content: Content,
  search: ReturnType<typeof compileComplex>,
  context: MatchContext,
  limit: number,
): Element[] {
  const found: Element[] = []
  searchElements(
    content,
    search.clue,
    (element) => search.test(element, context) && found.push(element) >= limit,
  )
  return found
}

/** Selectors with no `:scope` and no picks, all in one pass. */
function compilePlain(list: Token[][], xml: boolean): Search {
  const parts = list.map((tokens) =>
    compileComplex(tokens, xml, tokens.some(isTraversal) ? inScope : undefined),
  )
  const search = {
    test: anyOf(parts.map(({ test }) => test)),
    clue: mergePrefilters(parts.map(({ clue }) => clue)),
  }
  return (scope, limit) => collect(scope, search, new MatchContext(scope), limit)
}

function compileAnchored(tokens: Token[], xml: boolean): Search {
  const search = compileComplex(tokens, xml)
  const firstStep = tokens.findIndex(isTraversal)
  const steps = tokens.slice(firstStep - 1)
  return (scope, limit) => {
    const context = new MatchContext(scope)
    const { anchor } = context
    if (!anchor) return []
    if (firstStep < 0) return search.test(anchor, context) ? [anchor] : []
    const found: Element[] = []
    searchFrom(
      anchor,
      steps,
      search.clue,
      (element) => search.test(element, context) && found.push(element) >= limit,
    )
    return found
  }
}

/** What follows a pick: tests of the picked elements, then perhaps steps away from them. */
function compileRest(tokens: Token[], xml: boolean): (picked: Element[], scope: ParentNode) => Element[] {
  const split = tokens.findIndex(compilePick)
  const pick = compilePick(tokens[split])
  if (pick) {
    const before = compileRest(tokens.slice(0, split), xml)
    const after = compileRest(tokens.slice(split + 1), xml)
    return (picked, scope) => after(pick(before(picked, scope)), scope)
  }
  const search = compileComplex(
    [ANY, ...tokens],
    xml,
    (element, context) => context.picked?.has(element) ?? true,
  )
  if (!tokens.some(isTraversal)) {
    return (picked, scope) => picked.filter((element) => search.test(element, new MatchContext(scope)))
  }
  return (picked, scope) => {
    const [only] = picked
    if (!only) return []
    const reach = picked.length === 1 && !tokens.some(isSiblingCombinator) ? only : scope
    return collect(reach, search, new MatchContext(scope, new Set(picked)), Infinity)
  }
}

function compileOne(tokens: Token[], xml: boolean): Search {
  const split = tokens.findIndex(compilePick)
  if (split < 0) return isScope(tokens[0]) ? compileAnchored(tokens, xml) : compilePlain([tokens], xml)
  const head = tokens.slice(0, split)
  const last = head.at(-1)
  const search = compileOne(last && !isTraversal(last) ? head : [...head, ANY], xml)
  const rest = compileRest(tokens.slice(split), xml)
  return (scope) => rest(search(scope, Infinity), scope)
}

function compileList(list: Token[][], xml: boolean): Search {
  if (list.every((tokens) => !isScope(tokens[0]) && !tokens.some(compilePick))) return compilePlain(list, xml)
  const searches = list.map((tokens) => compileOne(tokens, xml))
  if (searches.length === 1) return searches[0] as Search
  return (scope) => inDocumentOrder(new Set(searches.flatMap((search) => search(scope, Infinity))), scope)
}

function inDocumentOrder(elements: Set<Element>, scope: ParentNode): Element[] {
  const ordered: Element[] = []
  const take = (element: Element): boolean =>
    elements.delete(element) && ordered.push(element) > 0 && elements.size === 0
  const { anchor } = new MatchContext(scope)
  if (!anchor || elements.size === 0 || take(anchor) || searchElements(scope, {}, take)) return ordered
  for (let next = anchor.next; next && !searchElements([next], {}, take); next = next.next);
  return ordered
}

function parseList(css: string): Token[][] {
  if (/^\s*\.?\//.test(css)) throw new Error('This is XPath; write a CSS selector')
  const list = parse(css)
  if (list.length === 0) throw new Error('The selector is empty')
  return list
}

/** HTML ignores the letter case of names and XML does not, so a selector is compiled for each as needed. */
function byMarkup<Compiled>(compile: (xml: boolean) => Compiled): (scope: ParentNode) => Compiled {
  const forHtml = compile(false)
  let forXml: Compiled | undefined
  return (scope) => {
    const element = isTag(scope) ? scope : scope.children.find(isTag)
    if (!element || !isXml(element)) return forHtml
    forXml ??= compile(true)
    return forXml
  }
}

/** Throws an Error that says what is wrong with the selector. */
export function compileSelector(css: string): Selector {
  const list = parseList(css).map((tokens) =>
    tokens[0] && isTraversal(tokens[0]) ? [SCOPE, ...tokens] : tokens,
  )
  const searchIn = byMarkup((xml) => compileList(list, xml))
  return { all: (scope) => searchIn(scope)(scope, Infinity), first: (scope) => searchIn(scope)(scope, 1)[0] }
}

/** Tests one element. Picks such as `:first` have no meaning here, and are refused. */
export function compileMatcher(css: string): (element: Element) => boolean {
  const list = parseList(css)
  const testFor = byMarkup((xml) => anyOf(list.map((tokens) => compileComplex(tokens, xml).test)))
  return (element) => testFor(element)(element, new MatchContext(element))
}
