import type { Logger } from 'pino'
import type { BrowserContext } from 'playwright-core'
import type { SessionAuth } from '../auth/session-auth.ts'

/** Syncs the session's cookie jar with `document.cookie`. Only the jar decides what is sent. */
export class BrowserCookies {
  readonly #context: BrowserContext
  readonly #auth: SessionAuth
  readonly #log: Logger
  readonly #known = new Set<string>()

  constructor(context: BrowserContext, auth: SessionAuth, log: Logger) {
    this.#log = log
    this.#context = context
    this.#auth = auth
  }

  async copyToBrowser(url: URL, isHome: boolean): Promise<void> {
    for (const cookie of this.#auth.cookiesForScripts(url, isHome)) {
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

  async copyFromBrowser(url: string): Promise<void> {
    for (const { name, value, path, domain } of await this.#context.cookies(url)) {
      const pair = `${name}=${value}`
      if (this.#known.has(pair)) continue
      this.#known.add(pair)
      this.#auth.storeCookies(
        url,
        `${pair}; Path=${path}${domain.startsWith('.') ? `; Domain=${domain}` : ''}`,
      )
    }
  }
}
