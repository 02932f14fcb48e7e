import { LRUCache } from 'lru-cache'
import type { Send } from '../http/redirect.ts'
import type { FetchResult, FormPlace, PageRequest } from '../types.ts'
import { type Form, requireForm, submit } from './form.ts'
import { htmlPageOf } from './html-page.ts'

// What frameworks answer to a token that has expired.
const STALE_TOKEN = new Set([400, 403, 419, 422])
const KEPT_MS = 10 * 60_000
const ROUNDS = 3

/** Submits requests with the hidden fields of their form, which is read again when they go stale. */
export function formSubmitter(
  send: Send,
  charset: string | undefined,
): (request: PageRequest, place: FormPlace) => Promise<FetchResult> {
  const forms = new LRUCache<string, Promise<Form>>({ max: 100, ttl: KEPT_MS })

  async function read({ page, selector }: FormPlace, key: string): Promise<Form> {
    try {
      return requireForm(htmlPageOf(page, await send({ url: page }), charset), selector)
    } catch (error) {
      forms.delete(key)
      throw error
    }
  }

  return async (request, place) => {
    const key = `${place.page} ${place.selector}`
    let refused: { result: FetchResult; pairs: string } | undefined
    for (let round = 1; ; round++) {
      const reading = forms.get(key) ?? read(place, key)
      forms.set(key, reading, { noUpdateTTL: true })
      const form = await reading
      const pairs = form.pairs.join('&')
      if (refused?.pairs === pairs) return refused.result
      const result = await send(submit(form, request))
      if (round === ROUNDS || result.outcome !== 'failed' || !STALE_TOKEN.has(result.status ?? 0))
        return result
      refused = { result, pairs }
      if (forms.get(key) === reading) forms.delete(key)
    }
  }
}
