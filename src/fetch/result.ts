import { STATUS_CODES } from 'node:http'
import type { Secrets } from './access/secrets.ts'
import type { Arrival } from './client.ts'
import { causeOf, Disallowed } from './failure.ts'
import { headerOf } from './http/exchange.ts'
import type { Outgoing } from './http/redirect.ts'
import type { FetchResult } from './types.ts'

export function resultOfArrival(request: Outgoing, arrival: Arrival, secrets: Secrets): FetchResult {
  const { status, url, body, redirected } = arrival
  const wasConditional = request.headers?.['if-none-match'] ?? request.headers?.['if-modified-since']
  if (status === 304 && wasConditional && !redirected) return { outcome: 'unchanged' }
  if (status === 404 || status === 410) return { outcome: 'gone', status }
  if (status >= 300) {
    const cause = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim() + (redirected ? ` at ${url}` : '')
    return { outcome: 'failed', status, cause }
  }
  const contentType = headerOf(arrival, 'content-type')
  if (!body || request.wants?.(contentType, body) === false) {
    return { outcome: 'skipped', cause: `Not a page: ${contentType ?? 'binary data'}` }
  }
  // Validators are sent to the address asked for, so those of another address are of no use.
  const isRepeatable = !redirected && request.method !== 'POST'
  return {
    outcome: 'page',
    url,
    redirected: redirected && url !== URL.parse(request.url)?.href ? redirected : undefined,
    contentType,
    body: secrets.concealIn(body),
    etag: isRepeatable ? headerOf(arrival, 'etag') : undefined,
    lastModified: isRepeatable ? headerOf(arrival, 'last-modified') : undefined,
  }
}

export function resultOfError(error: unknown, secrets: Secrets): FetchResult {
  return {
    outcome: error instanceof Disallowed ? 'skipped' : 'failed',
    cause: secrets.conceal(causeOf(error)),
  }
}
