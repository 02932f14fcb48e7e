// A list goes on either by `discover.next`, or by a browser action that is repeated.
import type { BrowserAction } from '../../template/format/browser-action.ts'
import type { FetchOptions } from '../../template/format/fetch.ts'
import type { Next } from '../../template/format/next.ts'
import type { Template } from '../../template/format/template.ts'

export type PagingKind = 'none' | 'link' | 'counter' | 'cursor' | 'click' | 'scroll'

export interface Paging {
  next?: Next
  action?: BrowserAction
}

function getRender({ render }: FetchOptions = {}): { waitFor?: string; actions?: BrowserAction[] } {
  return typeof render === 'object' ? render : typeof render === 'string' ? { waitFor: render } : {}
}

export function getPaging({ discover: { next }, fetch }: Template): Paging {
  return { next, action: getRender(fetch).actions?.find(({ repeat }) => repeat) }
}

export function classifyPaging({ next, action }: Paging): PagingKind {
  if (action) return action.scroll ? 'scroll' : 'click'
  if (!next) return 'none'
  return typeof next === 'string' ? 'link' : 'counter' in next ? 'counter' : 'cursor'
}

/** The browser stays on without its action, as the page may need it to be drawn at all. */
export function withPaging(template: Template, { next, action }: Paging): Template {
  const paged = { ...template, discover: { ...template.discover, next } }
  if (!action && !getPaging(template).action) return paged
  const { waitFor, actions: before = [] } = getRender(template.fetch)
  const actions = [...before.filter(({ repeat }) => !repeat), ...(action ? [action] : [])]
  const render = actions.length > 0 ? { waitFor, actions } : (waitFor ?? true)
  return { ...paged, fetch: { ...template.fetch, render } }
}
