import type { Outgoing, Send } from '../http/redirect.ts'
import { takingTurns } from '../turns.ts'
import type { FetchResult } from '../types.ts'

// A site may have a few fixed landings, such as "results" and "nothing found".
const LANDINGS_TO_TRUST = 4

/**
 * Some sites keep a posted search in the session and redirect to one fixed address for its results, so two
 * searches at once would swap answers. POSTs go one at a time until the site shows that it is not such a one.
 */
export function keepingSearchesApart(send: Send): Send {
  const alone = takingTurns(1)
  const landings = new Set<unknown>()
  let wasRedirected = false
  let isTrusted = false

  async function sendAndLearn(request: Outgoing): Promise<FetchResult> {
    const result = await send(request)
    if (result.outcome !== 'page') {
      if (!wasRedirected) landings.add(request)
    } else if (result.url !== request.url) {
      wasRedirected = true
      landings.add(result.url)
    } else if (!wasRedirected) isTrusted = true
    if (landings.size >= LANDINGS_TO_TRUST) isTrusted = true
    return result
  }

  async function post(request: Outgoing): Promise<FetchResult> {
    return (await alone(async () => (isTrusted ? undefined : sendAndLearn(request)))) ?? send(request)
  }

  return (request) => (request.method === 'POST' && !isTrusted ? post(request) : send(request))
}
