import { once, setMaxListeners } from 'node:events'
import pLimit from 'p-limit'
import type { Page } from 'playwright-core'
import { decodePage } from '../../document/decode.ts'
import { errorMessage } from '../../errors.ts'
import { PermanentError } from '../errors.ts'
import { tooLargeError } from '../http/decompress.ts'
import type { Send } from '../http/redirect.ts'
import { MAX_PAGE_BYTES } from '../limits.ts'
import type { FetchedPage } from '../types.ts'
import { stripFragment } from '../url.ts'
import type { Chromium } from './chromium.ts'
import { Tab, type TabDeps } from './tab.ts'
import { TabPool } from './tab-pool.ts'

const MAX_TABS = 8
const QUIET_MS = 500
// After the `waitFor` element appears, the rest of the page gets a short time to load.
const QUIET_AFTER_MATCH_MS = 50
const MAX_WAIT_AFTER_MATCH_MS = 3000

export interface RendererDeps extends TabDeps {
  chromium: Chromium
  waitFor: string | undefined
  concurrency: number
  /** Aborted when the session closes. */
  signal: AbortSignal
}

/** Fetches a page over HTTP as usual, then runs its scripts in the browser. */
export function createRenderer(deps: RendererDeps): Send {
  const limit = pLimit(Math.min(deps.concurrency, MAX_TABS))
  const tabs = new TabPool(deps.chromium, deps.auth.userAgent, deps.signal, deps.log)
  return (request) =>
    limit(async () => {
      const result = await deps.sendPage({ ...request, isRendered: true })
      if (result.outcome !== 'page') return result
      const { kind, encoding } = decodePage(result.body, result.contentType, deps.charset)
      return kind === 'html' ? { ...(await render(result, tabs, deps)), siteEncoding: encoding } : result
    })
}

async function render(fetched: FetchedPage, tabs: TabPool, deps: RendererDeps): Promise<FetchedPage> {
  try {
    return await tabs.use((page) => renderWithTimeout(page, fetched, deps))
  } catch (error) {
    deps.signal.throwIfAborted()
    if (error instanceof PermanentError) throw error
    throw new Error(`The browser failed: ${errorMessage(error).split('\n')[0]}`)
  }
}

async function renderWithTimeout(page: Page, fetched: FetchedPage, deps: RendererDeps): Promise<FetchedPage> {
  const { waitFor, timeoutMs, signal } = deps
  const controller = new AbortController()
  setMaxListeners(0, controller.signal)
  const tab = new Tab(page, deps, controller)

  async function load(): Promise<FetchedPage> {
    signal.throwIfAborted()
    await tab.open(fetched)
    if (waitFor) await page.locator(`css=${waitFor}`).first().waitFor({ state: 'attached' })
    await (waitFor
      ? tab.waitForNetworkIdle(QUIET_AFTER_MATCH_MS, MAX_WAIT_AFTER_MATCH_MS)
      : tab.waitForNetworkIdle(QUIET_MS))
    // The byte order mark overrides the page's <meta> and the template's charset, which no longer apply.
    const body = new TextEncoder().encode(`\uFEFF${await page.content()}`)
    if (body.length > MAX_PAGE_BYTES) throw tooLargeError(MAX_PAGE_BYTES)
    const url = stripFragment(page.url())
    const redirected = tab.hasNavigated && url !== fetched.url ? 'temporary' : fetched.redirected
    return { outcome: 'page', url, redirected, contentType: 'text/html', body }
  }

  const timer = setTimeout(() => {
    const what = waitFor ? `"${waitFor}" did not appear` : 'the page did not come to rest'
    const hint = tab.lastFailure ? `; it could not load ${tab.lastFailure}` : ''
    controller.abort(new PermanentError(`Timed out: ${what} within ${timeoutMs} ms${hint}`))
  }, timeoutMs)
  const stop = (): void => controller.abort(signal.reason)
  signal.addEventListener('abort', stop)
  try {
    const ended = once(controller.signal, 'abort').then(() => Promise.reject(controller.signal.reason))
    return await Promise.race([ended, load()])
  } catch (error) {
    throw controller.signal.reason ?? error
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', stop)
    controller.abort(new PermanentError('The page is done'))
  }
}
