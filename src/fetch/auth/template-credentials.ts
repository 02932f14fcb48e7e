import { unescape as decodeLeniently } from 'node:querystring'
import { type Credential, isCredential, isLikelyKey, looksRandom } from '../../credentials/recognize.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Template } from '../../template/format/template.ts'
import { encodeValue } from '../form/encode.ts'
import { findSecretNames } from './secrets.ts'

const SESSION_COOKIE = /sess|sid$|auth|token|jwt|login|logged|remember|identity|secret|passw|key$/i
// These repeat what a visitor has seen or chosen, which records hold too.
const HISTORY_COOKIE = /last|recent|viewed|visited|history|referr?er|return|redirect/i
// Frameworks add a signature or a server's name to a session id, and pages show the id alone. `eyJ` begins every JWT.
const ID_BEFORE_SUFFIX = /^(?:s:)?(?!eyJ)([\w-]{16,}?)(?:[.!|:]|--)/
const PASSWORD_FIELD = /pass|pwd|secret|token|key|^(?:pw|pin|otp)$/i
// The parameters of a signed link, as S3, Azure, Google and CDNs name them.
const SIGNATURE = /sig|credential|token|key|auth|hmac|hash|md5|policy|secret|ticket|^(?:st|hdnts|verify)$/i
const PAIR = /[?&;]([\w.%[\]-]+)=([^&#;]+)/g
// `{name}` is a placeholder, not a value.
const PLACEHOLDER = /\{\w+\}/
// A value this long is surely a key, not a product code.
const MIN_CERTAIN_LENGTH = 20

/** The credentials in a cookie. `isPrivate`: the site keeps it from scripts, or the template gives it. */
export function findInCookie(name: string, written: string, isPrivate: boolean): Credential[] {
  const value = decodeLeniently(written.replace(/^"(.*)"$/, '$1'))
  const isNamed = SESSION_COOKIE.test(name)
  // `session_lang=en` and `login=anna.berg` are settings.
  const isToken = isNamed
    ? isCredential(name, value) || looksRandom(value, 8) || /^(?=.*[\dA-Z_-])[\w-]{12,}$/.test(value)
    : looksRandom(value, 12) && !HISTORY_COOKIE.test(name)
  if (!isToken || !value || /^(?:\/|https?:)/.test(value)) return []
  const isGuess = !isNamed && !isPrivate
  const id = ID_BEFORE_SUFFIX.exec(value)?.[1] ?? ''
  return [{ name, value, isGuess }, ...(looksRandom(id) ? [{ name: `${name} id`, value: id, isGuess }] : [])]
}

function findInHeader(name: string, value: string): Credential[] {
  if (/^cookie$/i.test(name)) {
    return [...value.matchAll(/([^;=\s]+)=([^;]*)/g)].flatMap(([, key = '', text = '']) =>
      findInCookie(key, text, true),
    )
  }
  const [, scheme, token = value] = /^(basic|bearer|token|apikey) +(.+)/i.exec(value) ?? []
  const isSecret =
    scheme ||
    isCredential(name, value) ||
    /(?:auth|token|secret)$/i.test(name) ||
    (/auth|key|token|secret|session/i.test(name) && (looksRandom(value, 10) || /^\d{10,}$/.test(value)))
  if (!isSecret) return []
  const password = /^basic$/i.test(scheme ?? '')
    ? /:(.+)/.exec(Buffer.from(token, 'base64').toString())?.[1]
    : undefined
  return [{ name, value: token }, ...(password ? [{ name: 'password', value: password }] : [])]
}

function findInParameter(name: string, value: string): Credential[] {
  if (isCredential(name, value)) return [{ name, value }]
  return isLikelyKey(name, value)
    ? [{ name, value, isGuess: value.length < MIN_CERTAIN_LENGTH && !/secret|token/i.test(name + value) }]
    : []
}

function listParameters(url: string): Credential[] {
  return [...url.matchAll(PAIR)].map(([, name = '', value = '']) => ({ name, value: decodeLeniently(value) }))
}

/** Not by the URL parser, which refuses a pattern such as `https://{city}.example:{port}`. */
function findInUrl(url: string): Credential[] {
  const [, user, password] = /^https?:\/\/([^/?#:]*)(?::([^/?#]*))?@/i.exec(url) ?? []
  // A user with no password is an API key.
  const secret = password || user
  return [
    ...(secret ? [{ name: 'password', value: decodeLeniently(secret) }] : []),
    ...listParameters(url).flatMap(({ name, value }) => findInParameter(name, value)),
  ]
}

/** The credentials in settings of any shape, so that those of plug-ins and of a JSON body are found too. */
function findInSettings(settings: unknown, name = ''): Credential[] {
  if (typeof settings === 'string' && /^https?:\/\//i.test(settings)) return findInUrl(settings)
  if (typeof settings === 'string' || typeof settings === 'number')
    return findInParameter(name, String(settings))
  if (typeof settings !== 'object' || settings === null) return []
  if (!Array.isArray(settings))
    return Object.entries(settings).flatMap(([key, item]) => findInSettings(item, key))
  const found = settings.flatMap((item) => findInSettings(item, name))
  // A `key` or `token` that differs between requests identifies a page.
  const varies = ({ name, value }: Credential): boolean =>
    !isCredential(name, '') &&
    name !== 'password' &&
    found.some((other) => other.name === name && other.value !== value)
  return found.filter((credential) => !varies(credential))
}

/** What gives access in a link that `fetch.before` has read. */
export function findSignatures(link: Scalar): Credential[] {
  return listParameters(String(link))
    .filter(({ name, value }) => SIGNATURE.test(name) && looksRandom(value, 10))
    .map((parameter) => ({ ...parameter, isGuess: true }))
}

/** The tokens in JSON data, such as one to refresh the session with. */
export function findTokens(
  data: unknown,
  name = '',
  findInLink: (url: string) => Credential[] = () => [],
): Credential[] {
  if (typeof data === 'object' && data !== null)
    return Object.entries(data).flatMap(([key, item]) =>
      findTokens(item, Array.isArray(data) ? name : key, findInLink),
    )
  if (typeof data !== 'string') return []
  if (/^https?:\/\//i.test(data)) return findInLink(data)
  const isNamed =
    isCredential(name, data) || /(?:token|secret|ticket)s?$|^(?:access|refresh|auth|[cx]srf)$/i.test(name)
  return isNamed && looksRandom(data, 12) ? [{ name, value: data }] : []
}

/** The links that answer a login are the session's own, whereas those of `fetch.before` may lead to any page. */
export function findInLoginResponse(data: unknown): Credential[] {
  return findTokens(data, '', findInUrl)
}

/** Discovery parameters may also come from a collection, or with the request for a crawl. */
export function findInParams(params: Record<string, unknown>): Credential[] {
  return Object.entries(params)
    .flatMap(([name, values]) => [values].flat().map((value) => ({ name, value: String(value) })))
    .filter(({ name, value }) => value !== '' && isCredential(name, '') && !PLACEHOLDER.test(value))
}

/** The credentials that a template holds, or names in the environment. */
export function findInTemplate({ fetch = {}, discover }: Partial<Template>): Credential[] {
  const { headers = {}, cookies = {}, login, before = [], ...others } = fetch
  const written = [
    ...findInSettings([discover]),
    ...findInSettings({ ...others, url: login?.url }),
    ...findInSettings(before.map(({ url, json, body }) => ({ url, json, body }))),
    ...[headers, ...before.map((step) => step.headers ?? {})]
      .flatMap(Object.entries)
      .flatMap(([name, value]) => findInHeader(name, value)),
    ...Object.entries(cookies).flatMap(([name, value]) => findInCookie(name, value, true)),
    ...Object.entries(login?.fields ?? {})
      .filter(([name]) => PASSWORD_FIELD.test(name))
      .map(([name, value]) => ({ name, value: String(value) })),
  ]
  const named = findSecretNames(JSON.stringify([fetch, discover])).map((name) => ({
    name,
    value: process.env[name] ?? '',
  }))
  const all = [...written.filter(({ value }) => !PLACEHOLDER.test(value)), ...named].filter(
    ({ value }) => value !== '',
  )
  // A site in an old encoding repeats other letters than ASCII in the escapes of that encoding.
  const escaped = all
    .filter(({ value }) => /[^ -~]/.test(value))
    .map((credential) => ({
      ...credential,
      value: encodeValue(credential.value, fetch.charset ?? 'windows-1252'),
    }))
  return [...all, ...escaped]
}
