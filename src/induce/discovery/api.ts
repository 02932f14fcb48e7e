// A request that a page's script has sent, as a template's discovery.
import { attempt } from 'es-toolkit'
import type { JSONValue } from 'json-p3'
import type { DiscoverOptions } from '../../template/format/template.ts'
import { listLeaves } from '../selectors/json-path.ts'
import type { SentValues } from './json-paging.ts'
import { startAt } from './route.ts'
import { escapeBraces } from './url-numbers.ts'

export interface SentRequest {
  url: string
  body?: string
  contentType?: string
}

function parseBody({ body = '' }: SentRequest): JSONValue | undefined {
  const [, json] = attempt(() => JSON.parse(body) as JSONValue)
  return typeof json === 'object' && json !== null ? json : undefined
}

export function listSentValues(request: SentRequest): SentValues {
  const json = parseBody(request)
  const inBody = json
    ? listLeaves(json).map(({ keys, value }) => [String(keys.at(-1)), String(value)])
    : new URLSearchParams(request.body)
  return Object.fromEntries([...new URL(request.url).searchParams, ...inBody])
}

export function writeApiDiscovery(request: SentRequest): DiscoverOptions {
  const { url, body, contentType } = request
  if (body === undefined) return startAt([url])
  const json = parseBody(request)
  const sent = json ? { json } : body ? { body, ...(contentType && { contentType }) } : { method: 'POST' }
  return { type: 'form', url: escapeBraces(url), ...sent }
}
