import { decodePage } from '../../document/decode.ts'
import { errorMessage } from '../../errors.ts'
import type { Params } from '../../template/format/common.ts'
import type { BeforeRequest } from '../../template/format/fetch.ts'
import type { Template } from '../../template/format/template.ts'
import { runWithTimeout } from '../../threads/run-with-timeout.ts'
import { inferContentType, JSON_TYPE } from '../body.ts'
import { describeFailure, PermanentError } from '../errors.ts'
import { encodeFields } from '../form/encode.ts'
import type { HttpRequest, Send } from '../http/redirect.ts'
import type { FetchedPage } from '../types.ts'
import { readJson } from './login-request.ts'
import type { SessionAuth } from './session-auth.ts'
import { findSignatures, findTokens } from './template-credentials.ts'

const READ_TIMEOUT_MS = 5000

function buildRequest(step: BeforeRequest, charset: string | undefined): HttpRequest {
  const { url, json, body: given } = step
  const fields = typeof given === 'object' ? encodeFields(Object.entries(given), charset) : given
  const body = json === undefined ? fields : JSON.stringify(json)
  const headers = Object.entries(step.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value])
  const { 'content-type': declared = step.contentType, ...trustedHeaders } = Object.fromEntries(headers)
  const contentType = declared ?? (json === undefined ? body && inferContentType(body) : JSON_TYPE)
  return {
    url,
    method: step.method?.toUpperCase() ?? (body === undefined ? 'GET' : 'POST'),
    headers: contentType ? { 'content-type': contentType } : {},
    trustedHeaders,
    body,
    purpose: 'before',
  }
}

async function readValues(
  { fields }: BeforeRequest,
  { url, body, contentType }: FetchedPage,
  template: Partial<Template>,
): Promise<Params> {
  if (!fields) return {}
  // Only these templates extract anything on the thread that fetches.
  const [{ compilePageValues }, { IssueCollector }, { OpenPage }] = await Promise.all([
    import('../../extract/page-values.ts'),
    import('../../extract/issue-collector.ts'),
    import('../../extract/open-page.ts'),
  ])
  const read = compilePageValues(fields, template, new IssueCollector())
  const open = new OpenPage({ url, ...decodePage(body, contentType, template.fetch?.charset) })
  const values = runWithTimeout(() => read(open), READ_TIMEOUT_MS)
  for (const [name, value] of Object.entries(values)) {
    if (typeof value === 'object') throw new Error(`the response has no value for the field "${name}"`)
  }
  return values as Params
}

/** Sends the requests of `fetch.before` in order. Each may use the values of those before it. */
export async function sendBeforeRequests(
  template: Partial<Template>,
  auth: SessionAuth,
  send: Send,
): Promise<void> {
  for (const [index, step] of (template.fetch?.before ?? []).entries()) {
    try {
      const result = await send(buildRequest(step, template.fetch?.charset))
      if (result.outcome !== 'page') throw new Error(describeFailure(result))
      const values = await readValues(step, result, template)
      auth.setValues(values)
      auth.addTokens([...findTokens(readJson(result)), ...Object.values(values).flatMap(findSignatures)])
    } catch (error) {
      throw new PermanentError(`fetch.before[${index}] failed: ${errorMessage(error)}`)
    }
  }
}
