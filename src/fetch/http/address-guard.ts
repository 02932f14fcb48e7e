import { lookup } from 'node:dns'
import { isIP, type LookupFunction } from 'node:net'
import ipaddr from 'ipaddr.js'
import { PermanentError } from '../errors.ts'

/** Whether an IP address is on the public internet. IPv4 inside IPv6 is judged as IPv4. */
export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address)
  if (parsed.range() !== 'unicast') return false
  // Only 2000::/3 is allocated. The rest includes obsolete ways to embed an IPv4 address.
  return parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3'))
}

/** Keeps requests away from private, loopback and link-local addresses, but for the allowed hosts. */
export class AddressGuard {
  readonly #allowed: Set<string>

  /** Each entry is a host as in a URL, with or without a port. */
  constructor(allowHosts: string[]) {
    this.#allowed = new Set(allowHosts.map((entry) => normalizeEntry(entry.trim())))
  }

  allows({ hostname, port, protocol }: URL): boolean {
    const withPort = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`
    return this.#allowed.has(hostname) || this.#allowed.has(withPort)
  }

  /**
   * The resolver for connections to this origin: the socket uses the IPs that were checked, which stops DNS rebinding.
   * Sockets resolve no IP literal, so a forbidden one throws here.
   */
  lookupFor(origin: URL): LookupFunction {
    if (this.allows(origin)) return lookup
    const host = bareHost(origin)
    if (isIP(host) && !isPublicAddress(host)) throw privateAddressError(host)
    return publicLookup
  }
}

/** The host without the brackets of an IPv6 literal. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '')
}

const publicLookup: LookupFunction = (host, options, callback) => {
  lookup(host, options, (error, found, family) => {
    if (error) return callback(error, found, family)
    const addresses = Array.isArray(found) ? found.map(({ address }) => address) : [found]
    callback(addresses.every(isPublicAddress) ? null : privateAddressError(host), found, family)
  })
}

function privateAddressError(host: string): PermanentError {
  return new PermanentError(
    `${host} is a private, loopback or link-local address; list it in GLEANERY_ALLOW_HOSTS to allow it`,
  )
}

function normalizeEntry(entry: string): string {
  if (isIP(entry) === 6) return new URL(`http://[${entry}]`).hostname
  const host = entry.replace(/^https?:\/\/|\/$/gi, '')
  const port = /:\d+$/.exec(host)?.[0] ?? ''
  return (URL.parse(`http://${host}`)?.hostname ?? host) + port
}
