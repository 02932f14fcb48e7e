import { LRUCache } from 'lru-cache'
import type { HttpRequest, Send } from '../http/redirect.ts'
import type { FetchResult, FormLocator, PageRequest } from '../types.ts'
import { buildSubmission, type Form, requireForm } from './form.ts'
import { parseHtmlPage } from './html-page.ts'

// What frameworks answer to a token that has expired.
const STALE_TOKEN_STATUSES = new Set([400, 403, 419, 422])
const FORM_TTL_MS = 10 * 60_000
const MAX_ATTEMPTS = 3

/** Submits requests with the hidden fields of their form, which is read again when they go stale. */
export function createFormSubmitter(
  send: Send,
  charset: string | undefined,
): (
  request: PageRequest,
  locator: FormLocator,
  options: Pick<HttpRequest, 'actions' | 'spool'>,
) => Promise<FetchResult> {
  const forms = new LRUCache<string, Promise<Form>>({ max: 100, ttl: FORM_TTL_MS })

  async function read({ page, selector }: FormLocator, key: string): Promise<Form> {
    try {
      return requireForm(parseHtmlPage(page, await send({ url: page }), charset), selector)
    } catch (error) {
      forms.delete(key)
      throw error
    }
  }

  return async (request, locator, options) => {
    const key = `${locator.page} ${locator.selector}`
    let refused: { result: FetchResult; pairs: string } | undefined
    for (let attempt = 1; ; attempt++) {
      const pending = forms.get(key) ?? read(locator, key)
      forms.set(key, pending, { noUpdateTTL: true })
      const form = await pending
      const pairs = form.pairs.join('&')
      if (refused?.pairs === pairs) return refused.result
      const result = await send({ ...buildSubmission(form, request), ...options })
      if (
        attempt === MAX_ATTEMPTS ||
        result.outcome !== 'failed' ||
        !STALE_TOKEN_STATUSES.has(result.status ?? 0)
      )
        return result
      refused = { result, pairs }
      if (forms.get(key) === pending) forms.delete(key)
    }
  }
}
