// Numbers in URLs: of pages, of offsets and of the items in a series.
import { escapeRegExp } from 'es-toolkit'
import { CURSOR_PARAM, normalizeName, OFFSET_PARAM, PAGE_PARAM } from './words.ts'

/** A URL, cut at one of its numbers. */
export interface UrlNumber {
  before: string
  digits: string
  after: string
  /** Set if the number is the whole value of a query parameter. */
  param?: string
}

/** Escapes are matched too, so that their digits are passed over. */
const DIGITS = /%[\dA-F]{2}|(\d{1,9})/gi
const PAGE_IN_PATH = /\/(?:page|p|seite|pagina)[-_/]?\d+(?:\.html?|\/)?$/i

export function listUrlNumbers(href: string): UrlNumber[] {
  const { origin, pathname, search } = new URL(href)
  const rest = pathname + search
  return [...rest.matchAll(DIGITS)].flatMap(({ 1: digits, index }) => {
    if (!digits) return []
    const [before, after] = [origin + rest.slice(0, index), rest.slice(index + digits.length)]
    const name = /^(?:&|$)/.test(after) ? /[?&]([^?&=]+=)$/.exec(before)?.[1] : undefined
    return { before, digits, after, param: [...new URLSearchParams(name).keys()][0] }
  })
}

export function escapeBraces(url: string): string {
  return url.replace(/[{}]/g, encodeURIComponent)
}

/** The URL with `{name}` in the place of its number. */
export function writeUrlTemplate({ before, after }: UrlNumber, name: string): string {
  return `${escapeBraces(before)}{${name}}${escapeBraces(after)}`
}

/** A regex for the URLs that differ from this one only in its number. */
export function writeNumberPattern({ before, after }: UrlNumber): string {
  return `${escapeRegExp(before.replace(/^\w+:\/\/[^/]+/, ''))}(\\d+)${escapeRegExp(after)}$`
}

/** The number that a URL has in the same place, if it has the same path. */
export function readNumberAt({ before, after, param }: UrlNumber, href: string): number | undefined {
  const url = new URL(href)
  const digits = param
    ? before.startsWith(`${url.origin}${url.pathname}?`) && url.searchParams.get(param)
    : href.startsWith(before) && href.endsWith(after) && href.slice(before.length, href.length - after.length)
  return digits && /^\d+$/.test(digits) ? Number(digits) : undefined
}

/** The other parameters keep their bytes, which may be in any encoding. */
export function removeParams(href: string, isRemoved: (name: string, value: string) => boolean): string {
  const url = new URL(href)
  const isKept = (pair: string): boolean =>
    [...new URLSearchParams(pair)].some(([name, value]) => !isRemoved(name, value))
  url.search = url.search.slice(1).split('&').filter(isKept).join('&')
  return url.href
}

export function isPagingParam(name: string, value: string): boolean {
  const word = normalizeName(name)
  return (
    CURSOR_PARAM.test(word) || (/^\d+$/.test(value) && (PAGE_PARAM.test(word) || OFFSET_PARAM.test(word)))
  )
}

/** The URL without what looks like a page number, an offset or a cursor. */
export function removePaging(href: string): string {
  const url = new URL(removeParams(href, isPagingParam))
  url.pathname = url.pathname.replace(PAGE_IN_PATH, '/')
  return url.href
}
