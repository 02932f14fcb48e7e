import { pickBy } from 'es-toolkit'
import type { Request } from 'playwright-core'
import type { ListRequest } from '../types.ts'
import type { Resource } from './resources.ts'

const MAX_NOTICE_BYTES = 500
const LIST_SNIFF_BYTES = 50_000
/** A bare "error" does not count, since many sites end a list with one. */
const OUTAGE =
  /rate.?limit|too many requests|quota|service.unavailable|timed.out|\bbusy\b|(?:internal|server).error|try again/i

export interface DataRequest {
  url: string
  /** It went to the page's own site. */
  isOwn: boolean
  /** Absent while it is in flight. */
  result?: 'ok' | { cause: string; status?: number }
}

/** Some services report an outage with status 200, in a short JSON object with no list. */
export function classifyResponse({ status, body }: Resource): DataRequest['result'] {
  if (status >= 400) return { cause: `HTTP ${status}`, status }
  const text = body.length > MAX_NOTICE_BYTES ? '' : body.toString()
  // Only values count: a normal response may have a property such as `rateLimit`.
  const values = text.replace(/"[^"]*"\s*:/g, '')
  const [notice] = (/^\s*\{[^[<]*$/.test(text) && OUTAGE.exec(values)) || []
  return notice ? { cause: `its response says "${notice}"` } : 'ok'
}

/** The request as it could be sent again, if its response looks like JSON with a list of objects or rows. */
export function toListRequest(request: Request, { body }: Resource): ListRequest[] {
  const isList = /^\s*(?=[[{]).*\[\s*[[{]/s.test(body.subarray(0, LIST_SNIFF_BYTES).toString())
  const isPost = request.method() === 'POST'
  if (!isList || (!isPost && request.method() !== 'GET')) return []
  const all = request.headers()
  const headers = pickBy(
    all,
    (value, name) => name === 'x-requested-with' || (name === 'accept' && value.startsWith('application/')),
  ) as Record<string, string>
  const post = isPost && {
    method: 'POST' as const,
    body: request.postData() ?? '',
    contentType: all['content-type'],
  }
  return [{ url: request.url(), ...post, ...(Object.keys(headers).length > 0 && { headers }) }]
}

/** Requests that differ only in their query or numbers ask one service. */
function getEndpoint({ url }: DataRequest): string {
  return (url.split('?')[0] as string).replace(/\d+/g, '0')
}

/** What a page's scripts have asked for, to tell a list that has ended from one whose next part did not come. */
export class DataRequests {
  #recent: DataRequest[] = []
  /** Endpoints that have given data, and those that the page has done without. */
  readonly #useful = new Set<string>()
  readonly #needless = new Set<string>()

  add(url: string, isOwn: boolean): DataRequest {
    const request = { url, isOwn }
    this.#recent.push(request)
    return request
  }

  /** Starts a new step. The page has got this far, so what has failed or still hangs was not needed. */
  reset(): void {
    for (const request of this.#recent.splice(0))
      (request.result === 'ok' ? this.#useful : this.#needless).add(getEndpoint(request))
  }

  #matters(request: DataRequest): boolean {
    const endpoint = getEndpoint(request)
    return this.#useful.has(endpoint) || (request.isOwn && !this.#needless.has(endpoint))
  }

  isLoading(): boolean {
    return this.#recent.some((request) => !request.result && !this.#needless.has(getEndpoint(request)))
  }

  /** A request of this step that failed, and was not made again with success. */
  findFailure(): { url: string; cause: string; status?: number } | undefined {
    const latest = new Map(this.#recent.map((request) => [request.url, request]))
    for (const request of latest.values())
      if (typeof request.result === 'object' && this.#matters(request))
        return { url: request.url, ...request.result }
    return undefined
  }
}
