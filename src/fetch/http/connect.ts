import { constants } from 'node:crypto'
import type { LookupAddress } from 'node:dns'
import { connect, type LookupFunction, type Socket } from 'node:net'
import { buildConnector } from 'undici'
import { TimeoutError } from '../errors.ts'
import { type AddressGuard, bareHost } from './address-guard.ts'

// RFC 8305, section 8.
const ATTEMPT_DELAY_MS = 250

/** Like browsers, this accepts a server that predates secure renegotiation (RFC 5746). */
export const TLS_OPTIONS = { secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT }

export interface ConnectOptions {
  timeoutMs: number
  /** Ends the connections, those still being made too. */
  signal: AbortSignal
}

/** Connects only to addresses that the guard has passed. */
export function createGuardedConnector(
  guard: AddressGuard,
  options: ConnectOptions,
): buildConnector.connector {
  const startTls = buildConnector({ ...TLS_OPTIONS, timeout: options.timeoutMs })
  async function open(origin: URL): Promise<Socket> {
    const addresses = await resolveHost(guard.lookupFor(origin), bareHost(origin))
    const port = Number(origin.port) || (origin.protocol === 'https:' ? 443 : 80)
    return connectToFirst(alternateFamilies(addresses), port, options)
  }
  return (target, callback) => {
    const origin = new URL(`${target.protocol}//${target.host}`)
    const use = (socket: Socket): void =>
      origin.protocol === 'https:'
        ? startTls({ ...target, httpSocket: socket }, callback)
        : callback(null, socket)
    open(origin)
      .then(use)
      .catch((error) => callback(error, null))
  }
}

export function resolveHost(lookup: LookupFunction, host: string): Promise<LookupAddress[]> {
  return new Promise((resolve, reject) => {
    lookup(host, { all: true }, (error, found) => (error ? reject(error) : resolve(found as LookupAddress[])))
  })
}

function alternateFamilies(addresses: LookupAddress[]): string[] {
  const counts = new Map<number, number>()
  return addresses
    .map(({ address, family }) => {
      const rank = counts.get(family) ?? 0
      counts.set(family, rank + 1)
      return { address, rank }
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ address }) => address)
}

/**
 * Happy Eyeballs (RFC 8305, section 5). Node's own version ends an attempt when it starts the next, so with any
 * delay it either loses a slow host or waits long at a dead address. Here the attempts race.
 */
function connectToFirst(
  addresses: string[],
  port: number,
  { timeoutMs, signal }: ConnectOptions,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const racing = new Set<Socket>()
    const failures: NodeJS.ErrnoException[] = []
    const deadline = setTimeout(() => finish(new TimeoutError(timeoutMs)), timeoutMs)
    let nextAttempt: NodeJS.Timeout | undefined

    function finish(outcome: Socket | Error): void {
      clearTimeout(deadline)
      clearTimeout(nextAttempt)
      for (const socket of racing) if (socket !== outcome) socket.destroy()
      racing.clear()
      if (outcome instanceof Error) reject(outcome)
      else resolve(outcome)
    }

    function attempt(): void {
      clearTimeout(nextAttempt)
      const host = signal.aborted ? undefined : addresses.shift()
      if (host === undefined) {
        // A refusal comes from the host itself, and says more than a missing route to its other addresses.
        const failure = failures.find(({ code }) => code === 'ECONNREFUSED') ?? failures[0] ?? signal.reason
        if (racing.size === 0) finish(failure)
        return
      }
      const socket = connect({
        host,
        port,
        signal,
        noDelay: true,
        keepAlive: true,
        keepAliveInitialDelay: 60_000,
      })
      racing.add(socket)
      socket.once('connect', () => finish(socket))
      // The winner's later errors go to undici, which listens too.
      socket.on('error', (error) => {
        if (!racing.delete(socket)) return
        failures.push(error)
        attempt()
      })
      nextAttempt = setTimeout(attempt, ATTEMPT_DELAY_MS)
    }
    attempt()
  })
}
