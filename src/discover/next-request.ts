// The request for the page after another. Pure.
import { addLinkNotes, type LinkNotes } from '../credentials/in-links.ts'
import { looksRandom } from '../credentials/recognize.ts'
import type { PageKind } from '../document/formats/format.ts'
import type { Extraction } from '../extract/types.ts'
import { setParameter } from '../fetch/set-parameter.ts'
import type { PageRequest } from '../fetch/types.ts'
import type { Template } from '../template/format/template.ts'
import { getPagingParam } from '../template/late-params.ts'
import { isObject } from '../template/path.ts'
import { readCounter } from './open.ts'

const CURSOR_NAME = /cursor|token|scroll|continu|marker|^(?:after|next)$/i

export interface NextRequest {
  /** What identifies the page, and is stored. It is the same in every crawl. */
  request: PageRequest
  /** What fetches it now. Absent if a form on the page before it has to be submitted. */
  live?: PageRequest
}

/** On an HTML page, `Link: rel=next` is often only the site's next article. */
export function followsLinkHeader(kind: PageKind, contentType = 'text/html'): boolean {
  return kind !== 'html' || !/html/i.test(contentType)
}

/** Whether a page has a link, a cursor or a button for a next page. */
export function leadsOn({
  next,
  cursor,
  submitsTo,
}: Pick<Extraction, 'next' | 'cursor' | 'submitsTo'>): boolean {
  return (next ?? cursor ?? submitsTo) !== undefined
}

/** The request with which a page's position in its list is counted. */
export function getFirstRequest({
  page: _page,
  isStateful: _isStateful,
  ...first
}: PageRequest): PageRequest {
  return first
}

function listUrlValues({ pathname, searchParams }: URL): string[] {
  return [...pathname.split('/'), ...searchParams.values()]
}

/** Whether a next page's URL holds a cursor, which may differ in every crawl, rather than a page number. */
function holdsCursor(next: URL, current: URL): boolean {
  const known = new Set(listUrlValues(current))
  const isNew = (value: string): boolean => !known.has(value) && !/^\$?\{\w+\}$/.test(value)
  if ([...next.searchParams].some(([name, value]) => CURSOR_NAME.test(name) && isNew(value))) return true
  return listUrlValues(next).some(
    (value) => isNew(value) && value.length >= 10 && /\d|[a-z][A-Z]/.test(value),
  )
}

/** Whether a next page's URL says which search it belongs to. If not, the site keeps the search in its session. */
function namesSearch(next: URL, search: PageRequest, { params: domains }: Template['discover']): boolean {
  const all = Object.entries(search.params ?? {})
  const isConstant = (name: string): boolean =>
    isObject(domains) && /string|number|boolean/.test(typeof domains[name])
  const varying = all.filter(([name]) => !isConstant(name))
  if (all.length === 0) return !search.method
  const { pathname, searchParams } = new URL(search.url)
  const values = new Set(listUrlValues(next).map((value) => value.toLowerCase()))
  return (varying.length > 0 ? varying : all).every(([name, value]) => {
    const isInPath = !search.method && !searchParams.has(name)
    if (next.searchParams.has(name) || (isInPath && next.pathname.startsWith(pathname.replace(/\.\w+$/, ''))))
      return true
    // A small number may be in the URL as its page number.
    return !/^\d{1,3}$/.test(String(value)) && values.has(String(value).toLowerCase())
  })
}

/** Whether `next` is a link or a button on the page, as opposed to a value in an API's response. */
export function pagesBySelector({ discover: { next } }: Template): boolean {
  return typeof next === 'string' && !next.startsWith('$')
}

/** Whether a request may replace the search that the site keeps for the session. */
export function isSearch({ discover }: Template, request: PageRequest): boolean {
  return discover.type === 'form' || request.method !== undefined
}

/**
 * A page that can be fetched by itself is known by its own request. One that needs a cursor or the site's session is
 * known by its position after the first request, so that nothing stored depends on what expires.
 */
export function findNextRequest(
  template: Template,
  request: PageRequest,
  {
    next: url,
    cursor,
    submitsTo,
    linkNotes,
  }: Pick<Extraction, 'next' | 'cursor' | 'submitsTo'> & { linkNotes?: LinkNotes },
  isSeed: boolean,
): NextRequest | undefined {
  const { next } = template.discover
  const charset = template.fetch?.charset
  if (typeof next === 'object' && 'counter' in next) {
    const counter = (request.counter ?? readCounter(request, next.counter, next.from)) + (next.step ?? 1)
    const counted = { ...setParameter(request, next.counter, counter, charset), counter }
    return { request: counted, live: counted }
  }
  const positioned = { ...request, page: (request.page ?? 1) + 1 }
  if (submitsTo !== undefined) return { request: { ...positioned, isStateful: true } }
  if (cursor !== undefined) {
    const name = getPagingParam(template) as string
    return { request: positioned, live: setParameter(getFirstRequest(request), name, cursor, charset) }
  }
  if (url === undefined) return undefined
  const live = addLinkNotes({ url, params: request.params }, linkNotes)
  if (request.page) return { request: positioned, live }
  const target = new URL(url)
  const hasCursor = !pagesBySelector(template) && holdsCursor(target, new URL(request.url))
  // A long random cursor holds its search. A short one, such as `after=20`, may count within the session's.
  const holdsSearch =
    hasCursor && listUrlValues(target).some((value) => looksRandom(value.replaceAll(' ', '+'), 20))
  if (
    isSeed &&
    !holdsSearch &&
    isSearch(template, request) &&
    !namesSearch(target, request, template.discover)
  )
    return { request: { ...positioned, isStateful: true }, live }
  return { request: hasCursor ? positioned : live, live }
}
