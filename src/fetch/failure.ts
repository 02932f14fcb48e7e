import { messageOf } from '../errors.ts'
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

const NETWORK_FAULTS = new Map([
  ['ECONNREFUSED', 'The connection was refused'],
  ['ECONNRESET', 'The connection was reset'],
  ['ENOTFOUND', 'The host name is not known'],
  ['UND_ERR_SOCKET', 'The connection closed before the reply was complete'],
])

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? ''
}

export function isPassing(error: unknown): boolean {
  return !(error instanceof Refusal || /ENOTFOUND|CERT|SSL|SIGNATURE|INVALID_ARG/.test(codeOf(error)))
}

export function causeOf(error: unknown): string {
  const code = codeOf(error)
  const known = NETWORK_FAULTS.get(code)
  return known ? `${known} (${code})` : messageOf(error) || code
}

/** Why a request gave no page. */
export function whyNoPage(result: FetchResult): string {
  if ('cause' in result) return result.cause
  return result.outcome === 'gone' ? `HTTP ${result.status}` : 'HTTP 304'
}
