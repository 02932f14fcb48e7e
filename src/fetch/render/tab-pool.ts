import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Page } from 'playwright-core'
import type { Chromium } from './chromium.ts'

// Playwright keeps every request in memory until its context closes.
const MAX_USES_PER_TAB = 25
const RESET_TIMEOUT_MS = 5000

interface PooledTab {
  page: Page
  uses: number
}

/** A session's browser tabs. Opening one costs as much as rendering several pages, so they are reused. */
export class TabPool {
  readonly #chromium: Chromium
  readonly #userAgent: string
  readonly #closing: AbortSignal
  readonly #log: Logger
  readonly #idle: PooledTab[] = []

  constructor(chromium: Chromium, userAgent: string, closing: AbortSignal, log: Logger) {
    this.#log = log
    this.#chromium = chromium
    this.#userAgent = userAgent
    this.#closing = closing
    closing.addEventListener('abort', () => {
      for (const tab of this.#idle.splice(0)) void this.#close(tab)
    })
  }

  /** A tab in which the work failed may hang, so it is not reused. */
  async use<Result>(work: (page: Page) => Promise<Result>): Promise<Result> {
    this.#closing.throwIfAborted()
    const idle = this.#idle.pop()
    const tab = idle && !idle.page.isClosed() ? idle : await this.#open()
    let isReusable = false
    try {
      const result = await work(tab.page)
      isReusable = ++tab.uses < MAX_USES_PER_TAB && (await this.#resetWithTimeout(tab.page))
      return result
    } finally {
      if (isReusable && !this.#closing.aborted) this.#idle.push(tab)
      else await this.#close(tab)
    }
  }

  async #open(): Promise<PooledTab> {
    const browser = await this.#chromium.browser()
    const page = await browser.newPage({
      userAgent: this.#userAgent,
      serviceWorkers: 'block',
      acceptDownloads: false,
    })
    page.setDefaultTimeout(0)
    return { page, uses: 0 }
  }

  #close({ page }: PooledTab): Promise<void> {
    return page
      .context()
      .close()
      .catch((error) => this.#log.debug({ err: error }, 'a tab was already closed with its browser'))
  }

  #resetWithTimeout(page: Page): Promise<boolean> {
    const wasReset = reset(page).catch((error) => {
      this.#log.debug({ err: error }, 'a tab cannot be reset, and is closed')
      return false
    })
    return Promise.race([wasReset, sleep(RESET_TIMEOUT_MS, false, { ref: false })])
  }
}

/** Clears storage, so that state such as "recently viewed" does not leak into the next page. */
async function reset(page: Page): Promise<boolean> {
  const context = page.context()
  const { origin } = new URL(page.url())
  await context.unrouteAll({ behavior: 'ignoreErrors' })
  await page.evaluate('sessionStorage.clear()')
  await page.goto('about:blank')
  const protocol = await context.newCDPSession(page)
  await protocol.send('Storage.clearDataForOrigin', {
    origin,
    storageTypes: 'local_storage,indexeddb,cache_storage',
  })
  await Promise.all([protocol.detach(), context.clearCookies()])
  const hasPopUps = context.pages().length > 1
  return !hasPopUps
}
