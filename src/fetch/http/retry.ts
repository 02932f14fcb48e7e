import { isTransientError, TimeoutError } from '../errors.ts'
import { getHeader, type HttpResponse } from './dispatch.ts'

const INITIAL_BACKOFF_MS = 250
const MAX_BACKOFF_MS = 30_000

/** Whether a retry may get another status. */
export function isTransientStatus(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 505)
}

export function retriesForStatus(status: number, retries: number): number {
  if (!isTransientStatus(status)) return 0
  // A 429 says nothing about the page, which may get several in a row.
  return status === 429 ? retries * 2 : retries
}

export function retriesForError(error: unknown, retries: number): number {
  if (error instanceof TimeoutError) return Math.min(retries, 1)
  return isTransientError(error) ? retries : 0
}

/** Doubles with each try. Jitter keeps pages that failed together from returning together. */
export function backoffMs(attempt: number): number {
  return Math.min(INITIAL_BACKOFF_MS * 2 ** attempt, MAX_BACKOFF_MS) * (1 + Math.random() / 4)
}

/** `Retry-After` is seconds or a date (RFC 9110, 10.2.3). A date counts by the server's own clock. */
export function retryAfterMs(response: HttpResponse): number | undefined {
  const value = getHeader(response, 'retry-after')?.trim()
  if (!value) return undefined
  if (/^\d+(?:\.\d+)?$/.test(value)) return Number(value) * 1000
  const wait = Date.parse(value) - (Date.parse(getHeader(response, 'date') ?? '') || Date.now())
  return wait > 0 ? wait : undefined
}
