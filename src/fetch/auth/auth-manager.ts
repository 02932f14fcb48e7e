import pLimit, { type LimitFunction } from 'p-limit'
import type { LoginOptions } from '../../template/format/fetch.ts'
import type { Template } from '../../template/format/template.ts'
import { listBeforeNames } from '../../template/late-params.ts'
import { describeError, PermanentError } from '../errors.ts'
import type { HttpRequest } from '../http/redirect.ts'
import type { FetchResult, SharedState } from '../types.ts'
import { sendBeforeRequests } from './before.ts'
import { type LoginRequestDeps, logIn, showsLoginForm } from './login-request.ts'
import type { Secrets } from './secrets.ts'
import type { SessionAuth } from './session-auth.ts'
import { type LoginAttempt, loginOncePerCluster, NO_ATTEMPT } from './shared-login.ts'

// Trying a wrong password for every page would lock the account.
const FAILURE_TTL_MS = 5 * 60_000
const MAX_OWN_RENEWALS = 2
const MAX_ROUNDS = 12
const LOGOUT = /[/=](?:log|sign)[_-]?(?:out|off)(?:\.\w+)?\/?(?:[?&]|$)/i

export interface AuthManagerDeps extends Omit<LoginRequestDeps, 'options'> {
  template: Partial<Template>
  auth: SessionAuth
  secrets: Secrets
  concurrency: number
  cluster?: { shared: SharedState; key: string; signal: AbortSignal }
}

/** Logs in and sends the requests of `fetch.before`: at first, and again when the site refuses the session. */
export class AuthManager {
  readonly #deps: AuthManagerDeps
  readonly #limit: LimitFunction
  readonly #login: LoginOptions | undefined
  readonly #loginPage: string | undefined
  #latest = NO_ATTEMPT
  #lastGood: HttpRequest | undefined
  #hasForbiddenPages = false
  #renewal: Promise<void> | undefined

  constructor(deps: AuthManagerDeps) {
    this.#deps = deps
    // Requests wait here rather than at the host, so that none is sent while the session is renewed.
    this.#limit = pLimit(deps.concurrency)
    this.#login = deps.template.fetch?.login
    const page = this.#login && new URL(this.#login.url)
    // A home page that has the form is a page like any other once logged in.
    this.#loginPage = page?.pathname === '/' && !page.search ? undefined : page?.href
  }

  async send(request: HttpRequest): Promise<FetchResult> {
    const { url, method } = request
    if (!this.#deps.isTrustedOrigin(URL.parse(url)?.origin ?? '')) return this.#deps.send(request)
    if (this.#login && LOGOUT.test(url))
      return { outcome: 'skipped', cause: 'It would end the login session' }
    if (!method && this.#isLoginPage(url)) {
      return { outcome: 'skipped', cause: 'It is the login page' }
    }
    return this.#limit(() => this.#sendLoggedIn(request))
  }

  async #sendLoggedIn(request: HttpRequest): Promise<FetchResult> {
    let ownRenewals = 0
    for (let round = 1; ; round++) {
      if (!this.#latest.credentials && Date.now() - this.#latest.at > FAILURE_TTL_MS) this.#renew()
      await this.#renewal
      const used = this.#latest
      if (used.failure) return { outcome: 'failed', cause: used.failure }
      const result = await this.#deps.send({ ...request, url: this.#deps.secrets.revealLink(request.url) })
      if (!this.#isLoggedOut(request, result)) {
        if (result.outcome === 'page' && !request.method) this.#lastGood = { url: request.url }
        return result
      }
      if (result.outcome === 'failed' && (await this.#isMerelyForbidden())) return result
      const isOwn = used === this.#latest && !this.#renewal
      if (round === MAX_ROUNDS || (isOwn && ownRenewals++ === MAX_OWN_RENEWALS)) {
        this.#hasForbiddenPages = true
        const cause = 'The site asks for a login, even right after one'
        return result.outcome === 'failed' ? result : { outcome: 'failed', cause }
      }
      if (isOwn) this.#renew()
    }
  }

  /** Once a renewal has failed to open a page, a page that worked before shows whether the session is valid. */
  async #isMerelyForbidden(): Promise<boolean> {
    const probe = this.#hasForbiddenPages ? this.#lastGood : undefined
    return probe !== undefined && !this.#isLoggedOut(probe, await this.#deps.send(probe))
  }

  #isLoggedOut(request: HttpRequest, result: FetchResult): boolean {
    if (result.outcome === 'failed') return result.status === 401 || result.status === 403
    if (result.outcome !== 'page' || !this.#login) return false
    const wasSentToLogin = this.#isLoginPage(result.url) && !this.#isLoginPage(request.url)
    return wasSentToLogin || showsLoginForm(result, this.#login, this.#deps.charset)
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
    const { cluster, auth } = this.#deps
    const attempt = (): Promise<LoginAttempt> => this.#attempt()
    this.#latest = await (cluster ? loginOncePerCluster(cluster, this.#latest, attempt) : attempt())
    if (this.#latest.credentials) auth.state = this.#latest.credentials
  }

  async #attempt(): Promise<LoginAttempt> {
    const { template, auth, send } = this.#deps
    const serial = this.#latest.serial + 1
    try {
      auth.startRenewal()
      // The login comes first, as `before` may read a members' page, unless it needs a value from there.
      const loginSettings = JSON.stringify(this.#login ?? {})
      const needsValues = listBeforeNames(template).some((name) => loginSettings.includes(`{${name}}`))
      if (!needsValues) await this.#logIn()
      await sendBeforeRequests(template, auth, send)
      if (needsValues) await this.#logIn()
      return { serial, at: Date.now(), credentials: auth.state }
    } catch (error) {
      return { serial, at: Date.now(), failure: describeError(error) }
    }
  }

  async #logIn(): Promise<void> {
    if (!this.#login) return
    const { auth } = this.#deps
    const { token, otherTokens = [] } = await logIn({ ...this.#deps, options: this.#login }).catch(
      (error) => {
        throw new PermanentError(`The login failed: ${describeError(error)}`)
      },
    )
    auth.state = { ...auth.state, token }
    auth.addTokens(otherTokens)
  }
}
