import { once, setMaxListeners } from 'node:events'
import type { Page } from 'playwright-core'
import { errorMessage } from '../../errors.ts'
import { withoutAnchor } from '../address.ts'
import { decodePage } from '../decode.ts'
import { Refusal } from '../failure.ts'
import { tooLarge } from '../http/decompress.ts'
import type { Send } from '../http/redirect.ts'
import { MAX_PAGE_BYTES } from '../limits.ts'
import { takingTurns } from '../turns.ts'
import type { FetchedPage } from '../types.ts'
import type { Chromium } from './chromium.ts'
import { Tab, type TabParts } from './tab.ts'
import { Windows } from './windows.ts'

const MOST_TABS = 8
const QUIET_MS = 500
// Once the awaited element is there, the rest gets a moment to arrive.
const QUIET_AFTER_MATCH_MS = 50
const PATIENCE_AFTER_MATCH_MS = 3000

export interface RendererParts extends TabParts {
  chromium: Chromium
  waitFor: string | undefined
  concurrency: number
  /** Aborted when the session closes. */
  signal: AbortSignal
}

/** Fetches each page as any other, and then lets the browser run its scripts. */
export function renderer(parts: RendererParts): Send {
  const inTurn = takingTurns(Math.min(parts.concurrency, MOST_TABS))
  const windows = new Windows(parts.chromium, parts.identity.userAgent, parts.signal, parts.log)
  return (request) =>
    inTurn(async () => {
      const result = await parts.sendPage({ ...request, isRendered: true })
      if (result.outcome !== 'page') return result
      const { kind, encoding } = decodePage(result.body, result.contentType, parts.charset)
      return kind === 'html' ? { ...(await render(result, windows, parts)), siteEncoding: encoding } : result
    })
}

async function render(fetched: FetchedPage, windows: Windows, parts: RendererParts): Promise<FetchedPage> {
  try {
    return await windows.use((page) => drawInTime(page, fetched, parts))
  } catch (error) {
    parts.signal.throwIfAborted()
    if (error instanceof Refusal) throw error
    throw new Error(`The browser failed: ${errorMessage(error).split('\n')[0]}`)
  }
}

async function drawInTime(page: Page, fetched: FetchedPage, parts: RendererParts): Promise<FetchedPage> {
  const { waitFor, timeoutMs, signal } = parts
  const ending = new AbortController()
  setMaxListeners(0, ending.signal)
  const tab = new Tab(page, parts, ending)

  async function draw(): Promise<FetchedPage> {
    signal.throwIfAborted()
    await tab.open(fetched)
    if (waitFor) await page.locator(`css=${waitFor}`).first().waitFor({ state: 'attached' })
    await (waitFor ? tab.settle(QUIET_AFTER_MATCH_MS, PATIENCE_AFTER_MATCH_MS) : tab.settle(QUIET_MS))
    // The byte order mark outranks the page's <meta> and the template's charset, which no longer apply.
    const body = new TextEncoder().encode(`\uFEFF${await page.content()}`)
    if (body.length > MAX_PAGE_BYTES) throw tooLarge(MAX_PAGE_BYTES)
    const url = withoutAnchor(page.url())
    const redirected = tab.hasNavigated && url !== fetched.url ? 'temporary' : fetched.redirected
    return { outcome: 'page', url, redirected, contentType: 'text/html', body }
  }

  const timer = setTimeout(() => {
    const what = waitFor ? `"${waitFor}" did not appear` : 'the page did not come to rest'
    const hint = tab.missing ? `; it could not load ${tab.missing}` : ''
    ending.abort(new Refusal(`Timed out: ${what} within ${timeoutMs} ms${hint}`))
  }, timeoutMs)
  const stop = (): void => ending.abort(signal.reason)
  signal.addEventListener('abort', stop)
  try {
    const ended = once(ending.signal, 'abort').then(() => Promise.reject(ending.signal.reason))
    return await Promise.race([ended, draw()])
  } catch (error) {
    throw ending.signal.reason ?? error
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', stop)
    ending.abort(new Refusal('The page is done'))
  }
}
