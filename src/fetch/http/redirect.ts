import type { Secrets } from '../auth/secrets.ts'
import { PermanentError } from '../errors.ts'
import type { PlannedAction } from '../render/actions/plan.ts'
import type { FetchResult } from '../types.ts'
import { escapeBytes, stripFragment } from '../url.ts'
import { getHeader, type HttpResponse, type TransportRequest } from './dispatch.ts'
import { findRefresh } from './refresh.ts'

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308])

/** A request as the client takes it: secrets are still placeholders. */
export interface HttpRequest extends Partial<Omit<TransportRequest, 'url' | 'timeoutMs'>> {
  url: string
  /** The encoding in which secrets are escaped. Default: the template's. */
  charset?: string
  /** The URL-encoded body goes as multipart/form-data. The names of file fields are encoded as in it. */
  multipart?: { fileFields: string[] }
  /** Headers that may hold credentials, and so never follow a redirect to another origin. */
  trustedHeaders?: Record<string, string>
  /** Another site's page asks for it, so it carries none of the template's credentials. */
  isAnonymous?: boolean
  /** The page goes on to the browser. */
  isRendered?: boolean
  /** What to do on the page in the browser. */
  actions?: PlannedAction[]
  /** Default: a page. `robots` and `login` ignore robots.txt, and a `resource` ignores the delay. */
  purpose?: 'robots' | 'login' | 'before' | 'resource'
}

/** Sends a request. A session is built of these, each wrapping the next, like middleware. */
export type Send = (request: HttpRequest) => Promise<FetchResult>

export interface Redirect {
  request: HttpRequest
  isPermanent: boolean
}

/** The request that a response redirects to, as the Fetch Standard makes it. A refresh acts as a 303. */
export function findRedirect(
  request: HttpRequest,
  from: URL,
  response: HttpResponse,
  { secrets, charset }: { secrets: Secrets; charset: string | undefined },
): Redirect | undefined {
  const { status } = response
  const isDocument = request.purpose !== 'robots' && request.purpose !== 'resource'
  const refresh = isDocument
    ? findRefresh(from, response, { charset, isRendered: request.isRendered })
    : undefined
  const location = REDIRECT_STATUSES.has(status) ? getHeader(response, 'location') : refresh?.href
  if (location === undefined) return undefined
  const escaped = escapeBytes(location)
  const target = URL.parse(secrets.concealInUrl(escaped), from.href)
  if (!target) throw new PermanentError(`Redirected to a URL that is not valid: ${escaped.slice(0, 200)}`)
  if (!refresh) target.hash ||= from.hash

  const keepsBody = !refresh && (status >= 307 || (status !== 303 && request.method !== 'POST'))
  const isKept = ([name]: [string, string]): boolean =>
    !name.startsWith('if-') &&
    (keepsBody || name !== 'content-type') &&
    (target.origin === from.origin || name !== 'authorization')
  const headers = Object.fromEntries(Object.entries(request.headers ?? {}).filter(isKept))
  return {
    request: {
      ...request,
      url: stripFragment(target.href),
      headers,
      ...(!keepsBody && { method: 'GET', body: undefined }),
    },
    // A site that cannot send a status has no other way to say "moved" than a refresh with no delay.
    isPermanent: status === 301 || status === 308 || refresh?.seconds === 0,
  }
}
