import { type Document, type Element, isTag } from 'domhandler'
import { maxBy } from 'es-toolkit'
import { parentElement } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { cleanText, visibleText } from '../../document/text.ts'
import { escapeCssName, quoteCssString } from './escape.ts'
import { getStableClasses, getStableId } from './stable-names.ts'

const LINKS = compileSelector('a[href], link[rel][href]')
const NEXT_WORDS =
  /^(?:go to |view |show )?(?:(?:the )?next(?: \d+)?(?: (?:page|results?|matches|hits|items|records|documents))?|older(?: posts| entries)?|more results|weiter|nächste(?: seite)?|(?:page )?suivante?|(?:página )?siguiente|próxim[ao](?: página)?|(?:pagina )?successiva|volgende(?: pagina)?|następna|далее|следующая|(?:trang )?(?:sau|tiếp(?: theo)?|kế tiếp)|[下后後]一?[页頁]|次へ|次のページへ?|다음)$/i
const NEXT_NAME = /(?:^|[-_])next(?:$|[-_]|page|link|btn|button)|[a-z]Next/i
const NOT_PAGING = /carousel|slide|swiper|slick|owl-|gallery|calendar|month|post-nav|nav-next/i
const ARROW = /^[>›»→]$/

interface NextLinkSelector {
  css: string
  weight: number
}

function selectByName(element: Element | undefined, suffix: string): NextLinkSelector[] {
  if (!element) return []
  const id = getStableId(element)
  const names = [
    ...(id ? [`#${escapeCssName(id)}`] : []),
    ...getStableClasses(element).map((name) => `.${escapeCssName(name)}`),
  ]
  const name = names.find((each) => NEXT_NAME.test(each.slice(1)))
  return name && !names.some((each) => NOT_PAGING.test(each))
    ? [{ css: element.name + name + suffix, weight: 3 }]
    : []
}

const saysNext = (text: string): boolean => NEXT_WORDS.test(text.replace(/^[^\p{L}]+|[^\p{L}\d]+$/gu, ''))

function selectByLabel(element: Element, cssWith: (test: string) => string): NextLinkSelector[] {
  return ['aria-label', 'title', 'alt'].flatMap((name) => {
    const value = element.attribs[name]
    return value && saysNext(cleanText(value))
      ? { css: cssWith(`[${name}=${quoteCssString(value)}]`), weight: 2.5 }
      : []
  })
}

/** Ways to select a link as "the next page" that do not depend on which page this is. */
function listSelectors(link: Element): NextLinkSelector[] {
  if (/(?:^|\s)next(?:\s|$)/i.test(link.attribs.rel ?? ''))
    return [{ css: `${link.name}[rel~="next"]`, weight: 4 }]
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
    selectors.push({ css: `a:contains(${quoteCssString(words ?? text)})`, weight: words ? 2 : 1 })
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
