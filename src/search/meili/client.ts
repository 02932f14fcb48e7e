import { Readable } from 'node:stream'
import { type EnqueuedTask, Meilisearch, MeilisearchError } from 'meilisearch'
import { Pool } from 'undici'

export interface MeiliEndpoint {
  url: string
  key?: string
}

export interface MeiliConnection {
  client: Meilisearch
  /** Fails the requests that are under way. Idle sockets keep no process alive, so a reader need not call it. */
  close(): Promise<void>
}

/** Meilisearch answered, and with an error. */
class MeiliResponseError extends Error {
  readonly type: string | undefined

  constructor(status: number, body: string) {
    super(`Meilisearch answered ${status}: ${body.slice(0, 500)}`)
    this.type = /"type":"(\w+)"/.exec(body)?.[1]
  }
}

export function isMeiliError(error: unknown): boolean {
  return error instanceof MeilisearchError
}

/** The client wraps every failure of its transport in an error that says nothing. */
export function unwrapCause(error: unknown): unknown {
  return (error as Error | undefined)?.cause ?? error
}

/** Whether an index is missing or broken, rather than Meilisearch out of reach or the key wrong. */
export function isIndexError(error: unknown): boolean {
  const cause = unwrapCause(error)
  return (
    cause instanceof MeiliResponseError && (cause.type === 'invalid_request' || cause.type === 'internal')
  )
}

/**
 * The official client on undici's own interface. `fetch` costs several times the CPU, and asks for compression,
 * which delays each small answer by 40 ms.
 */
export function connectMeili({ url, key }: MeiliEndpoint, timeoutMs: number): MeiliConnection {
  const pool = new Pool(new URL(url).origin, {
    connections: 32,
    connectTimeout: timeoutMs,
    headersTimeout: timeoutMs,
    bodyTimeout: timeoutMs,
    // Meilisearch closes a connection that has been idle for five seconds.
    keepAliveTimeout: 3000,
  })
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) }
  const client = new Meilisearch({
    host: url,
    async httpClient(requestUrl, init) {
      const { pathname, search } = requestUrl as URL
      const { statusCode, body } = await pool.request({
        path: pathname + search,
        method: init?.method ?? 'GET',
        body: init?.body as string | Readable | undefined,
        headers,
        signal: init?.signal,
      })
      if (statusCode >= 300) throw new MeiliResponseError(statusCode, await body.text())
      return body.json()
    },
  })
  return { client, close: () => pool.destroy() }
}

/** Adds the documents of a JSON array that is written while it is sent, and gives the task's uid. */
export async function streamDocuments(
  client: Meilisearch,
  uid: string,
  primaryKey: string,
  array: AsyncIterable<Buffer>,
): Promise<number> {
  const { taskUid } = await client.httpRequest.post<EnqueuedTask>({
    path: `indexes/${uid}/documents`,
    params: { primaryKey },
    // The client would serialise a `body`, but hands this to `httpClient` as it is.
    extraRequestInit: { body: Readable.from(array, { objectMode: false }) } as RequestInit,
  })
  return taskUid
}
