import { causeOf } from '../failure.ts'
import type { Outgoing } from '../http/redirect.ts'
import { takingTurns } from '../turns.ts'
import type { FetchResult, SharedState } from '../types.ts'
import type { Identity } from './identity.ts'
import { type LoginParts, logIn, showsLoginForm } from './log-in.ts'
import { type Attempt, noAttempt, sharedAttempt } from './shared-login.ts'

// Trying a wrong password for every page would lock the account.
const FAILURE_KEPT_MS = 5 * 60_000
const MAX_OWN_LOGINS = 2
const MAX_ROUNDS = 12
const LOGOUT = /[/=](?:log|sign)[_-]?(?:out|off)(?:\.\w+)?\/?(?:[?&]|$)/i

export interface SessionParts extends LoginParts {
  identity: Identity
  concurrency: number
  cluster?: { shared: SharedState; key: string; signal: AbortSignal }
}

/** Keeps a session logged in. */
export class Login {
  readonly #parts: SessionParts
  readonly #inTurn: ReturnType<typeof takingTurns>
  readonly #loginPage: string | undefined
  #latest = noAttempt
  #lastGood: Outgoing | undefined
  #hasForbiddenPages = false
  #renewal: Promise<void> | undefined

  constructor(parts: SessionParts) {
    this.#parts = parts
    // Requests wait here rather than at the host, so that none is sent while the session is renewed.
    this.#inTurn = takingTurns(parts.concurrency)
    const { href, pathname, search } = new URL(parts.options.url)
    // A home page that has the form is a page like any other once logged in.
    this.#loginPage = pathname === '/' && !search ? undefined : href
  }

  async send(request: Outgoing): Promise<FetchResult> {
    const { url, method } = request
    if (!this.#parts.isHome(URL.parse(url)?.origin ?? '')) return this.#parts.send(request)
    if (LOGOUT.test(url)) return { outcome: 'skipped', cause: 'It would end the login session' }
    if (!method && this.#isLoginPage(url)) {
      return { outcome: 'skipped', cause: 'It is the login page' }
    }
    return this.#inTurn(() => this.#sendLoggedIn(request))
  }

  async #sendLoggedIn(request: Outgoing): Promise<FetchResult> {
    let ownLogins = 0
    for (let round = 1; ; round++) {
      if (!this.#latest.credentials && Date.now() - this.#latest.at > FAILURE_KEPT_MS) this.#renew()
      await this.#renewal
      const used = this.#latest
      if (used.failure) return { outcome: 'failed', cause: `The login failed: ${used.failure}` }
      const result = await this.#parts.send(request)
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
    const witness = this.#hasForbiddenPages ? this.#lastGood : undefined
    return witness !== undefined && !this.#isLoggedOut(witness, await this.#parts.send(witness))
  }

  #isLoggedOut(request: Outgoing, result: FetchResult): boolean {
    if (result.outcome === 'failed') return result.status === 401 || result.status === 403
    if (result.outcome !== 'page') return false
    const { options, charset } = this.#parts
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
    const { cluster, identity } = this.#parts
    const attempt = (): Promise<Attempt> => this.#attempt()
    this.#latest = await (cluster ? sharedAttempt(cluster, this.#latest, attempt) : attempt())
    if (this.#latest.credentials) identity.credentials = this.#latest.credentials
  }

  async #attempt(): Promise<Attempt> {
    const { identity } = this.#parts
    const serial = this.#latest.serial + 1
    try {
      identity.forgetCredentials()
      const tokens = await logIn(this.#parts)
      return { serial, at: Date.now(), credentials: { ...identity.credentials, ...tokens } }
    } catch (error) {
      return { serial, at: Date.now(), failure: causeOf(error) }
    }
  }
}
