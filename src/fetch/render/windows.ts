import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Page } from 'playwright-core'
import type { Chromium } from './chromium.ts'

// The driver remembers every request until its context closes.
const PAGES_PER_WINDOW = 25
const WIPE_TIMEOUT_MS = 5000

interface Window {
  page: Page
  uses: number
}

/** A session's browser windows. Opening one costs several pages' worth, so each is wiped and used again. */
export class Windows {
  readonly #chromium: Chromium
  readonly #userAgent: string
  readonly #closing: AbortSignal
  readonly #log: Logger
  readonly #idle: Window[] = []

  constructor(chromium: Chromium, userAgent: string, closing: AbortSignal, log: Logger) {
    this.#log = log
    this.#chromium = chromium
    this.#userAgent = userAgent
    this.#closing = closing
    closing.addEventListener('abort', () => {
      for (const window of this.#idle.splice(0)) void this.#close(window)
    })
  }

  /** A window in which the work failed may hang, and is never used again. */
  async use<Result>(work: (page: Page) => Promise<Result>): Promise<Result> {
    this.#closing.throwIfAborted()
    const idle = this.#idle.pop()
    const window = idle && !idle.page.isClosed() ? idle : await this.#open()
    let isReusable = false
    try {
      const result = await work(window.page)
      isReusable = ++window.uses < PAGES_PER_WINDOW && (await this.#wipeInTime(window.page))
      return result
    } finally {
      if (isReusable && !this.#closing.aborted) this.#idle.push(window)
      else await this.#close(window)
    }
  }

  async #open(): Promise<Window> {
    const browser = await this.#chromium.browser()
    const page = await browser.newPage({
      userAgent: this.#userAgent,
      serviceWorkers: 'block',
      acceptDownloads: false,
    })
    page.setDefaultTimeout(0)
    return { page, uses: 0 }
  }

  #close({ page }: Window): Promise<void> {
    return page
      .context()
      .close()
      .catch((error) => this.#log.debug({ err: error }, 'a window went with its browser'))
  }

  #wipeInTime(page: Page): Promise<boolean> {
    const wiped = wipe(page).catch((error) => {
      this.#log.debug({ err: error }, 'a window cannot be wiped, and is closed')
      return false
    })
    return Promise.race([wiped, sleep(WIPE_TIMEOUT_MS, false, { ref: false })])
  }
}

/** What one page stored must not show in the next, as "recently viewed" would. */
async function wipe(page: Page): Promise<boolean> {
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
