import { setTimeout as sleep } from 'node:timers/promises'
import { checkAnswer } from './openapi.ts'

export const keys = { admin: 'admin-key-of-the-tests', read: 'read-key-of-the-tests' }

/** Resolves to the first truthy value of `look`. */
export async function eventually(look, what = 'the condition', seconds = 120) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(25)) {
    const value = await look()
    if (value) return value
  }
  throw new Error(`Waited in vain for ${what}`)
}

/** Calls a server as its admin, and checks every answer against openapi.yaml. */
export function clientOf(origin: string) {
  /** A body that is not text or bytes is sent as JSON. `key: null` sends no key. */
  async function call(
    method: string,
    path: string,
    body?,
    { key = keys.admin as string | null, headers = {} } = {},
  ) {
    const isRaw = typeof body === 'string' || body instanceof Uint8Array
    const response = await fetch(origin + path, {
      method,
      body: isRaw || body === undefined ? body : JSON.stringify(body),
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
    })
    const bytes = Buffer.from(await response.arrayBuffer())
    const text = bytes.toString()
    const contentType = response.headers.get('content-type')
    checkAnswer({ method, url: path, status: response.status, contentType, body: text })
    const isJson = /[/+]json\b/.test(contentType ?? '') && text !== ''
    return {
      status: response.status,
      headers: response.headers,
      bytes,
      text,
      body: isJson ? JSON.parse(text) : text,
    }
  }

  /** The body of an answer that must be a success. */
  async function ok(method: string, path: string, body?, options?) {
    const answer = await call(method, path, body, options)
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${answer.text}`)
    return answer.body
  }

  const get = (path: string) => ok('GET', path)
  const post = (path: string, body?) => ok('POST', path, body)
  const ended = (id: string) =>
    eventually(async () => {
      const crawl = await get(`/v1/crawls/${id}`)
      return crawl.endedAt && crawl
    }, `the end of crawl ${id}`)

  return {
    origin,
    call,
    get,
    post,
    ended,
    /** Creates or replaces a template. */
    register: (template) => ok('PUT', `/v1/templates/${template.name}`, template),
    /** Runs a crawl to its end. */
    crawl: async (template: string, params?) => ended((await post('/v1/crawls', { template, params })).id),
    /** Every record of a collection that matches a query string such as `sort=name`. */
    async records(collection: string, query = '') {
      const records = []
      for (let cursor = ''; cursor !== null; ) {
        const page = await get(
          `/v1/collections/${collection}/records?limit=1000&${query}${cursor && `&cursor=${cursor}`}`,
        )
        records.push(...page.records)
        cursor = page.next
      }
      return records
    },
    /** The data of a GraphQL request that must succeed. */
    async graphql(query: string, variables?) {
      const { data, errors } = await post('/graphql', { query, variables })
      if (errors) throw new Error(JSON.stringify(errors))
      return data
    },
  }
}
