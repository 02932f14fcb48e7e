import type { Logger } from 'pino'
import type { Credential } from '../credentials/recognize.ts'
import { Redactor } from '../credentials/redactor.ts'
import { isPage, isPageOrFile } from '../document/media-type.ts'
import { errorMessage, GleaneryError } from '../errors.ts'
import { fetchDefaults } from '../template/format/fetch.ts'
import type { Template } from '../template/format/template.ts'
import { listBeforeNames } from '../template/late-params.ts'
import { readsTables } from '../template/reads-tables.ts'
import { AuthManager } from './auth/auth-manager.ts'
import { Secrets } from './auth/secrets.ts'
import { SessionAuth } from './auth/session-auth.ts'
import { SessionCredentials } from './auth/session-credentials.ts'
import { findInParams, findInTemplate } from './auth/template-credentials.ts'
import { compileTrustedOrigins } from './auth/trusted-origins.ts'
import { expandRender } from './check.ts'
import { HttpClient } from './client.ts'
import { parseHtmlPage } from './form/html-page.ts'
import { buildPostback } from './form/postback.ts'
import { serializeSessionSearches } from './form/session-searches.ts'
import { createFormSubmitter } from './form/submitter.ts'
import type { AddressGuard } from './http/address-guard.ts'
import type { HttpRequest, Send } from './http/redirect.ts'
import { createDirectTransport, createProxyTransport, type Transport } from './http/transport.ts'
import { MAX_FILE_BYTES } from './limits.ts'
import { planActions } from './render/actions/plan.ts'
import type { Chromium } from './render/chromium.ts'
import { createRenderer } from './render/renderer.ts'
import { ResourceLoader } from './render/resources.ts'
import { errorToResult, responseToResult } from './result.ts'
import type { HostThrottles } from './throttle/host-throttles.ts'
import type { FetchResult, PageOrigin, PageRequest, Session, SharedState, Validators } from './types.ts'
import { parseHttpUrl } from './url.ts'

/** What all sessions of a process have in common. */
export interface FetcherDeps {
  guard: AddressGuard
  hosts: HostThrottles
  chromium: Chromium
  shared: SharedState | undefined
  log: Logger
}

export function openSession(
  deps: FetcherDeps,
  template: Partial<Template>,
  crawlId?: string | number,
): Session {
  const { guard, hosts, chromium, shared, log } = deps
  const options = template.fetch ?? {}
  const { charset, concurrency, timeoutMs, delayMs } = { ...fetchDefaults, ...options }
  const secrets = new Secrets([options, template.discover], listBeforeNames(template))
  const credentials = new SessionCredentials(findInTemplate(template))
  const isTrustedOrigin = compileTrustedOrigins(template)
  const auth = new SessionAuth(options, secrets, credentials, isTrustedOrigin)
  const transport = options.proxy
    ? openProxy(guard, timeoutMs, secrets.revealInProxy(options.proxy))
    : createDirectTransport(guard, timeoutMs, concurrency)
  const client = new HttpClient({ options, transport, hosts, auth, secrets, isTrustedOrigin })

  const toFailure = (error: unknown): FetchResult => errorToResult(error, secrets)
  const sendDirect: Send = (request) =>
    client.send(request).then((response) => responseToResult(request, response, secrets), toFailure)

  const cluster =
    shared && crawlId !== undefined ? { shared, key: `login:${crawlId}`, signal: client.signal } : undefined
  const authManager =
    (options.login || options.before) &&
    new AuthManager({
      template,
      charset,
      concurrency,
      auth,
      secrets,
      isTrustedOrigin,
      cluster,
      send: sendDirect,
    })
  const send: Send = authManager ? (request) => authManager.send(request).catch(toFailure) : sendDirect

  const sendPage: Send = (request) =>
    send(Object.assign(request, { accepts: request.accepts ?? isPageOrFile }))
  const mayBeFile = compileFileTest(template)

  const { waitFor, actions: allActions } = expandRender(options.render)
  if (options.render) chromium.acquire()
  const render =
    options.render &&
    createRenderer({
      chromium,
      log,
      charset,
      concurrency,
      timeoutMs,
      auth,
      isTrustedOrigin,
      longPollUrls: new Set(),
      sendPage,
      resources: new ResourceLoader(client, secrets),
      waitFor,
      template,
      secrets,
      delayMs,
      signal: client.signal,
    })
  const getPage = serializeSessionSearches(render ? (request) => render(request).catch(toFailure) : sendPage)
  const submitForm = createFormSubmitter(getPage, charset)

  function withCredentials(result: FetchResult, ofLink?: Credential[]): FetchResult {
    const all = credentials.including(ofLink)
    if (result.outcome === 'page') result.credentials = all
    if ('errorPage' in result && result.errorPage) result.errorPage.credentials = all
    if ('cause' in result && result.cause)
      result.cause = new Redactor({ credentials: all }).redact(result.cause)
    return result
  }

  return {
    async fetch(request, validators, via, feedSpool) {
      const spool = render ? undefined : feedSpool
      if (request.page) return { outcome: 'failed', cause: 'Only the page before it leads to this page' }
      if (request.params) for (const credential of findInParams(request.params)) credentials.add(credential)
      const actions = via && allActions && planActions(allActions, via, request.params)
      if (request.form)
        return submitForm(request, request.form, { actions, spool }).catch(toFailure).then(withCredentials)
      // A rendered page may change while its source stays the same.
      const sent = render ? { ...toHttpRequest(request), actions } : toHttpRequest(request, validators)
      if (!via || !mayBeFile(via)) sent.accepts = isPage
      sent.spool = spool
      return getPage(sent).then((result) => withCredentials(result, request.credentials))
    },
    async submit(page, selector, params) {
      try {
        const request = buildPostback(parseHtmlPage(page.url, page, charset), selector)
        const actions = allActions && planActions(allActions, 'next', params)
        return withCredentials(await getPage({ ...request, actions }))
      } catch (error) {
        return withCredentials(toFailure(error))
      }
    },
    fetchFile: (url) => send({ url, maxBytes: MAX_FILE_BYTES }).then(withCredentials),
    async close() {
      if (client.signal.aborted) return
      await Promise.all([client.close(), render && chromium.release()])
    },
  }
}

/** Links and sitemaps also lead to manuals and brochures, which are not worth downloading unless tables are wanted. */
function compileFileTest({ discover, extract = [] }: Partial<Template>): (via: PageOrigin) => boolean {
  if (discover?.type !== 'links' || readsTables(extract)) return () => true
  return (via) => via !== 'link' && (via !== 'seed' || !('sitemap' in discover && discover.sitemap))
}

function toHttpRequest(
  { url, method, body, contentType }: PageRequest,
  validators?: Validators,
): HttpRequest {
  const headers: Record<string, string> = {}
  if (contentType) headers['content-type'] = contentType
  if (!method && validators?.etag) headers['if-none-match'] = validators.etag
  if (!method && validators?.lastModified) headers['if-modified-since'] = validators.lastModified
  return { url, method, body, headers }
}

function openProxy(guard: AddressGuard, timeoutMs: number, href: string): Transport {
  try {
    const url = parseHttpUrl(href)
    if (!url) throw new Error('it is not an http or https URL')
    return createProxyTransport(guard, timeoutMs, url)
  } catch (error) {
    throw new GleaneryError('crawl_refused', `fetch.proxy cannot be used: ${errorMessage(error)}`)
  }
}
