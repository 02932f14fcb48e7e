import pLimit from 'p-limit'
import type { HttpRequest, Send } from '../http/redirect.ts'
import type { FetchResult } from '../types.ts'

// A site may have a few fixed redirect targets, such as "results" and "nothing found".
const MIN_DISTINCT_TARGETS = 4

/**
 * Some sites keep a posted search in the session and redirect to one fixed URL for its results, so two
 * searches at once would swap answers. POSTs go one at a time until the site proves stateless.
 */
export function serializeSessionSearches(send: Send): Send {
  const exclusively = pLimit(1)
  const targets = new Set<unknown>()
  let wasRedirected = false
  let isStateless = false

  async function sendAndLearn(request: HttpRequest): Promise<FetchResult> {
    const result = await send(request)
    if (result.outcome !== 'page') {
      if (!wasRedirected) targets.add(request)
    } else if (result.url !== request.url) {
      wasRedirected = true
      targets.add(result.url)
    } else if (!wasRedirected) isStateless = true
    if (targets.size >= MIN_DISTINCT_TARGETS) isStateless = true
    return result
  }

  async function post(request: HttpRequest): Promise<FetchResult> {
    return (await exclusively(async () => (isStateless ? undefined : sendAndLearn(request)))) ?? send(request)
  }

  return (request) => (request.method === 'POST' && !isStateless ? post(request) : send(request))
}
