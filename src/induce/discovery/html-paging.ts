// How a list in an HTML page may go on, and where it may begin.
import type { Element } from 'domhandler'
import { escapeRegExp, maxBy, uniq } from 'es-toolkit'
import { closest } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { cleanText } from '../../document/text.ts'
import { findSubmission } from '../../extract/links/pager-control.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { largestGroup } from '../arrays.ts'
import { pageText } from '../schema/locale.ts'
import { parsePageUrl } from '../schema/template.ts'
import { quoteCssString } from '../selectors/escape.ts'
import { findNextLink } from '../selectors/next-link.ts'
import { type Control, listControls, listOnwardControls, MAX_GUESSES_OF_KIND } from './controls.ts'
import {
  type Counting,
  findCurrentPage,
  findPageControls,
  listCountings,
  readTarget,
} from './numbered-pager.ts'
import type { PagerGuess, PagingClues } from './types.ts'
import {
  escapeBraces,
  isPagingParam,
  listUrlNumbers,
  readNumberAt,
  removePaging,
  removeParams,
  writeNumberPattern,
  writeUrlTemplate,
} from './url-numbers.ts'
import {
  CURSOR_PARAM,
  FIRST_TEXT,
  LAST_TEXT,
  normalizeName,
  PAGE_PARAM,
  PAGER_NAME,
  PREVIOUS_TEXT,
  YEAR,
} from './words.ts'

const HIDDEN_INPUTS = compileSelector('input[type=hidden][name]')
const NUMBER = String.raw`\d{1,3}(?:[., ]\d{3})+|\d+`
const TOTAL = new RegExp(
  String.raw`(?:\d ?(?:[-–]|to|bis|à|a) ?\d+|showing (?:the first )?\d+) (?:of|von|sur|de|di|van) (${NUMBER})|(?<![\d.,])(${NUMBER}) (?:results|matches|hits|Treffer|Ergebnisse|résultats|resultados)\b(?! (?:per|pro|par|por))`,
  'i',
)

function findTargets(controls: Control[], rel: string, words: RegExp): string[] {
  return controls.flatMap((control) =>
    control.url && (control.element.attribs.rel?.startsWith(rel) || words.test(control.words))
      ? control.url
      : [],
  )
}

/** A button that a script handles often holds the URL or the cursor that the script asks for. */
function guessFromData({ element, css }: Control & { css: string }): PagerGuess[] {
  return Object.entries(element.attribs).flatMap(([attr, value]): PagerGuess[] => {
    if (!/^(?:data-|hx-get)/.test(attr)) return []
    if (/^(?:https?:|[/?])/.test(value)) return [{ next: { css, attr }, isBlind: true }]
    const sendAs = attr.replace(/^data-(?:next-)?/, '')
    return isPagingParam(sendAs, value) ? [{ next: { css, attr, sendAs }, isBlind: true }] : []
  })
}

function guessCounter({ place, from, step }: Counting): PagerGuess[] {
  const { before, digits, after, param } = place
  const next = { counter: param ?? 'page', from, ...(step > 1 && { step }) }
  if (!param) return [{ next, start: writeUrlTemplate(place, 'page') }]
  return [
    { next, start: escapeBraces(removeParams(before + digits + after, (name) => name === param)) },
    { next },
  ]
}

/** Where a link back counts down, the start of the list need not be reached page by page. */
function skipBack(current: string, previous: string): string[] {
  return listUrlNumbers(previous).flatMap((place) => {
    const step = (readNumberAt(place, current) ?? 0) - Number(place.digits)
    return step > 0 ? place.before + (step === 1 ? 1 : Number(place.digits) % step) + place.after : []
  })
}

/** Whatever its label says, a link may be known by its place in a pager, or by a page number in its URL. */
function guessFromUrls(controls: Control[], current: string): PagerGuess[] {
  const own = new URL(current)
  const isInPager = ({ attribs }: Element): boolean =>
    PAGER_NAME.test(`${attribs.class} ${attribs.id} ${attribs['aria-label']}`)
  const link = controls.findLast(
    ({ element, url }) =>
      url?.startsWith(own.origin) &&
      url !== current &&
      (removePaging(url) === removePaging(current) || closest(element, isInPager)),
  )
  if (!link?.url) return []
  const { pathname, search } = new URL(link.url)
  const changed = search
    .slice(1)
    .split('&')
    .find((pair) => !own.search.slice(1).split('&').includes(pair))
    ?.replace(/=.*/s, '=')
  const follow = changed
    ? `${escapeRegExp(pathname)}\\?(?:.*&)?${escapeRegExp(changed)}`
    : `${escapeRegExp(pathname).replace(/\d+(?=\D*$)/, '\\d+')}(?:$|\\?)`
  const next = changed && `a[href*=${quoteCssString(changed)}]:last`
  return [{ follow, isBlind: true }, ...(next ? [{ next, isBlind: true as const }] : [])]
}

/** Links to the parts of a list by their first letter or their year, each of which is in its URL. */
function findIndex(controls: Control[]): PagingClues['index'] {
  const links = controls.flatMap(({ words, url }) => {
    const token = YEAR.test(words) ? String.raw`\d{4}` : /^\p{Lu}$/u.test(words) && '[^/&?]{1,6}'
    const place =
      token &&
      url &&
      new RegExp(`^\\w+://[^/]+(.*[/=_-])${encodeURIComponent(words)}(?![a-z\\d])(.*)$`, 'i').exec(url)
    return place
      ? {
          url: url as string,
          follow: `${escapeRegExp(place[1] as string)}${token}${escapeRegExp(place[2] as string)}$`,
        }
      : []
  })
  const alike = largestGroup(links, ({ follow }) => follow)
  return alike[0] && { follow: alike[0].follow, urls: uniq(alike.map(({ url }) => url)) }
}

function readTotal(open: OpenPage): number | undefined {
  const [, ofRange, ofResults] = TOTAL.exec(cleanText(pageText(open))) ?? []
  return Number((ofRange ?? ofResults)?.replace(/\D/g, '')) || undefined
}

export function findHtmlPaging(open: OpenPage, rowCount: number): PagingClues {
  const url = parsePageUrl(open.page).href
  const controls = listControls(open)
  const numbers = findPageControls(open, rowCount)
  const countings = listCountings(numbers, rowCount).slice(0, MAX_GUESSES_OF_KIND)
  const [counting] = countings
  const marked = findCurrentPage(numbers)
  const readPage = (href: string): number | undefined => {
    const value = counting && readNumberAt(counting.place, href)
    return counting && value !== undefined ? (value - counting.from) / counting.step + 1 : undefined
  }
  const current = marked?.page ?? readPage(url) ?? 1
  const last = maxBy(numbers, ({ page }) => page)

  const onward = listOnwardControls(controls, open)
  // An arrow may lead to the last page, or ten pages on.
  const skipsPages = (css: string): boolean => {
    const target = readTarget(compileSelector(css).first(open.document) as Element, open)
    return ((target && readPage(target)) || 0) > current + 1
  }
  // "More venues" leads to another list, unless its URL says where this one goes on.
  const followable = onward.filter(({ url: target, element }) =>
    target
      ? /[?\d]/.test(target.slice(new URL(target).origin.length))
      : findSubmission([element], open.document),
  )
  const selectors = [findNextLink(open.document) ?? [], followable.map(({ css }) => css)].flat()
  const pageNames = [
    ...HIDDEN_INPUTS.all(open.document).map(({ attribs }) => attribs.name as string),
    ...numbers.flatMap(({ element }) => element.attribs.name ?? []),
  ].filter((name) => PAGE_PARAM.test(normalizeName(name)))
  const previous = findTargets(controls, 'prev', PREVIOUS_TEXT).concat(
    findTargets(controls, 'prev', /^[<‹«←]$/),
  )
  const isCursor = [...new URL(url).searchParams.keys()].some((name) =>
    CURSOR_PARAM.test(normalizeName(name)),
  )

  return {
    earlierPages: uniq([
      ...numbers.flatMap(({ page, url: target }) => (page === 1 && current > 1 && target) || []),
      ...findTargets(controls, 'first', FIRST_TEXT),
      ...(counting && current > 1 ? [counting.place.before + counting.from + counting.place.after] : []),
      removePaging(url),
      ...(isCursor ? [] : previous.flatMap((target) => skipBack(url, target))),
      ...previous,
      ...numbers.flatMap(({ page, url: target }) => (page < current && target) || []).slice(0, 1),
    ]).filter((target) => target !== url),
    pagers: [
      ...uniq(selectors).flatMap((next) => (skipsPages(next) ? [] : { next })),
      ...countings.flatMap(guessCounter),
      ...(marked?.next ? [{ next: marked.next }] : []),
      ...(counting ? [{ follow: writeNumberPattern(counting.place) }] : []),
      ...onward.flatMap(guessFromData),
      ...guessFromUrls(controls, url),
      ...[1, 0].map(
        (from): PagerGuess => ({ next: { counter: pageNames[0] ?? 'page', from }, isBlind: true }),
      ),
    ],
    lastPage: findTargets(controls, 'last', LAST_TEXT)[0] ?? last?.url,
    hasLaterPages: (last?.page ?? 0) > current,
    total: readTotal(open),
    index: findIndex(controls),
  }
}
