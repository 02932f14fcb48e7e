import { type JSONValue, jsonpath } from 'json-p3'
import { decodePage } from '../../document/decode.ts'
import type { LoginOptions } from '../../template/format/fetch.ts'
import { describeFailure, PermanentError } from '../errors.ts'
import { encodeFields, FORM_TYPE } from '../form/encode.ts'
import { buildFormRequest, buildSubmission, findForm, requireForm } from '../form/form.ts'
import { parseHtmlPage } from '../form/html-page.ts'
import type { HttpRequest, Send } from '../http/redirect.ts'
import type { FetchedPage } from '../types.ts'
import type { AuthState } from './session-auth.ts'
import { findInLoginResponse } from './template-credentials.ts'

const PASSWORD_FIELD = 'input[type=password i]'

export interface LoginRequestDeps {
  options: LoginOptions
  charset: string | undefined
  send: Send
  isTrustedOrigin(origin: string): boolean
}

/** Logs in once. The cookies stay in the session's jar; the tokens in the response are returned. */
export async function logIn(deps: LoginRequestDeps): Promise<Omit<AuthState, 'cookies'>> {
  const { options, charset, send, isTrustedOrigin } = deps
  const request = await buildLoginRequest(deps)
  const { origin } = new URL(request.url)
  if (!isTrustedOrigin(origin))
    throw new PermanentError(`its form goes to ${origin}, which the template does not name`)
  const result = await send({ ...request, purpose: 'login' })
  if (result.outcome !== 'page') {
    // After a login, sites often redirect to a home page that is missing, though the login worked.
    if (result.outcome === 'gone' && !options.token && !options.json)
      return { otherTokens: findInLoginResponse(result.errorPage?.url) }
    throw new PermanentError(describeFailure(result))
  }
  if (showsLoginForm(result, options, charset)) throw new PermanentError('the site did not accept the fields')
  const data = readJson(result)
  const token = options.token === undefined ? undefined : readToken(data, options.token)
  return {
    token,
    otherTokens: findInLoginResponse([data, result.url]).filter(({ value }) => value !== token),
  }
}

async function buildLoginRequest({ options, charset, send }: LoginRequestDeps): Promise<HttpRequest> {
  const { url, fields } = options
  const post = (type: string, body: string): HttpRequest => ({
    url,
    method: 'POST',
    headers: { 'content-type': type },
    body,
  })
  if (options.json) return post('application/json', JSON.stringify(fields))

  const result = await send({ url, purpose: 'login' })
  const takesOnlyPosts = 'status' in result && (result.status ?? 500) < 500 && !options.form
  const page = takesOnlyPosts ? undefined : parseHtmlPage(url, result, charset)
  const form = page && (options.form ? requireForm(page, options.form) : findForm(page, PASSWORD_FIELD))
  if (!form) return post(FORM_TYPE, encodeFields(Object.entries(fields), charset))
  return buildSubmission(form, buildFormRequest(form, encodeFields(Object.entries(fields), form.charset)))
}

/** Null for any other response, which is enough for a login by cookies. */
export function readJson(page: FetchedPage): JSONValue {
  try {
    return JSON.parse(decodePage(page.body, page.contentType).text)
  } catch {
    return null
  }
}

function readToken(data: JSONValue, path: string): string {
  const token = jsonpath.match(path, data)?.value
  if (typeof token !== 'string') throw new PermanentError(`its response has no token at ${path}`)
  return token
}

/** The template's `loggedOut` text or, without one, a form that asks for all of the login's fields. */
export function showsLoginForm(
  page: FetchedPage,
  options: LoginOptions,
  charset: string | undefined,
): boolean {
  const { text } = decodePage(page.body, page.contentType, charset)
  if (options.loggedOut) return text.includes(options.loggedOut)
  if (!/type\s*=\s*["']?password/i.test(text)) return false
  const html = parseHtmlPage(page.url, page, charset)
  const names = new Set(html.all('form [name], input[name]').map(({ attribs }) => attribs.name))
  return html.all(PASSWORD_FIELD).length > 0 && Object.keys(options.fields).every((name) => names.has(name))
}
