import type { Logger } from 'pino'
import { Redactor } from '../credentials/redactor.ts'
import { errorMessage, GleaneryError } from '../errors.ts'
import { fetchDefaults } from '../template/format/fetch.ts'
import type { Template } from '../template/format/template.ts'
import { homeOf } from './access/home.ts'
import { Identity } from './access/identity.ts'
import { Login } from './access/login.ts'
import { Secrets } from './access/secrets.ts'
import { SessionCredentials } from './access/session-credentials.ts'
import { findInParams, findInTemplate } from './access/template-credentials.ts'
import { parseAddress } from './address.ts'
import { waitForOf } from './check.ts'
import { Client } from './client.ts'
import { keepingSearchesApart } from './form/searches.ts'
import { formSubmitter } from './form/submitter.ts'
import type { AddressGuard } from './http/address-guard.ts'
import type { Outgoing, Send } from './http/redirect.ts'
import { directTransport, proxyTransport, type Transport } from './http/transport.ts'
import { MAX_FILE_BYTES } from './limits.ts'
import { isPage } from './media-type.ts'
import type { Hosts } from './pace/hosts.ts'
import type { Chromium } from './render/chromium.ts'
import { renderer } from './render/renderer.ts'
import { Resources } from './render/resources.ts'
import { resultOfArrival, resultOfError } from './result.ts'
import type { FetchResult, PageRequest, Session, SharedState, Validators } from './types.ts'

/** What all sessions of a process have in common. */
export interface Commons {
  guard: AddressGuard
  hosts: Hosts
  chromium: Chromium
  shared: SharedState | undefined
  log: Logger
}

export function openSession(
  commons: Commons,
  template: Partial<Template>,
  crawlId?: string | number,
): Session {
  const { guard, hosts, chromium, shared, log } = commons
  const options = template.fetch ?? {}
  const { charset, concurrency, timeoutMs } = { ...fetchDefaults, ...options }
  const secrets = new Secrets([options, template.discover])
  const credentials = new SessionCredentials(findInTemplate(template))
  const isHome = homeOf(template)
  const identity = new Identity(options, secrets, credentials, isHome)
  const transport = options.proxy
    ? openProxy(guard, timeoutMs, secrets.revealInProxy(options.proxy))
    : directTransport(guard, timeoutMs, concurrency)
  const client = new Client({ options, transport, hosts, identity, secrets, isHome })

  const failed = (error: unknown): FetchResult => resultOfError(error, secrets)
  const sendAsIs: Send = (request) =>
    client.send(request).then((arrival) => resultOfArrival(request, arrival, secrets), failed)

  const cluster =
    shared && crawlId !== undefined ? { shared, key: `login:${crawlId}`, signal: client.signal } : undefined
  const login =
    options.login &&
    new Login({ options: options.login, charset, concurrency, identity, isHome, cluster, send: sendAsIs })
  const send: Send = login ? (request) => login.send(request).catch(failed) : sendAsIs

  const sendPage: Send = (request) => send(Object.assign(request, { wants: isPage }))

  if (options.render) chromium.join()
  const render =
    options.render &&
    renderer({
      chromium,
      log,
      charset,
      concurrency,
      timeoutMs,
      identity,
      isHome,
      endless: new Set(),
      sendPage,
      resources: new Resources(client, secrets),
      waitFor: waitForOf(options.render),
      signal: client.signal,
    })
  const getPage = keepingSearchesApart(render ? (request) => render(request).catch(failed) : sendPage)
  const submitForm = formSubmitter(getPage, charset)

  function withCredentials(result: FetchResult): FetchResult {
    if (result.outcome === 'page') result.credentials = credentials.all
    if ('cause' in result) result.cause = new Redactor({ credentials: credentials.all }).redact(result.cause)
    return result
  }

  return {
    fetch(request, validators) {
      if (request.params) for (const credential of findInParams(request.params)) credentials.add(credential)
      if (request.form) return submitForm(request, request.form).catch(failed).then(withCredentials)
      // A rendered page may change while its source stays the same.
      return getPage(outgoingOf(request, render ? undefined : validators)).then(withCredentials)
    },
    fetchFile: (url) => send({ url, maxBytes: MAX_FILE_BYTES }).then(withCredentials),
    async close() {
      if (client.signal.aborted) return
      await Promise.all([client.close(), render && chromium.leave()])
    },
  }
}

function outgoingOf({ url, method, body, contentType }: PageRequest, validators?: Validators): Outgoing {
  const headers: Record<string, string> = {}
  if (contentType) headers['content-type'] = contentType
  if (!method && validators?.etag) headers['if-none-match'] = validators.etag
  if (!method && validators?.lastModified) headers['if-modified-since'] = validators.lastModified
  return { url, method, body, headers }
}

function openProxy(guard: AddressGuard, timeoutMs: number, address: string): Transport {
  try {
    const url = parseAddress(address)
    if (!url) throw new Error('it is not an http or https address')
    return proxyTransport(guard, timeoutMs, url)
  } catch (error) {
    throw new GleaneryError('crawl_refused', `fetch.proxy cannot be used: ${errorMessage(error)}`)
  }
}
