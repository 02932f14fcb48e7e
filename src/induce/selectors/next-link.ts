import { type Document, type Element, isTag } from 'domhandler'
import { maxBy } from 'es-toolkit'
import { parentElement } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { cleanText, visibleText } from '../../document/text.ts'
import { NEXT_LINK_SCORE } from '../weights.ts'
import { NEXT_CLASS, NEXT_TEXT, NOT_PAGING_CLASS } from '../words.ts'
import { attributeConditions } from './conditions.ts'
import { quoteCssString } from './escape.ts'

const LINKS = compileSelector('a[href], link[rel][href]')
const ARROW = /^[>›»→]$/

interface NextLinkSelector {
  css: string
  weight: number
}

function selectByName(element: Element | undefined, suffix: string): NextLinkSelector[] {
  if (!element) return []
  const names = attributeConditions(element)
    .map(({ css }) => css)
    .filter((css) => /^[.#]/.test(css))
  const name = names.find((each) => NEXT_CLASS.test(each.slice(1)))
  return name && !names.some((each) => NOT_PAGING_CLASS.test(each))
    ? [{ css: element.name + name + suffix, weight: NEXT_LINK_SCORE.name }]
    : []
}

const saysNext = (text: string): boolean => NEXT_TEXT.test(text.replace(/^[^\p{L}]+|[^\p{L}\d]+$/gu, ''))

function selectByLabel(element: Element, cssWith: (test: string) => string): NextLinkSelector[] {
  return ['aria-label', 'title', 'alt'].flatMap((name) => {
    const value = element.attribs[name]
    return value && saysNext(cleanText(value))
      ? { css: cssWith(`[${name}=${quoteCssString(value)}]`), weight: NEXT_LINK_SCORE.label }
      : []
  })
}

/** Ways to select a link as "the next page" that do not depend on which page this is. */
function listSelectors(link: Element): NextLinkSelector[] {
  if (/(?:^|\s)next(?:\s|$)/i.test(link.attribs.rel ?? ''))
    return [{ css: `${link.name}[rel~="next"]`, weight: NEXT_LINK_SCORE.rel }]
  if (link.name !== 'a' || /^\s*(?:#|javascript:|$)/i.test(link.attribs.href ?? '')) return []
  const text = visibleText(link)
  if (text.length > 40) return []
  const image = link.children.find((child): child is Element => isTag(child) && child.name === 'img')
  const selectors = [
    ...selectByName(link, ''),
    ...selectByName(parentElement(link), ' > a'),
    ...selectByLabel(link, (test) => `a${test}`),
    ...(image ? selectByLabel(image, (test) => `a:has(img${test})`) : []),
  ]
  if (saysNext(text) || ARROW.test(text)) {
    const words = /\p{L}+(?: \p{L}+)*/u.exec(text)?.[0]
    selectors.push({
      css: `a:contains(${quoteCssString(words ?? text)})`,
      weight: words ? NEXT_LINK_SCORE.text : NEXT_LINK_SCORE.arrow,
    })
  }
  return selectors
}

/** A selector for the link to a list's next page, if the page has one. */
export function findNextLink(document: Document): string | undefined {
  const sure = LINKS.all(document).flatMap((link) =>
    listSelectors(link).map((selector) => ({ ...selector, link })),
  )
  const leadsThere = ({ css, link }: (typeof sure)[number]): boolean =>
    compileSelector(css)
      .all(document)
      .every((other) => other.attribs.href === link.attribs.href)
  return maxBy(sure.slice(0, 12).filter(leadsThere), ({ weight }) => weight)?.css
}
