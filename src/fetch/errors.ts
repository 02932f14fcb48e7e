import { errorMessage } from '../errors.ts'
import { NETWORK_ERRORS, type NetworkErrorInfo } from './network-errors.ts'
import type { FetchResult } from './types.ts'

/** An error that a retry would not fix. */
export class PermanentError extends Error {}

export class RobotsDisallowedError extends PermanentError {}

export class RedirectLoopError extends PermanentError {}

export class TooLargeError extends PermanentError {
  constructor(maxBytes: number, detail?: string) {
    super(
      `The response is too large: over the limit of ${maxBytes / 2 ** 20} MB${detail ? `, and ${detail}` : ''}`,
    )
  }
}

export class TimeoutError extends Error {
  constructor(timeoutMs: number) {
    super(`Timed out: no complete response within ${timeoutMs} ms`)
  }
}

function getErrorCode(error: unknown): string {
  const { code = '', message = '' } = (error ?? {}) as NodeJS.ErrnoException
  // A TLS error that surfaces in a write has its reason only in OpenSSL's text.
  const reason = code === 'EPROTO' ? /SSL routines:[^:]*:([^:]+)/.exec(message)?.[1] : undefined
  return reason ? `ERR_SSL_${reason.toUpperCase().replace(/\W/g, '_')}` : String(code)
}

function findErrorInfo(error: unknown): NetworkErrorInfo | undefined {
  const code = getErrorCode(error)
  return NETWORK_ERRORS.find((info) => info.code.test(code))
}

export function isTransientError(error: unknown): boolean {
  if (error instanceof PermanentError || getErrorCode(error).includes('INVALID_ARG')) return false
  const info = findErrorInfo(error)
  return !info || info.isTransient === true
}

export function describeError(error: unknown): string {
  const code = getErrorCode(error)
  const info = findErrorInfo(error)
  const names = (error as { cert?: { subjectaltname?: string } } | undefined)?.cert?.subjectaltname
  const detail = names ? `${code}: ${names.slice(0, 200)}` : code
  return info ? `${info.cause} (${detail})` : errorMessage(error) || code
}

/** Why a request gave no page. */
export function describeFailure(result: FetchResult): string {
  if ('cause' in result && result.cause) return result.cause
  return result.outcome === 'gone' ? `HTTP ${result.status}` : 'HTTP 304'
}
