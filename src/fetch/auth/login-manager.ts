import pLimit, { type LimitFunction } from 'p-limit'
import { describeError } from '../errors.ts'
import type { HttpRequest } from '../http/redirect.ts'
import type { FetchResult, SharedState } from '../types.ts'
import { type LoginRequestDeps, logIn, showsLoginForm } from './login-request.ts'
import type { SessionAuth } from './session-auth.ts'
import { type LoginAttempt, loginOncePerCluster, NO_ATTEMPT } from './shared-login.ts'

// Trying a wrong password for every page would lock the account.
const FAILURE_TTL_MS = 5 * 60_000
const MAX_OWN_LOGINS = 2
const MAX_ROUNDS = 12
const LOGOUT = /[/=](?:log|sign)[_-]?(?:out|off)(?:\.\w+)?\/?(?:[?&]|$)/i

export interface LoginDeps extends LoginRequestDeps {
  auth: SessionAuth
  concurrency: number
  cluster?: { shared: SharedState; key: string; signal: AbortSignal }
}

/** Keeps a session logged in. */
export class LoginManager {
  readonly #deps: LoginDeps
  readonly #limit: LimitFunction
  readonly #loginPage: string | undefined
  #latest = NO_ATTEMPT
  #lastGood: HttpRequest | undefined
  #hasForbiddenPages = false
  #renewal: Promise<void> | undefined

  constructor(deps: LoginDeps) {
    this.#deps = deps
    // Requests wait here rather than at the host, so that none is sent while the session is renewed.
    this.#limit = pLimit(deps.concurrency)
    const { href, pathname, search } = new URL(deps.options.url)
    // A home page that has the form is a page like any other once logged in.
    this.#loginPage = pathname === '/' && !search ? undefined : href
  }

  async send(request: HttpRequest): Promise<FetchResult> {
    const { url, method } = request
    if (!this.#deps.isTrustedOrigin(URL.parse(url)?.origin ?? '')) return this.#deps.send(request)
    if (LOGOUT.test(url)) return { outcome: 'skipped', cause: 'It would end the login session' }
    if (!method && this.#isLoginPage(url)) {
      return { outcome: 'skipped', cause: 'It is the login page' }
    }
    return this.#limit(() => this.#sendLoggedIn(request))
  }

  async #sendLoggedIn(request: HttpRequest): Promise<FetchResult> {
    let ownLogins = 0
    for (let round = 1; ; round++) {
      if (!this.#latest.credentials && Date.now() - this.#latest.at > FAILURE_TTL_MS) this.#renew()
      await this.#renewal
      const used = this.#latest
      if (used.failure) return { outcome: 'failed', cause: `The login failed: ${used.failure}` }
      const result = await this.#deps.send(request)
      if (!this.#isLoggedOut(request, result)) {
        if (result.outcome === 'page' && !request.method) this.#lastGood = { url: request.url }
        return result
      }
      if (result.outcome === 'failed' && (await this.#isMerelyForbidden())) return result
      const isOwn = used === this.#latest && !this.#renewal
      if (round === MAX_ROUNDS || (isOwn && ownLogins++ === MAX_OWN_LOGINS)) {
        this.#hasForbiddenPages = true
        const cause = 'The site asks for a login, even right after one'
        return result.outcome === 'failed' ? result : { outcome: 'failed', cause }
      }
      if (isOwn) this.#renew()
    }
  }

  /** Where logging in again has been in vain before, a page that did work shows whether it is needed. */
  async #isMerelyForbidden(): Promise<boolean> {
    const probe = this.#hasForbiddenPages ? this.#lastGood : undefined
    return probe !== undefined && !this.#isLoggedOut(probe, await this.#deps.send(probe))
  }

  #isLoggedOut(request: HttpRequest, result: FetchResult): boolean {
    if (result.outcome === 'failed') return result.status === 401 || result.status === 403
    if (result.outcome !== 'page') return false
    const { options, charset } = this.#deps
    const wasSentToLogin = this.#isLoginPage(result.url) && !this.#isLoginPage(request.url)
    return wasSentToLogin || showsLoginForm(result, options, charset)
  }

  #isLoginPage(url: string): boolean {
    const page = this.#loginPage
    if (!page) return false
    return url.startsWith(page) && /^(?:$|[?&;])/.test(url.slice(page.length))
  }

  #renew(): void {
    this.#renewal ??= this.#nextAttempt().finally(() => {
      this.#renewal = undefined
    })
  }

  async #nextAttempt(): Promise<void> {
    const { cluster, auth: identity } = this.#deps
    const attempt = (): Promise<LoginAttempt> => this.#attempt()
    this.#latest = await (cluster ? loginOncePerCluster(cluster, this.#latest, attempt) : attempt())
    if (this.#latest.credentials) identity.state = this.#latest.credentials
  }

  async #attempt(): Promise<LoginAttempt> {
    const { auth: identity } = this.#deps
    const serial = this.#latest.serial + 1
    try {
      identity.clearState()
      const tokens = await logIn(this.#deps)
      return { serial, at: Date.now(), credentials: { ...identity.state, ...tokens } }
    } catch (error) {
      return { serial, at: Date.now(), failure: describeError(error) }
    }
  }
}
