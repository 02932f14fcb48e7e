import { once, setMaxListeners } from 'node:events'
import pLimit from 'p-limit'
import type { Page } from 'playwright-core'
import { decodePage } from '../../document/decode.ts'
import { errorMessage } from '../../errors.ts'
import type { Template } from '../../template/format/template.ts'
import type { Secrets } from '../auth/secrets.ts'
import { PermanentError, TooLargeError } from '../errors.ts'
import type { Send } from '../http/redirect.ts'
import { MAX_PAGE_BYTES } from '../limits.ts'
import type { FetchedPage } from '../types.ts'
import { stripFragment } from '../url.ts'
import type { PlannedAction } from './actions/plan.ts'
import { ActionRunner } from './actions/runner.ts'
import type { Chromium } from './chromium.ts'
import { locate } from './locate.ts'
import { RenderedContent } from './rendered-content.ts'
import { Tab, type TabDeps } from './tab.ts'
import { TabPool } from './tab-pool.ts'

const MAX_TABS = 8
/** For a page with all its actions. */
const MAX_PAGE_MS = 600_000
const QUIET_MS = 500
// After the `waitFor` element appears, the rest of the page gets a short time to load.
const QUIET_AFTER_MATCH_MS = 50
const MAX_WAIT_AFTER_MATCH_MS = 3000

export interface RendererDeps extends TabDeps {
  chromium: Chromium
  waitFor: string | undefined
  template: Partial<Template>
  secrets: Secrets
  concurrency: number
  delayMs: number
  /** Aborted when the session closes. */
  signal: AbortSignal
}

/** Fetches a page over HTTP as usual, then runs its scripts in the browser. */
export function createRenderer(deps: RendererDeps): Send {
  const limit = pLimit(Math.min(deps.concurrency, MAX_TABS))
  const tabs = new TabPool(deps.chromium, deps.auth.userAgent, deps.signal, deps.log)
  // The tabs share one session, in which a site may keep the search, so two searches must not overlap.
  const searchLimit = pLimit(1)
  const send: Send = ({ actions = [], ...request }) =>
    limit(async () => {
      const result = await deps.sendPage({ ...request, isRendered: true })
      if (result.outcome !== 'page') return result
      const { kind, encoding } = decodePage(result.body, result.contentType, deps.charset)
      return kind === 'html'
        ? { ...(await render(result, actions, tabs, deps)), siteEncoding: encoding }
        : result
    })
  return (request) =>
    request.actions?.some(({ isSearch }) => isSearch) ? searchLimit(send, request) : send(request)
}

async function render(
  fetched: FetchedPage,
  actions: PlannedAction[],
  tabs: TabPool,
  deps: RendererDeps,
): Promise<FetchedPage> {
  try {
    return await tabs.use((page) => renderWithTimeout(page, fetched, actions, deps))
  } catch (error) {
    deps.signal.throwIfAborted()
    if (error instanceof PermanentError) throw error
    throw new Error(`The browser failed: ${errorMessage(error).split('\n')[0]}`)
  }
}

async function renderWithTimeout(
  page: Page,
  fetched: FetchedPage,
  actions: PlannedAction[],
  deps: RendererDeps,
): Promise<FetchedPage> {
  const { waitFor, timeoutMs, delayMs, secrets, signal } = deps
  const controller = new AbortController()
  setMaxListeners(0, controller.signal)
  const tab = new Tab(page, deps, controller)
  const content = new RenderedContent(page, deps.template)
  const deadline = Date.now() + Math.max(MAX_PAGE_MS, timeoutMs)
  let timer: NodeJS.Timeout | undefined
  let current: PlannedAction | undefined

  function expect(what: string, extraMs = 0): void {
    const leftMs = deadline - Date.now()
    const isLast = actions.length > 0 && leftMs < timeoutMs + extraMs
    const limit = isLast ? `the ${MAX_PAGE_MS / 60_000} minutes that a page may take` : `${timeoutMs} ms`
    clearTimeout(timer)
    if (controller.signal.aborted) return
    timer = setTimeout(
      () => {
        const hint = tab.lastFailure ? `; it could not load ${tab.lastFailure}` : ''
        controller.abort(new PermanentError(`Timed out: ${what} within ${limit}${hint}`))
      },
      Math.min(timeoutMs + extraMs, leftMs),
    )
  }

  async function waitUntilDrawn(selector: string | undefined): Promise<void> {
    if (!selector)
      return tab.waitForNetworkIdle(QUIET_MS, actions.length > 0 ? MAX_WAIT_AFTER_MATCH_MS : undefined)
    await locate(page, selector).first().waitFor({ state: 'attached' })
    await tab.waitForNetworkIdle(QUIET_AFTER_MATCH_MS, MAX_WAIT_AFTER_MATCH_MS)
  }

  async function load(): Promise<FetchedPage> {
    signal.throwIfAborted()
    // The `waitFor` element may come only through the first actions, and must be there before more is loaded.
    const firstRepeat = actions.findIndex(({ repeat }) => repeat)
    const actionsBeforeWait = firstRepeat < 0 ? actions.length : firstRepeat
    const awaitedFirst = actionsBeforeWait === 0 ? waitFor : undefined
    expect(awaitedFirst ? `"${waitFor}" did not appear` : 'the page did not come to rest')
    await tab.open(fetched)
    await waitUntilDrawn(awaitedFirst)
    // Where an action leads is no redirect: the searches of one form may all end on one URL.
    const hasMoved = tab.hasNavigated && stripFragment(page.url()) !== fetched.url

    const revealSecrets = (text: string): string =>
      deps.isTrustedOrigin(new URL(page.url()).origin) ? secrets.reveal(text) : text
    const runner = new ActionRunner({
      page,
      tab,
      content,
      delayMs,
      expect,
      revealSecrets,
      signal: controller.signal,
    })
    for (const [index, action] of actions.entries()) {
      current = action
      await runner.run(action)
      current = undefined
      if (!waitFor || index + 1 !== actionsBeforeWait) continue
      expect(`"${waitFor}" did not appear`)
      await waitUntilDrawn(waitFor)
    }

    // The byte order mark overrides the page's <meta> and the template's charset, which no longer apply.
    const body = new TextEncoder().encode(`\uFEFF${secrets.conceal(await content.toHtml(runner.keepsRows))}`)
    if (body.length > MAX_PAGE_BYTES) throw new TooLargeError(MAX_PAGE_BYTES)
    const url = secrets.concealInUrl(stripFragment(page.url()))
    return {
      outcome: 'page',
      url,
      redirected: hasMoved ? 'temporary' : fetched.redirected,
      contentType: 'text/html',
      body,
      listRequests: tab.listRequests,
    }
  }

  const stop = (): void => controller.abort(signal.reason)
  signal.addEventListener('abort', stop)
  try {
    const ended = once(controller.signal, 'abort').then(() => Promise.reject(controller.signal.reason))
    return await Promise.race([ended, load()])
  } catch (error) {
    throw nameAction(controller.signal.reason ?? error, current)
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', stop)
    controller.abort(new PermanentError('The page is done'))
  }
}

/** Whatever fails during an action is reported with that action's name. */
function nameAction(error: unknown, action: PlannedAction | undefined): unknown {
  // The driver puts its method before a message, and its log on the lines after.
  const cause = errorMessage(error).replace(/^\w+\.\w+: |\n.*/gs, '')
  return action ? new PermanentError(`${action.name} failed. ${cause}`) : error
}
