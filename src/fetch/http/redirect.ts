import type { Secrets } from '../access/secrets.ts'
import { withoutAnchor } from '../address.ts'
import { Refusal } from '../failure.ts'
import type { FetchResult } from '../types.ts'
import { type Exchange, headerOf, type Reply } from './exchange.ts'

const REDIRECTS = new Set([301, 302, 303, 307, 308])

/** A request as the client takes it: secrets are still placeholders. */
export interface Outgoing extends Partial<Omit<Exchange, 'url' | 'timeoutMs'>> {
  url: string
  /** The encoding in which secrets are escaped. Default: the template's. */
  charset?: string
  /** The URL-encoded body goes as multipart/form-data. The names of file fields are encoded as in it. */
  multipart?: { fileFields: string[] }
  /** Another site's page asks for it, so it carries none of the template's credentials. */
  isAnonymous?: boolean
  /** Default: a page. robots.txt does not bind `robots` and `login`, and a `resource` keeps no delay. */
  purpose?: 'robots' | 'login' | 'resource'
}

/** One layer of a session: each wraps the next. */
export type Send = (request: Outgoing) => Promise<FetchResult>

/** The request that a reply redirects to, as the Fetch Standard makes it. */
export function redirectOf(
  request: Outgoing,
  from: URL,
  reply: Reply,
  secrets: Secrets,
): Outgoing | undefined {
  const location = REDIRECTS.has(reply.status) ? headerOf(reply, 'location') : undefined
  if (location === undefined) return undefined
  // The header's bytes go back to the server as they came, whatever their encoding.
  const escaped = location.replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  )
  const target = URL.parse(secrets.concealInAddress(escaped), from.href)
  if (!target) throw new Refusal(`Redirected to an address that is not valid: ${escaped.slice(0, 200)}`)
  target.hash ||= from.hash

  const keepsBody = reply.status >= 307 || (reply.status !== 303 && request.method !== 'POST')
  const isKept = ([name]: [string, string]): boolean =>
    !name.startsWith('if-') &&
    (keepsBody || name !== 'content-type') &&
    (target.origin === from.origin || name !== 'authorization')
  const headers = Object.fromEntries(Object.entries(request.headers ?? {}).filter(isKept))
  return {
    ...request,
    url: withoutAnchor(target.href),
    headers,
    ...(!keepsBody && { method: 'GET', body: undefined }),
  }
}
