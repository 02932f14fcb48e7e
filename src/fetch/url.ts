import { unescape as decodeLeniently } from 'node:querystring'

/** The parsed URL, if it is one that may be fetched: http or https. */
export function parseHttpUrl(text: string, base?: string | URL): URL | undefined {
  const url = URL.parse(text, base?.toString())
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined
}

/** Normalizes percent-escapes (RFC 3986, 6.2.2). */
export function normalizeEscapes(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16))
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase()
  })
}

/** Drops the fragment, unless it is a route (`#/` or `#!`), by which scripts choose the page to draw. */
export function stripFragment(url: string): string {
  const at = url.indexOf('#')
  return at < 0 || /^#[/!]./.test(url.slice(at)) ? url : url.slice(0, at)
}

/** Percent-encodes a header's non-ASCII bytes, so that they reach the server unchanged in any encoding. */
export function escapeBytes(header: string): string {
  return header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`)
}

/** The `Authorization` that a URL's user and password stand for. Either may be empty, as with curl. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined
  return `Basic ${Buffer.from(`${decodeLeniently(username)}:${decodeLeniently(password)}`).toString('base64')}`
}
