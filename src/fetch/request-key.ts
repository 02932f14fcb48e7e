import { hash } from 'node:crypto'
import { unescape as decodeLeniently } from 'node:querystring'
import type { PageRequest } from './types.ts'
import { normalizeEscapes, stripFragment } from './url.ts'

const NEEDS_NORMALIZING = /[?#;%(]/
const SESSION_IN_PATH = /;(?:jsessionid|phpsessid)=[^/;]*|\/\(S\([a-z\d]{24}\)\)(?=\/)/gi
const SESSION_PAIR = /^(?:jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)=/i
// These names are also used for ids of shops and stories, so the value must look random too.
const LIKELY_SESSION_PAIR = /^(?:sid|sess(?:ion)?(?:[_-]?id)?)=(?=.*\d)(?=.*[a-z])[\w-]{16,}$/i

/**
 * Equal for requests that ask for the same page: the query is sorted, and the anchor and session ids
 * are dropped. `url` is as the URL parser writes it. Records' ids depend on this key.
 */
export function requestKey({ url, method, body, params, page }: PageRequest): string {
  const resource = NEEDS_NORMALIZING.test(url) ? normalizeUrl(url, params ?? {}) : url
  const key = method ? `${resource} ${hash('sha256', body ?? '', 'base64url').slice(0, 22)}` : resource
  return page ? `${key} page ${page}` : key
}

/** What identifies a page's own record: the page's key, less the session that the link to it repeats. */
export function toRecordKey(key: string, { credentials }: Pick<PageRequest, 'credentials'>): string {
  const values = credentials?.flatMap(({ value, isSession }) => (isSession ? value.toLowerCase() : []))
  if (!values?.length) return key
  return key.replace(/(?<=[/=])[^/?&#;= ]+/g, (piece) =>
    values.includes(decodeLeniently(piece).toLowerCase()) ? '' : piece,
  )
}

function normalizeUrl(url: string, params: object): string {
  const [resource, route] = splitOnce(normalizeEscapes(stripFragment(url)), '#')
  const [path, query] = splitOnce(resource, '?')
  const isSessionId = (pair: string): boolean =>
    (SESSION_PAIR.test(pair) || LIKELY_SESSION_PAIR.test(pair)) && !Object.hasOwn(params, pairName(pair))
  const pairs = query
    .replaceAll('+', '%20')
    .split('&')
    .filter((pair) => pair !== '' && !isSessionId(pair))
    .sort(byName)
  return (
    path.replace(SESSION_IN_PATH, '') +
    (pairs.length > 0 ? `?${pairs.join('&')}` : '') +
    (route && `#${route}`)
  )
}

function splitOnce(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator)
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)]
}

function pairName(pair: string): string {
  return splitOnce(pair, '=')[0]
}

/** The values of one name keep their order, which can matter to a site. */
function byName(first: string, second: string): number {
  const [a, b] = [pairName(first), pairName(second)]
  return a < b ? -1 : Number(a > b)
}
