import { type Cookie, CookieJar } from 'tough-cookie'
import { CREDENTIAL_NAME, type Credential } from '../../credentials/recognize.ts'
import type { Params } from '../../template/format/common.ts'
import type { FetchOptions } from '../../template/format/fetch.ts'
import type { HttpResponse } from '../http/dispatch.ts'
import type { HttpRequest } from '../http/redirect.ts'
import { PRODUCT_TOKEN } from '../robots.ts'
import { basicAuthorization } from '../url.ts'
import { findSecretNames, isContent, type Secrets } from './secrets.ts'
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

/** The outcome of a login and of `fetch.before`, as plain data that a cluster can share. */
export interface AuthState {
  cookies: string
  token?: string
  /** Never sent, but pages may repeat them. */
  otherTokens?: Credential[]
  /** What `fetch.before` has read. */
  values?: Params
}

/** The headers, cookies and token that a session sends. */
export class SessionAuth {
  readonly #publicHeaders: Record<string, string> = { ...DEFAULT_HEADERS }
  /** These and `#templateCookies` go only to trusted origins, and may hold placeholders. */
  readonly #privateHeaders: [name: string, value: string][] = []
  readonly #templateCookies: string[]
  readonly #openCookies: [name: string, value: string][]
  /** Such as a currency. Without them, a site would give other values and no error. */
  readonly #preferenceCookies: string[]
  readonly #isTrustedOrigin: (origin: string) => boolean
  readonly #known: SessionCredentials
  readonly #secrets: Secrets
  readonly #hasLogin: boolean
  #jar: CookieJar | undefined
  #token: string | undefined
  #otherTokens: Credential[] = []
  /** The values of `fetch.before` that have been read since the last renewal began. */
  #values: Params = {}

  constructor(
    { headers = {}, cookies = {}, login }: FetchOptions,
    secrets: Secrets,
    known: SessionCredentials,
    isTrustedOrigin: (origin: string) => boolean,
  ) {
    this.#isTrustedOrigin = isTrustedOrigin
    this.#known = known
    this.#secrets = secrets
    this.#hasLogin = login !== undefined
    this.#templateCookies = Object.entries(cookies).map(([name, value]) => `${name}=${value}`)
    const hasSecret = (value: string): boolean => secrets.findNames(value).length > 0
    for (const [rawName, value] of Object.entries(headers)) {
      const name = rawName.toLowerCase()
      if (name === 'cookie') this.#templateCookies.push(...value.split(/;\s*/))
      else if (CREDENTIAL_NAME.test(name) || hasSecret(value)) this.#privateHeaders.push([name, value])
      else this.#publicHeaders[name] = toHeaderValue(value)
    }
    this.#openCookies = Object.entries(cookies).filter(([, value]) => !hasSecret(value))
    this.#preferenceCookies = this.#openCookies
      .filter(
        ([name, value]) =>
          !CREDENTIAL_NAME.test(name.toLowerCase()) && findInCookie(name, value, true).length === 0,
      )
      .map(([name, value]) => toHeaderValue(`${name}=${value}`))
  }

  get userAgent(): string {
    return this.#publicHeaders['user-agent'] as string
  }

  headersFor(url: URL, isTrusted: boolean, request: HttpRequest): Record<string, string> {
    const headers = { ...this.#publicHeaders }
    if (isTrusted) {
      for (const [name, value] of this.#privateHeaders)
        if (this.#isReady(value, request)) headers[name] = this.#reveal(value)
      if (this.#token) headers.authorization = `Bearer ${this.#token}`
    }
    const cookies = this.#cookiesFor(url, isTrusted, request)
    if (cookies.length > 0) headers.cookie = cookies.join('; ')
    const basic = basicAuthorization(url)
    if (basic) headers.authorization = basic
    if (isTrusted && request.trustedHeaders) {
      for (const [name, value] of Object.entries(request.trustedHeaders)) headers[name] = this.#reveal(value)
    }
    return Object.assign(headers, request.headers)
  }

  #reveal(value: string): string {
    return toHeaderValue(this.#secrets.reveal(value))
  }

  /** A request that obtains a token must not carry the expired one, or its placeholder. */
  #isReady(value: string, { purpose }: HttpRequest): boolean {
    if (purpose === undefined || purpose === 'resource') return true
    const variables = findSecretNames(value)
    return this.#secrets
      .findNames(value)
      .every((name) => variables.includes(name) || Object.hasOwn(this.#values, name))
  }

  /** What a page's scripts may read: no secret, and nothing that is HttpOnly. */
  cookiesForScripts(url: URL, isTrusted: boolean): { name: string; value: string; path: string }[] {
    const set = this.#jar?.getCookiesSync(url.href, { allPaths: true }) ?? []
    const fixed = isTrusted ? this.#openCookies.filter(([name]) => !set.some(({ key }) => key === name)) : []
    return fixed
      .map(([name, value]) => ({ name, value, path: '/' }))
      .concat(
        set
          .filter((cookie) => !cookie.httpOnly)
          .map(({ key, value, path }) => ({ name: key, value, path: path ?? '/' })),
      )
  }

  /** As `name=value`. A cookie that the site has set replaces the template's of that name. */
  #cookiesFor(url: URL, isTrusted: boolean, request: HttpRequest): string[] {
    const set = this.#jar?.getCookiesSync(url.href, { sort: true }) ?? []
    if (set.length > MAX_COOKIES) this.#dropOldest(set)
    const fixed = isTrusted
      ? this.#templateCookies.filter((pair) => this.#isReady(pair, request)).map((pair) => this.#reveal(pair))
      : this.#preferenceCookies.filter(
          () => !this.#isTrustedOrigin(url.origin) && isTrustedOriginVariant(this.#isTrustedOrigin, url),
        )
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
      // A cookie that repeats a part of the page's URL is browsing history, not a credential.
      if (!credential.isGuess || !url.includes(value)) this.#known.add(credential)
    }
  }

  startRenewal(): void {
    this.#values = {}
    this.#otherTokens = []
    // A site that still knows the session may not show its login form.
    if (this.#hasLogin) this.#jar = this.#token = undefined
  }

  setValues(values: Params): void {
    this.#values = { ...this.#values, ...values }
    this.#secrets.setValues(values)
    for (const [name, value] of Object.entries(values))
      if (!isContent(value)) this.#known.add({ name, value: String(value) })
  }

  addTokens(tokens: Credential[]): void {
    this.#otherTokens = [...this.#otherTokens, ...tokens]
    for (const token of tokens) this.#known.add(token)
  }

  get state(): AuthState {
    const cookies = JSON.stringify(this.#jar?.serializeSync() ?? { cookies: [] })
    return { cookies, token: this.#token, otherTokens: this.#otherTokens, values: this.#values }
  }

  set state({ cookies, token, otherTokens = [], values = {} }: AuthState) {
    this.#jar = CookieJar.deserializeSync(cookies)
    this.#token = token
    this.#otherTokens = []
    this.setValues(values)
    for (const cookie of JSON.parse(cookies).cookies) this.#noteCookie(cookie)
    if (token) this.#known.add({ name: 'authorization', value: token })
    this.addTokens(otherTokens)
  }
}

/** Header values are bytes: other scripts go as UTF-8. */
function toHeaderValue(value: string): string {
  return Buffer.from(value.trim()).toString('latin1')
}
