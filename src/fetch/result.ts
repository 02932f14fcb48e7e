import { STATUS_CODES } from 'node:http'
import { attempt } from 'es-toolkit'
import LinkHeader from 'http-link-header'
import type { Secrets } from './auth/secrets.ts'
import type { FinalResponse } from './client.ts'
import { describeError, RobotsDisallowedError } from './errors.ts'
import { getHeader } from './http/dispatch.ts'
import type { HttpRequest } from './http/redirect.ts'
import type { FetchResult } from './types.ts'
import { escapeBytes, parseHttpUrl, stripFragment } from './url.ts'

function findNextLink({ headers, url }: FinalResponse, secrets: Secrets): { nextLink: string } | undefined {
  const header = headers.link && [headers.link].flat().join(', ')
  if (!header || !/next/i.test(header)) return undefined
  const [, links] = attempt(() => LinkHeader.parse(header).rel('next'))
  const href = links?.find(({ anchor }) => anchor === undefined)?.uri
  const next = href && parseHttpUrl(secrets.concealInUrl(escapeBytes(href)), url)
  return next ? { nextLink: stripFragment(next.href) } : undefined
}

export function responseToResult(
  request: HttpRequest,
  response: FinalResponse,
  secrets: Secrets,
): FetchResult {
  const { status, url, body, file, redirected } = response
  const wasConditional = request.headers?.['if-none-match'] ?? request.headers?.['if-modified-since']
  if (status === 304 && wasConditional && !redirected)
    return { outcome: 'unchanged', ...findNextLink(response, secrets) }
  const contentType = getHeader(response, 'content-type')
  const error = status >= 400 &&
    body?.length && { errorPage: { url, contentType, body: secrets.concealInBody(body) } }
  if (status === 404 || status === 410) return { outcome: 'gone', status, ...error }
  if (status >= 300) {
    const cause = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim() + (redirected ? ` at ${url}` : '')
    return { outcome: 'failed', status, cause, ...error }
  }
  if (!body || request.accepts?.(contentType, body) === false) {
    return { outcome: 'skipped', cause: `Not a page: ${contentType ?? 'binary data'}` }
  }
  // Validators are sent to the requested URL, so those of a redirect's target are useless.
  const isRepeatable = !redirected && request.method !== 'POST'
  return {
    outcome: 'page',
    url,
    redirected: redirected && url !== URL.parse(request.url)?.href ? redirected : undefined,
    contentType,
    // A renewal may give the same token again, which must still be readable.
    body: request.purpose === 'before' ? body : secrets.concealInBody(body),
    file: file && {
      size: file.size,
      read: (start, end) => file.read(start, end),
      conceal: (bytes) => secrets.concealInBody(bytes),
    },
    ...findNextLink(response, secrets),
    etag: isRepeatable ? getHeader(response, 'etag') : undefined,
    lastModified: isRepeatable ? getHeader(response, 'last-modified') : undefined,
  }
}

export function errorToResult(error: unknown, secrets: Secrets): FetchResult {
  return {
    outcome: error instanceof RobotsDisallowedError ? 'skipped' : 'failed',
    cause: secrets.conceal(describeError(error)),
  }
}
