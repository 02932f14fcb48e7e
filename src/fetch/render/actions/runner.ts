import { setTimeout as sleep } from 'node:timers/promises'
import type { Locator, Page } from 'playwright-core'
import { errorMessage } from '../../../errors.ts'
import { LOAD_MORE } from '../../../extract/phrases.ts'
import { MAX_REPEATS } from '../../../template/format/browser-action.ts'
import { findClickable, scrollDown } from '../in-page.ts'
import { locate } from '../locate.ts'
import type { RenderedContent, Snapshot } from '../rendered-content.ts'
import type { Tab } from '../tab.ts'
import type { PlannedAction } from './plan.ts'

const POLL_MS = 50
/** How long a page with no request in flight may take to show more, or to offer its button again. */
const MAX_IDLE_MS = 2000
/** The same for an action that need not add anything, and for an element that may be absent. */
const SHORT_IDLE_MS = 500
/** A page that never stops changing or asking is read after this long. */
const MAX_UNSTABLE_MS = 3000
const END_OF_LIST_STATUSES = [404, 410, 416]

export interface ActionDeps {
  page: Page
  tab: Tab
  content: RenderedContent
  signal: AbortSignal
  delayMs: number
  /** Starts the time limit afresh, with `extraMs` more. `what` says what will have gone wrong if it passes. */
  expect(what: string, extraMs?: number): void
  revealSecrets(text: string): string
}

/** Does a template's actions on one page. */
export class ActionRunner {
  /** Set by the first action that loads more. From then on, rows that leave the page are kept. */
  keepsRows = false
  readonly #deps: ActionDeps

  constructor(deps: ActionDeps) {
    this.#deps = deps
  }

  async run(action: PlannedAction): Promise<void> {
    const { content, expect, signal } = this.#deps
    if (action.missingParam) throw new Error(`No value was given for the parameter "${action.missingParam}"`)
    expect('the page did not respond')
    if (!this.keepsRows) await content.restart(await this.#takeSnapshot())
    this.keepsRows ||= Boolean(action.repeat) || action.verb === 'scroll'
    const times = action.repeat === true ? MAX_REPEATS + 1 : action.repeat || 1
    for (let done = 0; done < times; done++) {
      if (done > 0) await sleep(this.#deps.delayMs, undefined, { signal })
      if (!(await this.#runOnce(action, done))) return
    }
    if (action.repeat === true)
      throw new Error(
        `It still adds more after ${MAX_REPEATS} times. To stop earlier, give \`repeat\` a number`,
      )
  }

  /** Gives whether the page has gained anything. */
  async #runOnce(action: PlannedAction, done: number): Promise<boolean> {
    const { page, tab, expect } = this.#deps
    const { verb, selector, optional, repeat } = action
    const matches = selector === undefined ? undefined : locate(page, selector)
    expect(`no ${verb === 'waitFor' ? '' : 'visible and enabled '}element matched`)
    const element = matches && (await this.#findElement(matches, action, done))
    if (matches && !element) {
      if (done === 0 && !optional) await this.#assertListIsWhole(matches)
      return false
    }

    tab.beginStep()
    const buttons = verb === 'click' && repeat && matches ? await this.#countClickable(matches) : 0
    const hasGrown = verb === 'scroll' ? await this.#scrollToEnd(element) : await this.#act(action, element)
    if (hasGrown) return true
    const buttonsLeft = matches && buttons > 0 ? await this.#countClickable(matches) : 0
    const failure = tab.dataRequests.findFailure()
    const isEnd = END_OF_LIST_STATUSES.includes(failure?.status ?? 0) && buttonsLeft === 0
    if (failure && !isEnd && (repeat || !optional))
      throw new Error(`The page could not load ${failure.url}: ${failure.cause}`)
    // Each row may have a button of its own, which reveals only a word or two.
    return buttonsLeft > 0 && buttonsLeft < buttons
  }

  /** A short list has no button. But a page that has another one shows that the selector is wrong. */
  async #assertListIsWhole(matches: Locator): Promise<void> {
    if ((await matches.count()) > 0) return
    const buttons = this.#deps.page.locator('css=button, a, [role=button]').filter({ hasText: LOAD_MORE })
    const [index] = await buttons.evaluateAll(findClickable)
    if (index === undefined) return
    const label = (await buttons.nth(index).innerText()).trim()
    throw new Error(`The selector matches nothing, though the page has a button "${label}"`)
  }

  async #countClickable(matches: Locator): Promise<number> {
    return (await matches.evaluateAll(findClickable)).length
  }

  async #findElement(matches: Locator, action: PlannedAction, done: number): Promise<Locator | undefined> {
    const { verb, optional, repeat } = action
    const mayBeAbsent = optional || (repeat && verb === 'click')
    const patienceMs = repeat && (done > 0 || !optional) ? MAX_IDLE_MS : SHORT_IDLE_MS
    const deadline = mayBeAbsent ? Date.now() + patienceMs : Infinity
    do {
      const [index] =
        verb === 'waitFor' || verb === 'select'
          ? Array.from({ length: await this.#retry(() => matches.count()) }).keys()
          : await this.#retry(() => matches.evaluateAll(findClickable))
      if (index !== undefined) return matches.nth(index)
      await sleep(POLL_MS, undefined, { signal: this.#deps.signal })
    } while (Date.now() < deadline)
    return undefined
  }

  async #act({ verb, value, repeat }: PlannedAction, element: Locator | undefined): Promise<boolean> {
    const { page, expect, signal, revealSecrets } = this.#deps
    expect(
      verb === 'select'
        ? `no option "${value}" appeared`
        : 'the element, which another may cover, was not reached',
    )
    if (verb === 'click') await element?.click()
    else if (verb === 'fill') await element?.fill(revealSecrets(value))
    // A site often hides the real list behind one that it draws itself.
    else if (verb === 'select') await element?.selectOption(revealSecrets(value), { force: true })
    else if (verb === 'press') await (element ?? page.keyboard).press(value)
    else if (verb === 'wait') {
      expect('the wait did not end', Number(value))
      await sleep(Number(value), undefined, { signal })
    }
    expect('the page did not finish loading')
    if (!repeat) await this.#deps.tab.waitForNetworkIdle(SHORT_IDLE_MS, MAX_UNSTABLE_MS)
    return this.#watch(repeat ? MAX_IDLE_MS : 0, false)
  }

  /** Goes a window at a time, so that a list that drops its rows shows each of them. */
  async #scrollToEnd(box: Locator | undefined): Promise<boolean> {
    const { content, expect } = this.#deps
    let hasGrown = false
    let goal: number | undefined
    for (;;) {
      expect('the page did not finish loading')
      const { top, end } = await (box ?? content.followed).evaluateAll(scrollDown)
      // A list that grows as it scrolls has no end to reach, so the goal is the end that it had at the start.
      goal = Math.min(goal ?? end, end)
      const isAtEnd = top >= goal
      const hasStepGrown = await this.#watch(
        isAtEnd && !hasGrown ? MAX_IDLE_MS : SHORT_IDLE_MS,
        true,
        !isAtEnd,
      )
      hasGrown ||= hasStepGrown
      if (isAtEnd) return hasGrown
    }
  }

  /** Waits until the page has grown and come to rest, or has been idle for `idleMs`. */
  async #watch(idleMs: number, wasScrolled: boolean, mayMoveOn = false): Promise<boolean> {
    const { tab, content } = this.#deps
    const describe = ({ rows, textLength }: Snapshot): string => `${textLength} ${rows.map(({ key }) => key)}`
    let idleSince = Date.now()
    let previous: string | undefined
    for (;;) {
      await tab.waitForNetworkIdle(POLL_MS, MAX_UNSTABLE_MS)
      const snapshot = await this.#takeSnapshot()
      const hasGrown = content.hasGrown(snapshot, wasScrolled)
      if (!hasGrown && tab.dataRequests.isLoading()) idleSince = Date.now()
      const waited = Date.now() - idleSince
      const isStable = describe(snapshot) === previous || waited > MAX_UNSTABLE_MS
      // While rows go on below the window, there is nothing to wait for.
      const isReady = mayMoveOn ? snapshot.isCovered : hasGrown
      if (isStable && (isReady || (waited >= idleMs && (hasGrown || !tab.dataRequests.isLoading())))) {
        await content.record(snapshot, wasScrolled)
        return hasGrown
      }
      previous = describe(snapshot)
    }
  }

  #takeSnapshot(): Promise<Snapshot> {
    return this.#retry(() => this.#deps.content.snapshot())
  }

  /** A call into the page fails if the page is being replaced by another, which an action may cause at any time. */
  async #retry<Result>(call: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await call()
      } catch (error) {
        if (!/context was destroyed|navigat/i.test(errorMessage(error))) throw error
        await sleep(POLL_MS, undefined, { signal: this.#deps.signal })
      }
    }
  }
}
