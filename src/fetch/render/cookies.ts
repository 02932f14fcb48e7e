import type { Logger } from 'pino'
import type { BrowserContext } from 'playwright-core'
import type { Identity } from '../access/identity.ts'

/** The session's jar decides what is sent. This lets a page's scripts read from it and write to it. */
export class ScriptCookies {
  readonly #context: BrowserContext
  readonly #identity: Identity
  readonly #log: Logger
  readonly #known = new Set<string>()

  constructor(context: BrowserContext, identity: Identity, log: Logger) {
    this.#log = log
    this.#context = context
    this.#identity = identity
  }

  async lend(url: URL, isHome: boolean): Promise<void> {
    for (const cookie of this.#identity.cookiesForScripts(url, isHome)) {
      const pair = `${cookie.name}=${cookie.value}`
      if (this.#known.has(pair)) continue
      this.#known.add(pair)
      // The browser is stricter about names and values than the jar.
      await this.#context
        .addCookies([{ ...cookie, domain: url.hostname }])
        .catch((error) =>
          this.#log.debug({ err: error, cookie: cookie.name }, 'scripts cannot read a cookie'),
        )
    }
  }

  async collect(url: string): Promise<void> {
    for (const { name, value, path, domain } of await this.#context.cookies(url)) {
      const pair = `${name}=${value}`
      if (this.#known.has(pair)) continue
      this.#known.add(pair)
      this.#identity.keepCookies(
        url,
        `${pair}; Path=${path}${domain.startsWith('.') ? `; Domain=${domain}` : ''}`,
      )
    }
  }
}
