import { randomUUID } from 'node:crypto'
import type { Locator, Page } from 'playwright-core'
import type { Template } from '../../template/format/template.ts'
import { listWrittenGroups } from '../../template/groups.ts'
import { TooLargeError } from '../errors.ts'
import { MAX_PAGE_BYTES } from '../limits.ts'
import { type Row, RowHistory } from './actions/row-history.ts'
import { type RowSnapshot, readRows, serializePage } from './in-page.ts'
import { locateRows } from './locate.ts'

/** Text that grows by less than this is a spinner's or a counter's. */
const MIN_TEXT_GROWTH = 40

export interface Snapshot extends Omit<RowSnapshot, 'rows'> {
  rows: Row[]
}

/** What a page in the browser has shown, including the rows that it has dropped since. */
export class RenderedContent {
  readonly #page: Page
  readonly #template: Partial<Template>
  readonly #marker = randomUUID()
  #history = new RowHistory()
  /** The rows that are followed. On a page that has none but is crawled for its links, those count as rows. */
  #followed: Locator | undefined
  #hasRows = false
  #htmlByKey = new Map<string, string>()
  #maxTextLength = 0
  /** The page as it last was with rows in it. */
  #lastHtml: string | undefined

  constructor(page: Page, template: Partial<Template>) {
    this.#page = page
    this.#template = template
  }

  get followed(): Locator {
    return this.#followed ?? locateRows(this.#page, [])
  }

  async snapshot(): Promise<Snapshot> {
    const { extract = [], discover } = this.#template
    if (!this.#hasRows) {
      const rows = locateRows(this.#page, listWrittenGroups({ extract }))
      this.#hasRows = (await rows.count()) > 0
      if (this.#hasRows) this.#history = new RowHistory()
      this.#followed = this.#hasRows || discover?.type !== 'links' ? rows : this.#page.locator('css=a[href]')
    }
    const known = this.#htmlByKey
    // A call that fails may still have run in the page, so the next one asks for every row again.
    this.#htmlByKey = new Map()
    const { rows, ...rest } = await this.followed.evaluateAll(readRows, known.size === 0)
    return {
      ...rest,
      rows: rows.map(({ text, html, ...row }) => {
        const key = `${text}\n${row.links}`
        const whole = html || (known.get(key) as string)
        this.#htmlByKey.set(key, whole)
        return { ...row, key, html: whole }
      }),
    }
  }

  hasGrown({ rows, textLength }: Snapshot, wasScrolled: boolean): boolean {
    return this.#history.wouldGrow(rows, wasScrolled) || textLength > this.#maxTextLength + MIN_TEXT_GROWTH
  }

  /** From now on, rows that leave the page are kept. Those that left before were not asked for. */
  async restart(snapshot: Snapshot): Promise<void> {
    this.#history = new RowHistory()
    this.#maxTextLength = 0
    this.#lastHtml = undefined
    await this.record(snapshot, false)
  }

  async record({ rows, textLength }: Snapshot, wasScrolled: boolean): Promise<void> {
    this.#history.update(rows, wasScrolled)
    this.#maxTextLength = Math.max(this.#maxTextLength, textLength)
    const { dropped } = this.#history
    if (dropped.reduce((length, { html }) => length + html.length, textLength) > MAX_PAGE_BYTES)
      throw new TooLargeError(MAX_PAGE_BYTES)
    // A list that only grows never ends on an empty page, and would be costly to copy at each step.
    if (rows.length > 0 && (dropped.length > 0 || this.#lastHtml === undefined))
      this.#lastHtml = await this.#serialize()
  }

  #serialize(): Promise<string> {
    return this.followed.evaluateAll(serializePage, this.#marker)
  }

  /** The page's HTML. With `withDropped`, the rows that it dropped are put back before those of their list. */
  async toHtml(withDropped: boolean): Promise<string> {
    const markers = new RegExp(`<!--${this.#marker}(.*?)-->`, 'g')
    const now = await this.#serialize()
    if (!withDropped) return now.replace(markers, '')
    const html = now.includes(this.#marker) ? now : (this.#lastHtml ?? now)
    const lists = [...html.matchAll(markers)].map(([, list]) => list)
    return html.replace(markers, (_marker, list: string) =>
      this.#history.dropped
        .filter((row) => list === (lists.includes(row.list) ? row.list : lists[0]))
        .map((row) => row.html)
        .join(''),
    )
  }
}
