import { hash } from 'node:crypto'
import { normaliseEscapes, withoutAnchor } from './address.ts'
import type { PageRequest } from './types.ts'

const NEEDS_WORK = /[?#;%(]/
const SESSION_IN_PATH = /;(?:jsessionid|phpsessid)=[^/;]*|\/\(S\([a-z\d]{24}\)\)(?=\/)/gi
const SESSION_PAIR = /^(?:jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)=/i
// These names also serve for shops, stories and sittings, so the value must look random too.
const LIKELY_SESSION_PAIR = /^(?:sid|sess(?:ion)?(?:[_-]?id)?)=(?=.*\d)(?=.*[a-z])[\w-]{16,}$/i

/**
 * Equal for requests that ask for the same page: the query is sorted, and the anchor and session ids
 * are dropped. `url` is as the URL parser writes it. Records' ids depend on this key.
 */
export function requestKey({ url, method, body, params }: PageRequest): string {
  const address = NEEDS_WORK.test(url) ? normalise(url, params ?? {}) : url
  return method ? `${address} ${hash('sha256', body ?? '', 'base64url').slice(0, 22)}` : address
}

function normalise(url: string, params: object): string {
  const [address, route] = cut(normaliseEscapes(withoutAnchor(url)), '#')
  const [path, query] = cut(address, '?')
  const isSessionId = (pair: string): boolean =>
    (SESSION_PAIR.test(pair) || LIKELY_SESSION_PAIR.test(pair)) && !Object.hasOwn(params, nameOf(pair))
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

function cut(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator)
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)]
}

function nameOf(pair: string): string {
  return cut(pair, '=')[0]
}

/** The values of one name keep their order, which can matter to a site. */
function byName(first: string, second: string): number {
  const [a, b] = [nameOf(first), nameOf(second)]
  return a < b ? -1 : Number(a > b)
}
