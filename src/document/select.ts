// cheerio defines what a selector means. The fast matcher takes those in its subset, and gives the same matches.
import type { Element, ParentNode } from 'domhandler'
import { compileCheerioQuery, compileCheerioTest } from './cheerio/select.ts'
import { compileFastQuery, compileFastTest } from './fast-html/index.ts'
import { type ElementTest, getScopeElement, parseSelectorList } from './selector-syntax.ts'
import { isXml } from './xml.ts'

export type { ElementTest }

/** CSS with jQuery's additions, relative to a scope as cheerio's `find` is. Matches come in document order. */
export interface Selector {
  all(scope: ParentNode): Element[]
  first(scope: ParentNode): Element | undefined
}

/** HTML ignores the letter case of names and XML does not, so a selector is compiled for each as needed. */
function compilePerMarkup<Compiled>(compile: (xml: boolean) => Compiled): (scope: ParentNode) => Compiled {
  const forHtml = compile(false)
  let forXml: Compiled | undefined
  return (scope) => {
    const element = getScopeElement(scope)
    if (!element || !isXml(element)) return forHtml
    forXml ??= compile(true)
    return forXml
  }
}

/** Throws an Error that says what is wrong with the selector. */
export function compileSelector(css: string): Selector {
  const list = parseSelectorList(css, 'search')
  const getQuery = compilePerMarkup((xml) => compileFastQuery(list, xml) ?? compileCheerioQuery(list, xml))
  return { all: (scope) => getQuery(scope)(scope, Infinity), first: (scope) => getQuery(scope)(scope, 1)[0] }
}

/** Tests one element. Positions such as `:first` have no meaning here, and are refused. */
export function compileMatcher(css: string): ElementTest {
  const list = parseSelectorList(css, 'test')
  const getTest = compilePerMarkup((xml) => compileFastTest(list, xml) ?? compileCheerioTest(list, xml))
  return (element) => getTest(element)(element)
}
