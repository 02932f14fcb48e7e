// These functions run in the browser. Each is sent there as text, so none may use anything outside itself.

/** The part of the DOM that is used here. The server is compiled without the browser's types. */
interface PageElement {
  tagName: string
  textContent: string
  outerHTML: string
  parentElement: PageElement | null
  shadowRoot: PageElement | null
  /** Of a shadow root. */
  host?: PageElement
  scrollTop: number
  scrollHeight: number
  clientHeight: number
  getRootNode(): PageElement
  getAttribute(name: string): string | null
  matches(selector: string): boolean
  querySelectorAll(selector: string): Iterable<PageElement>
  getHTML(options: { shadowRoots: PageElement[] }): string
  cloneNode(): PageElement
  getBoundingClientRect(): { top: number; bottom: number; left: number }
  checkVisibility(options: { visibilityProperty: true }): boolean
  scrollIntoView(options: { block: 'nearest'; behavior: 'instant' }): void
  scrollBy(options: { top: number; behavior: 'instant' }): void
  dispatchEvent(event: Event): void
  before(node: unknown): void
}
declare const document: {
  doctype: unknown
  documentElement: PageElement
  body: PageElement | null
  scrollingElement: PageElement
  createComment(text: string): { remove(): void }
}
declare const window: { innerHeight: number; gleaneryRows?: Map<PageElement, string> }
declare const XMLSerializer: new () => { serializeToString(node: unknown): string }
declare function getComputedStyle(element: PageElement): { overflowY: string; pointerEvents: string }

export interface RowSnapshot {
  /** Each row's `html` is empty if it was sent before and cannot have changed. */
  rows: { text: string; links: string; list: string; position: string; html: string }[]
  /** The length of the page's text. */
  textLength: number
  /** Whether rows reach past the bottom of the window or of their box. */
  isCovered: boolean
}

/** Describes the outermost of the matches that show something. */
export function readRows(matches: PageElement[], resend: boolean): RowSnapshot {
  const sent = (!resend && window.gleaneryRows) || new Map<PageElement, string>()
  window.gleaneryRows = new Map()
  const all = new Set(matches)
  const rows: RowSnapshot['rows'] = []
  let isCovered = false
  for (const row of matches) {
    const { top, bottom, left } = row.getBoundingClientRect()
    let [list, scrolled, visibleBottom, isNested] = ['', 0, window.innerHeight, false]
    for (
      let up = row.parentElement ?? row.getRootNode().host;
      up;
      up = up.parentElement ?? up.getRootNode().host
    ) {
      isNested ||= all.has(up)
      list += `${up.tagName} `
      scrolled += up.scrollTop
      if (up.scrollTop > 0 && up !== document.scrollingElement)
        visibleBottom = Math.min(visibleBottom, up.getBoundingClientRect().bottom)
    }
    if (isNested) continue
    const inner = [row, ...row.querySelectorAll('*')]
    const shadowRoots: PageElement[] = []
    for (const { shadowRoot } of inner) {
      if (!shadowRoot) continue
      shadowRoots.push(shadowRoot)
      inner.push(...shadowRoot.querySelectorAll('*'))
    }
    const text = [row, ...shadowRoots]
      .map(({ textContent }) => textContent)
      .join('')
      .replace(/\s+/g, ' ')
      .trim()
    const links = inner
      .map((element) => element.getAttribute('href') ?? '')
      .filter((href) => !/^(#|javascript:|$)/.test(href))
      .join(' ')
    if (text + links === '') continue
    isCovered ||= bottom > visibleBottom + 1
    // Pictures are loaded, and so rows change, near the window only.
    const isNear = bottom > -window.innerHeight && top < 2 * window.innerHeight
    let html = ''
    if (isNear || sent.get(row) !== text + links) {
      html = row.outerHTML
      const tagLength = html.indexOf('>') + 1
      if (shadowRoots.length > 0)
        html = `${html.slice(0, tagLength)}${row.getHTML({ shadowRoots })}</${row.tagName}>`
    }
    window.gleaneryRows.set(row, text + links)
    rows.push({ text, links, list, html, position: `${Math.round(top + scrolled)} ${Math.round(left)}` })
  }
  return { rows, isCovered, textLength: document.body?.textContent.length ?? 0 }
}

/**
 * The page's HTML, with its open shadow roots as declarative ones. Before the first of `rows` in each list stands a
 * comment, `marker` and the list's name.
 */
export function serializePage(rows: PageElement[], marker: string): string {
  const comments = new Map<string, { remove(): void }>()
  for (const row of rows) {
    let list = ''
    for (
      let up = row.parentElement ?? row.getRootNode().host;
      up;
      up = up.parentElement ?? up.getRootNode().host
    )
      list += `${up.tagName} `
    if (comments.has(list)) continue
    comments.set(list, document.createComment(marker + list))
    row.before(comments.get(list))
  }
  const root = document.documentElement
  const scopes = [root]
  for (const scope of scopes)
    for (const { shadowRoot } of scope.querySelectorAll('*')) if (shadowRoot) scopes.push(shadowRoot)
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : ''
  const startTag = root.cloneNode().outerHTML.replace(/<\/html>$/, '')
  const html = `${doctype}${startTag}${root.getHTML({ shadowRoots: scopes.slice(1) })}</html>`
  for (const comment of comments.values()) comment.remove()
  return html
}

/** The indexes of the matches that a person could click. */
export function findClickable(matches: PageElement[]): number[] {
  return matches.flatMap((element, index) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    !element.matches(':disabled, [aria-disabled=true]') &&
    getComputedStyle(element).pointerEvents !== 'none'
      ? [index]
      : [],
  )
}

/** Scrolls the box that holds the last match down by most of its height. Gives how far it has come, and may go. */
export function scrollDown(matches: PageElement[]): { top: number; end: number } {
  const page = document.scrollingElement
  const candidates: PageElement[] = []
  for (let up = matches.at(-1); up; up = up.parentElement ?? up.getRootNode().host) candidates.push(up)
  // An application's page often stands still, and one large box in it scrolls.
  if (candidates.length === 0 && page.scrollHeight <= page.clientHeight)
    candidates.push(...[...page.querySelectorAll('*')].sort((a, b) => b.clientHeight - a.clientHeight))
  const box =
    candidates.find(
      (element) =>
        element.scrollHeight > element.clientHeight + 10 &&
        /auto|scroll/.test(getComputedStyle(element).overflowY) &&
        (element !== document.body || page.scrollHeight <= page.clientHeight),
    ) ?? page
  if (box !== page) box.scrollIntoView({ block: 'nearest', behavior: 'instant' })
  const before = box.scrollTop
  box.scrollBy({ top: Math.min(box.clientHeight, window.innerHeight) * 0.9, behavior: 'instant' })
  if (box.scrollTop > before) return { top: box.scrollTop, end: box.scrollHeight - box.clientHeight - 1 }
  // A list that is too short to scroll still waits for the event.
  box.dispatchEvent(new Event('scroll', { bubbles: true }))
  return { top: before, end: before }
}
