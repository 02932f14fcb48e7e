import type { IncomingHttpHeaders } from 'node:http'
import { type Dispatcher, errors } from 'undici'
import { TimeoutError, TooLargeError } from '../errors.ts'
import { type Body, BodyCollector } from './body-collector.ts'
import type { Spool } from './spool.ts'

/** A feed has the whole time limit again for each such step of its download, up to a limit in all. */
const PROGRESS_BYTES = 2 ** 20
const MAX_DOWNLOAD_MS = 2 * 3_600_000

export interface TransportRequest {
  url: URL
  method: string
  /** Names are in lower case. */
  headers: Record<string, string>
  body?: string | Uint8Array
  timeoutMs: number
  maxBytes: number
  /** Takes a feed that is larger than `maxBytes`. */
  spool?: Spool
  /** Whether to read a successful response with this type and these first bytes. Default: yes. */
  accepts?(contentType: string | undefined, start?: Buffer): boolean
  signal?: AbortSignal
}

/** It has no body if that was left unread. */
export interface HttpResponse extends Partial<Body> {
  status: number
  headers: IncomingHttpHeaders
}

/** One request and its whole response, within one deadline, which also catches a body that trickles in. */
export function dispatchRequest(dispatcher: Dispatcher, request: TransportRequest): Promise<HttpResponse> {
  const { url, method, headers, body } = request
  return new Promise((resolve, reject) => {
    const options = { origin: url.origin, path: url.pathname + url.search, method, headers, body }
    dispatcher.dispatch(options, new ResponseHandler(request, resolve, reject))
  })
}

/** Of a repeated header, the last counts. */
export function getHeader({ headers }: HttpResponse, name: string): string | undefined {
  const value = headers[name]
  return Array.isArray(value) ? value.at(-1) : value
}

class ResponseHandler implements Dispatcher.DispatchHandler {
  readonly #request: TransportRequest
  readonly #resolve: (response: HttpResponse) => void
  readonly #reject: (error: unknown) => void
  readonly #timer: NodeJS.Timeout
  readonly #began = performance.now()
  #response: HttpResponse = { status: 0, headers: {} }
  #body: BodyCollector | undefined
  #limit = 0
  #controller: Dispatcher.DispatchController | undefined
  #stopped: Error | undefined

  constructor(
    request: TransportRequest,
    resolve: (response: HttpResponse) => void,
    reject: (error: unknown) => void,
  ) {
    this.#request = request
    this.#resolve = resolve
    this.#reject = reject
    this.#timer = setTimeout(() => this.#stop(new TimeoutError(request.timeoutMs)), request.timeoutMs)
    request.signal?.addEventListener('abort', () => this.#stop(request.signal?.reason))
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller
    if (this.#stopped) controller.abort(this.#stopped)
  }

  onResponseStart(_controller: unknown, status: number, headers: IncomingHttpHeaders): void {
    this.#response = { status, headers }
    this.#body = new BodyCollector({
      maxBytes: this.#request.maxBytes,
      spool: this.#succeeded ? this.#request.spool : undefined,
      contentType: getHeader(this.#response, 'content-type'),
    })
    if (this.#isUnwanted()) this.#leaveUnread()
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    const { headers } = this.#response
    const body = this.#body as BodyCollector
    const isEncoded = Boolean(headers['content-encoding'])
    const isFirst = body.size === 0
    if (isFirst) this.#limit = body.getLimit(isEncoded ? undefined : chunk)
    const minSize = Math.max(body.size + chunk.length, isFirst ? Number(headers['content-length'] ?? 0) : 0)
    if (isFirst && !isEncoded && this.#isUnwanted(chunk)) this.#leaveUnread()
    else if (minSize > this.#limit) this.#overflow()
    else this.#collect(body, chunk)
  }

  #collect(body: BodyCollector, chunk: Buffer): void {
    const isStep = (body.size % PROGRESS_BYTES) + chunk.length >= PROGRESS_BYTES
    if (isStep && this.#limit > this.#request.maxBytes && performance.now() - this.#began < MAX_DOWNLOAD_MS)
      this.#timer.refresh()
    try {
      body.add(chunk)
    } catch (error) {
      this.#stop(error as Error)
    }
  }

  onResponseEnd(): void {
    clearTimeout(this.#timer)
    void this.#finish(this.#body as BodyCollector)
  }

  async #finish(body: BodyCollector): Promise<void> {
    try {
      if (this.#isIncomplete(body)) throw new Error('The response holds only a part of the page')
      Object.assign(this.#response, await body.finish(this.#response.headers['content-encoding']?.toString()))
    } catch (error) {
      body.discard()
      if (this.#succeeded) this.#reject(error)
    }
    this.#resolve(this.#response)
  }

  onResponseError(_controller: unknown, error: Error): void {
    clearTimeout(this.#timer)
    this.#body?.discard()
    this.#reject(this.#explain(error))
  }

  /** Once it has seen a Content-Length, undici blames that for any fault, even one in the headers. */
  #explain(error: Error): Error {
    if (error instanceof errors.SocketError && error.socket?.bytesRead === 0) {
      const advice = 'If it always does, check the scheme and port, and whether the site blocks crawlers'
      return new Error(`The server closed the connection without a response. ${advice}`)
    }
    const isMismatch = error instanceof errors.ResponseContentLengthMismatchError
    if (!isMismatch && !(error instanceof errors.HTTPParserError)) return error
    const reason = isMismatch ? '' : (/ \(.*\)$/.exec(error.message)?.[0] ?? '')
    if (this.#response.status < 200) {
      const advice = 'Check the scheme and port; if they are right, the site must mend it, or fetch.proxy may'
      return new Error(`The response has a malformed header, or is not HTTP${reason}. ${advice}`)
    }
    return isMismatch || reason.includes('EOF')
      ? new Error('The connection closed before the response was complete')
      : new Error(`The response's body is malformed${reason}`)
  }

  get #succeeded(): boolean {
    return this.#response.status >= 200 && this.#response.status < 300
  }

  /** Detects two kinds of truncation that HTTP's framing does not show. */
  #isIncomplete({ size }: BodyCollector): boolean {
    const { status, headers } = this.#response
    if (status === 206 && !this.#request.headers.range) {
      const [, last, total] = /^bytes 0-(\d+)\/(\d+)$/.exec(String(headers['content-range'])) ?? []
      return Number(last) + 1 !== Number(total)
    }
    const isUnframed = !headers['content-length'] && !headers['transfer-encoding']
    return status === 200 && size === 0 && isUnframed && headers['content-encoding'] !== undefined
  }

  #isUnwanted(start?: Buffer): boolean {
    return (
      this.#succeeded && this.#request.accepts?.(getHeader(this.#response, 'content-type'), start) === false
    )
  }

  #overflow(): void {
    if (this.#succeeded) this.#stop(new TooLargeError(this.#limit))
    else this.#leaveUnread()
  }

  #leaveUnread(): void {
    this.#resolve(this.#response)
    this.#stop(new Error('The response was left unread'))
  }

  #stop(reason: Error): void {
    this.#stopped = reason
    this.onResponseError(undefined, reason)
    this.#controller?.abort(reason)
  }
}
