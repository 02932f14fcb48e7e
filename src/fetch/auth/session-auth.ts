import { type Cookie, CookieJar } from 'tough-cookie'
import type { Credential } from '../../credentials/recognize.ts'
import type { FetchOptions } from '../../template/format/fetch.ts'
import type { HttpResponse } from '../http/dispatch.ts'
import { PRODUCT_TOKEN } from '../robots.ts'
import { basicAuthorization } from '../url.ts'
import { findSecretNames, type Secrets } from './secrets.ts'
import type { SessionCredentials } from './session-credentials.ts'
import { findInCookie } from './template-credentials.ts'
import { isTrustedOriginVariant } from './trusted-origins.ts'

export const USER_AGENT = `${PRODUCT_TOKEN}/0.1 (self-hosted crawler)`

const DEFAULT_HEADERS = {
  'user-agent': USER_AGENT,
  accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
  'accept-encoding': 'gzip, deflate, br',
}
// As in browsers, a site that sets a new cookie on every page cannot make requests grow for ever.
const MAX_COOKIES = 150
const CREDENTIAL_NAME = /auth|cookie|key|token|secret|session|passw/

/** What a login leaves behind, as plain data. */
export interface AuthState {
  cookies: string
  token?: string
  /** Never sent, but pages may repeat them. */
  otherTokens?: Credential[]
}

/** How a session presents itself: its headers, cookies and token. */
export class SessionAuth {
  readonly #publicHeaders: Record<string, string> = { ...DEFAULT_HEADERS }
  readonly #homeHeaders: Record<string, string>
  readonly #fixedCookies: string[]
  readonly #openCookies: [name: string, value: string][]
  /** Such as a currency. Without them, a site would give other values and no error. */
  readonly #settingCookies: string[]
  readonly #isHome: (origin: string) => boolean
  readonly #known: SessionCredentials
  #jar: CookieJar | undefined
  #token: string | undefined

  constructor(
    { headers = {}, cookies = {} }: FetchOptions,
    secrets: Secrets,
    known: SessionCredentials,
    isHome: (origin: string) => boolean,
  ) {
    this.#isHome = isHome
    this.#known = known
    const credentials: Record<string, string> = {}
    for (const [rawName, value] of Object.entries(headers)) {
      const name = rawName.toLowerCase()
      const isCredential = CREDENTIAL_NAME.test(name) || findSecretNames(value).length > 0
      const kept = isCredential ? credentials : this.#publicHeaders
      kept[name] = toHeaderValue(secrets.reveal(value))
    }
    const { cookie, ...others } = credentials
    this.#homeHeaders = { ...this.#publicHeaders, ...others }
    this.#openCookies = Object.entries(cookies).filter(([, value]) => findSecretNames(value).length === 0)
    this.#settingCookies = this.#openCookies
      .filter(
        ([name, value]) =>
          !CREDENTIAL_NAME.test(name.toLowerCase()) && findInCookie(name, value, true).length === 0,
      )
      .map(([name, value]) => toHeaderValue(`${name}=${value}`))
    this.#fixedCookies = Object.entries(cookies)
      .map(([name, value]) => toHeaderValue(`${name}=${secrets.reveal(value)}`))
      .concat(cookie?.split(/;\s*/) ?? [])
  }

  get userAgent(): string {
    return this.#publicHeaders['user-agent'] as string
  }

  headersFor(url: URL, isHome: boolean): Record<string, string> {
    const headers = { ...(isHome ? this.#homeHeaders : this.#publicHeaders) }
    const cookies = this.#cookiesFor(url, isHome)
    if (cookies.length > 0) headers.cookie = cookies.join('; ')
    if (isHome && this.#token) headers.authorization = `Bearer ${this.#token}`
    const basic = basicAuthorization(url)
    if (basic) headers.authorization = basic
    return headers
  }

  /** What a page's scripts may read: no secret, and nothing that is HttpOnly. */
  cookiesForScripts(url: URL, isHome: boolean): { name: string; value: string; path: string }[] {
    const set = this.#jar?.getCookiesSync(url.href, { allPaths: true }) ?? []
    const fixed = isHome ? this.#openCookies.filter(([name]) => !set.some(({ key }) => key === name)) : []
    return fixed
      .map(([name, value]) => ({ name, value, path: '/' }))
      .concat(
        set
          .filter((cookie) => !cookie.httpOnly)
          .map(({ key, value, path }) => ({ name: key, value, path: path ?? '/' })),
      )
  }

  /** As `name=value`. A cookie that the site has set replaces the template's of that name. */
  #cookiesFor(url: URL, isHome: boolean): string[] {
    const set = this.#jar?.getCookiesSync(url.href, { sort: true }) ?? []
    if (set.length > MAX_COOKIES) this.#dropOldest(set)
    const isNear =
      !isHome &&
      this.#settingCookies.length > 0 &&
      !this.#isHome(url.origin) &&
      isTrustedOriginVariant(this.#isHome, url)
    const fixed = isHome ? this.#fixedCookies : isNear ? this.#settingCookies : []
    return fixed
      .filter((pair) => !set.some(({ key }) => pair.startsWith(`${key}=`)))
      .concat(set.map((cookie) => cookie.cookieString()))
  }

  #dropOldest(cookies: Cookie[]): void {
    const newestFirst = cookies.toSorted((a, b) => b.creationIndex - a.creationIndex)
    for (const { domain, path, key } of newestFirst.slice(MAX_COOKIES)) {
      void this.#jar?.store.removeCookie(domain, path, key)
    }
  }

  storeCookies(url: string, setCookie: HttpResponse['headers']['set-cookie'] | string): void {
    if (!setCookie) return
    this.#jar ??= new CookieJar(undefined, { looseMode: true })
    for (const header of [setCookie].flat()) {
      // As in browsers, a cookie that is malformed or meant for another site is passed over.
      const cookie = this.#jar.setCookieSync(header, url, { ignoreError: true })
      if (cookie) this.#noteCookie(cookie, url)
    }
  }

  #noteCookie({ key = '', value = '', httpOnly = false }: Partial<Cookie>, url = ''): void {
    for (const credential of findInCookie(key, value, httpOnly)) {
      // A cookie that only repeats a part of the page's URL remembers that page.
      if (!credential.isGuess || !url.includes(value)) this.#known.add(credential)
    }
  }

  /** A site that still knows the session may not show its login form. */
  clearState(): void {
    this.#jar = undefined
    this.#token = undefined
  }

  get state(): AuthState {
    return { cookies: JSON.stringify(this.#jar?.serializeSync() ?? { cookies: [] }), token: this.#token }
  }

  set state({ cookies, token, otherTokens = [] }: AuthState) {
    this.#jar = CookieJar.deserializeSync(cookies)
    this.#token = token
    for (const cookie of JSON.parse(cookies).cookies) this.#noteCookie(cookie)
    if (token) this.#known.add({ name: 'authorization', value: token })
    for (const credential of otherTokens) this.#known.add(credential)
  }
}

/** Header values are bytes: other scripts go as UTF-8. */
function toHeaderValue(value: string): string {
  return Buffer.from(value.trim()).toString('latin1')
}
