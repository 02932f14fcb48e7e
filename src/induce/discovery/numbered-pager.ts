// A pager of numbers (`1 2 3`) or of ranges (`1–20 21–40`), and how its URLs count.
import type { Element } from 'domhandler'
import { maxBy, uniqBy } from 'es-toolkit'
import { parentElement } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { hasMoreTextThan, visibleText, visibleTextNodes } from '../../document/text.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { groupBy } from '../arrays.ts'
import { elementsAbove } from '../dom/ancestors.ts'
import { descendantElements } from '../dom/elements.ts'
import { attributeConditions, isName } from '../selectors/conditions.ts'
import { escapeCssName } from '../selectors/escape.ts'
import { getClasses } from '../selectors/stable-names.ts'
import { isPagingParam, listUrlNumbers, type UrlNumber } from './url-numbers.ts'
import { CURRENT_CLASS, YEAR } from './words.ts'

const CONTROLS = compileSelector('a, button, option, input[type=submit]')
const ROWS = compileSelector('tr')
const LABEL = /^\W*(?:(?:p\.|page|seite|p[aá]gina|trang) ?)?(\d{1,5})(?: ?[-–] ?(\d{1,6}))?\W*$/iu
const MAX_PAGER_LENGTH = 600
const MAX_PAGER_LETTERS = 100
const MAX_PAGER_HEIGHT = 3

export interface PageControl {
  element: Element
  /** The element that holds the whole pager. */
  pager: Element
  /** From 1. */
  page: number
  url: string | undefined
}

/** Page n has the number `from + (n - 1) * step` in this place of its URL. */
export interface Counting {
  place: UrlNumber
  from: number
  step: number
}

function readPageNumber(text: string, pageSize: number): number | undefined {
  const [, first, last] = LABEL.exec(text) ?? []
  const page = last ? (Number(first) - 1) / pageSize + 1 : Number(first)
  return Number.isInteger(page) && page > 0 && !YEAR.test(text) ? page : undefined
}

/** Ids and ratings are linked numbers too, but stand among other text and not beside the next number. */
function findPager(control: Element, page: number, pageSize: number): Element | undefined {
  return elementsAbove(control)
    .slice(1, MAX_PAGER_HEIGHT + 1)
    .find((outer) => {
      if (hasMoreTextThan(outer, MAX_PAGER_LENGTH) || ROWS.all(outer).length > 1) return false
      const labels = [...visibleTextNodes(outer), ...CONTROLS.all(outer).map(readLabel)]
      const words = labels.flatMap((label) => [label, ...label.split(/[\s|]+/)])
      return (
        visibleText(outer).replace(/\P{L}|page/giu, '').length <= MAX_PAGER_LETTERS &&
        words.some((word) => Math.abs((readPageNumber(word, pageSize) ?? page) - page) === 1)
      )
    })
}

export function readLabel(control: Element): string {
  return control.name === 'input' ? (control.attribs.value ?? '') : visibleText(control.children)
}

/** Where a link leads, or an option of a "go to page" list. */
export function readTarget({ name, attribs }: Element, open: OpenPage): string | undefined {
  const href = name === 'option' && /[/?]/.test(attribs.value ?? '') ? attribs.value : attribs.href
  return href && /^\s*[^\s#]/.test(href) ? open.resolveUrl(href) : undefined
}

export function findPageControls(open: OpenPage, rowCount: number): PageControl[] {
  const labelled = CONTROLS.all(open.document).flatMap((element) => {
    const label = hasMoreTextThan(element, 20) ? '' : readLabel(element)
    return LABEL.test(label) ? { element, label, url: readTarget(element, open) } : []
  })
  const sizes = labelled.map(({ label }) => {
    const [, first, last] = LABEL.exec(label) ?? []
    return last ? Number(last) - Number(first) + 1 : 0
  })
  const pageSize = maxBy(sizes, Number) || rowCount
  return labelled.flatMap(({ element, label, url }) => {
    const page = readPageNumber(label, pageSize)
    const pager = page && (url || element.name !== 'option') && findPager(element, page, pageSize)
    return page && pager ? { element, pager, page, url } : []
  })
}

function fitCounting(links: { page: number; place: UrlNumber }[], rowCount: number): Counting | undefined {
  const [first, second] = uniqBy(links, ({ page }) => page)
  if (!first) return undefined
  const value = ({ place }: typeof first): number => Number(place.digits)
  const steps = second ? [(value(second) - value(first)) / (second.page - first.page)] : [1, rowCount]
  return steps
    .map((step) => ({ place: first.place, step, from: value(first) - (first.page - 1) * step }))
    .find(
      ({ from, step }) =>
        Number.isInteger(step) &&
        step > 0 &&
        (from === 0 || from === 1) &&
        links.every((link) => value(link) === from + (link.page - 1) * step),
    )
}

/** The ways of counting that explain the pager's URLs, those that explain the most first. */
export function listCountings(controls: PageControl[], rowCount: number): Counting[] {
  const links = controls.flatMap(({ page, url }) =>
    url ? listUrlNumbers(url).map((place) => ({ page, place })) : [],
  )
  const isNamed = ({ param = '', digits }: UrlNumber): number => Number(isPagingParam(param, digits))
  return [...groupBy(links, ({ place }) => `${place.before} ${place.after}`).values()]
    .sort(
      ([a, ...moreA], [b, ...moreB]) =>
        isNamed(b?.place as UrlNumber) - isNamed(a?.place as UrlNumber) || moreB.length - moreA.length,
    )
    .flatMap((alike) => fitCounting(alike, rowCount) ?? [])
}

function writeCurrentSelector(element: Element): string {
  const name = getClasses(element).find((each) => CURRENT_CLASS.test(each))
  if (name) return `${element.name}.${escapeCssName(name)}`
  return element.attribs['aria-current'] ? `${element.name}[aria-current]` : `${element.name}:not(:has(a))`
}

/** The page's own number, and a selector for whatever control follows that number. */
export function findCurrentPage(controls: PageControl[]): { page: number; next?: string } | undefined {
  const pager = controls.at(-1)?.pager
  if (!pager) return undefined
  const isMarked = (element: Element): boolean =>
    element.attribs['aria-current'] !== undefined ||
    element.attribs.disabled !== undefined ||
    CURRENT_CLASS.test(element.attribs.class ?? '')
  const isLinked = (page: number): boolean => controls.some((control) => control.page === page)
  const numbers = [...descendantElements(pager)].flatMap((element) => {
    const page = Number(/^\W*(\d+)\W*$/.exec(visibleText(element))?.[1])
    return page ? { element, page } : []
  })
  const current =
    numbers.find(({ element }) => isMarked(element)) ??
    numbers.find(({ page }) => !isLinked(page) && (isLinked(page - 1) || isLinked(page + 1)))
  if (!current) return undefined
  const following = controls.find((each) => each.pager === pager && each.page === current.page + 1)?.element
  if (!following) return { page: current.page }
  const outer = elementsAbove(pager).find((element) => attributeConditions(element).some(isName))
  const scope = outer ? `${outer.name}${attributeConditions(outer).find(isName)?.css} ` : ''
  const own = writeCurrentSelector(current.element)
  const isSibling = parentElement(following) === parentElement(current.element)
  const next = [
    `${scope}${own} + ${isSibling ? following.name : `* ${following.name}`}`,
    `${scope}${own} ~ ${following.name}`,
    `${scope}:has(> ${own}) + * ${following.name}`,
    `${scope}${following.name}[disabled] + ${following.name}`,
  ].find((css) => {
    const first = compileSelector(css).first(elementsAbove(pager).at(-1) as Element)
    return first && readLabel(first) === readLabel(following)
  })
  return { page: current.page, next }
}
