import { errorMessage } from '../errors.ts'
import { NETWORK_FAULTS, type NetworkFault } from './network-faults.ts'
import type { FetchResult } from './types.ts'

/** A fault that another try would not mend. */
export class Refusal extends Error {}

export class Disallowed extends Refusal {}

export class RedirectLoop extends Refusal {}

export class Timeout extends Error {
  constructor(timeoutMs: number) {
    super(`Timed out: no complete reply within ${timeoutMs} ms`)
  }
}

function codeOf(error: unknown): string {
  const { code = '', message = '' } = (error ?? {}) as NodeJS.ErrnoException
  // A TLS error that surfaces in a write has its reason only in OpenSSL's text.
  const reason = code === 'EPROTO' ? /SSL routines:[^:]*:([^:]+)/.exec(message)?.[1] : undefined
  return reason ? `ERR_SSL_${reason.toUpperCase().replace(/\W/g, '_')}` : String(code)
}

function findFault(error: unknown): NetworkFault | undefined {
  const code = codeOf(error)
  return NETWORK_FAULTS.find((fault) => fault.code.test(code))
}

export function isPassing(error: unknown): boolean {
  if (error instanceof Refusal || codeOf(error).includes('INVALID_ARG')) return false
  const fault = findFault(error)
  return !fault || fault.isTransient === true
}

export function causeOf(error: unknown): string {
  const code = codeOf(error)
  const fault = findFault(error)
  const names = (error as { cert?: { subjectaltname?: string } } | undefined)?.cert?.subjectaltname
  const detail = names ? `${code}: ${names.slice(0, 200)}` : code
  return fault ? `${fault.cause} (${detail})` : errorMessage(error) || code
}

/** Why a request gave no page. */
export function whyNoPage(result: FetchResult): string {
  if ('cause' in result) return result.cause
  return result.outcome === 'gone' ? `HTTP ${result.status}` : 'HTTP 304'
}
