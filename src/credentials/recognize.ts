/** A value that a session is known to log in or identify itself with. Plain data, to pass between threads. */
export interface Credential {
  /** The cookie, header or parameter that carries it. */
  name: string
  value: string
  /** It only looks like a credential. It may be a product's code, so it is hidden in URLs and nowhere else. */
  isGuess?: boolean
}

/** Of a header or a cookie in a template, in lower case. */
export const CREDENTIAL_NAME = /auth|cookie|key|token|secret|session|passw/

const SESSION_NAME = /^(?:jsessionid|phpsessid|aspsessionid\w*|aspnetsessionid|cfid|cftoken|oscsid|zenid)$/
const SECRET_NAME =
  /(?:(?:api|app|access|auth|client|consumer|private|secret|subscription|licen[cs]e)(?:key|secret)|(?:api|access|auth|authenticity|bearer|login|private|refresh|security|session|user|[cx]srf)token|passw(?:or)?d)$|^(?:pwd|jwt|idtoken|authorization)$/
const LIKELY_SESSION_NAME = /^(?:sid|sess(?:ion)?(?:id|key)?)$/
const LIKELY_TOKEN_NAME = /^(?:token|auth|ticket|secret|sso|csrf)$/
const LIKELY_KEY_NAME = /^(?:key|appid|pass)$/

/** `X-Api-Key`, `api_key` and `user[apiKey]` are spellings of one name. */
function normalizeName(name: string): string {
  return name.toLowerCase().replace(/%5[bd]|[^a-z\d]/g, '')
}

/** Whether some value would make this parameter a credential, by `isCredential` or `isLikelyToken`. */
export function mayNameCredential(name: string): boolean {
  const normalized = normalizeName(name)
  return [SESSION_NAME, SECRET_NAME, LIKELY_SESSION_NAME, LIKELY_TOKEN_NAME].some((names) =>
    names.test(normalized),
  )
}

/** Whether a value looks randomly generated, unlike `blue`, `12` or `summer-sale-2027`. */
export function looksRandom(value: string, minLength = 16): boolean {
  if (value.length < minLength || /\s/.test(value)) return false
  return (
    /[a-z]\d+[a-z]|\d[a-z]+\d|[a-z]{3}\d{3}|\d{16}/i.test(value) ||
    /(?:[a-z][A-Z].*?){4}/.test(value.slice(0, 64))
  )
}

/** A short word or number also occurs by chance, and replacing it would falsify pages. */
export function isDistinctive(value: string): boolean {
  return value.length >= 9 || (value.length >= 6 && !/^(?:\p{L}+|[\d.,]+)$/u.test(value))
}

/** Whether a parameter is a credential on any site. `?sid=12` and `?key=blue` name a page. */
export function isCredential(name: string, value: string): boolean {
  const normalized = normalizeName(name)
  if (SESSION_NAME.test(normalized) || SECRET_NAME.test(normalized)) return true
  return (
    LIKELY_SESSION_NAME.test(normalized) &&
    (looksRandom(value) || /^(?=.*\d)(?=.*[a-z])\w{16,}$/i.test(value))
  )
}

/** Whether a parameter is a credential where a visitor is logged in. Elsewhere it may be a public page's id. */
export function isLikelyToken(name: string, value: string): boolean {
  // Such a number is an address on a blockchain.
  return LIKELY_TOKEN_NAME.test(normalizeName(name)) && looksRandom(value, 12) && !value.startsWith('0x')
}

/** Whether a parameter is a credential where a template sends it with every request. */
export function isLikelyKey(name: string, value: string): boolean {
  const normalized = normalizeName(name)
  if (!LIKELY_KEY_NAME.test(normalized) && !LIKELY_TOKEN_NAME.test(normalized)) return false
  return (looksRandom(value, 10) || /secret|token|^[sp]k[-_]/i.test(value)) && !value.startsWith('0x')
}
